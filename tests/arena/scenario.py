"""A game whose first round is dealt as a test says. Seat 0 is to move."""

from collections import Counter

from arena import Card, Move
from arena.bot.view import GameViews, read_answer
from arena.engine.cards import parse_cards
from arena.engine.chance import Chance
from arena.engine.choices import EXCEPTION, FORFEIT_FOR, ILLEGAL_MOVE, OTHER_CALL, Failure
from arena.engine.game import Game
from arena.engine.opening import open_round
from arena.engine.round import Round
from arena.records.log import add_rounds
from arena.referee.match import Match
from arena.rules.reading import make_rules


class Scenario(Game):
    def __init__(self, match, hands, pile, scores):
        self._rigged = (hands, pile, scores)
        super().__init__(match, board=0, leg=0)
        self.first = self.round
        self.view = GameViews(self, match).view

    def _deal(self, scores):
        if self.rounds:
            return super()._deal(scores)
        hands, pile, given_scores = self._rigged
        chance = Chance(self._seed, "rigged")
        round = Round(
            self._playbook, chance, hands, pile[::-1], given_scores or scores, self.journal
        )
        open_round(round, 0, dealer=len(hands) - 1)
        self.rounds = 1
        return round

    def play(self, *moves):
        """Makes each move, forced ones included."""
        for move in moves:
            place, other_call = read_answer(move, self.round.moves)
            self.choose(place + OTHER_CALL * other_call)

    def play_for(self, seat, move):
        """Everyone else passes until `seat` is asked."""
        while self.seat != seat:
            self.play("pass")
        self.play(move)

    def pass_all(self):
        phase = self.phase
        while self.phase == phase:
            self.play("pass")

    def fault(self, exception=False):
        self.choose(EXCEPTION if exception else ILLEGAL_MOVE)

    def fail(self, reason=Failure.CRASH):
        self.choose(FORFEIT_FOR[reason])

    seat = property(lambda self: self.round.seat)
    phase = property(lambda self: self.round.phase.name)
    moves = property(lambda self: " ".join(self.round.moves))
    counts = property(lambda self: tuple(map(len, self.first.hands)))
    scores = property(lambda self: self.first.scores)
    color = property(lambda self: self.first.color)
    top = property(lambda self: self.first.discards[-1])

    def hand(self, seat):
        return " ".join(sorted(self.first.hands[seat]))

    @property
    def events(self):
        """The first round's events after the opening card, as the log gives them."""
        rounds = []
        add_rounds(rounds, "".join(self.journal))
        return rounds[0]["events"][1:]

    @property
    def story(self):
        """The events in brief, as in "play 0 R5, draw 1 2 +2, skip 1"."""
        brief = ("type", "seat", "move", "target", "count", "reason")
        return ", ".join(
            " ".join(str(event[name]) for name in brief if name in event) for event in self.events
        )


def deal(hands, top=None, opening=None, pile="", rest=True, scores=None, seed="", **options):
    """`top` lies there with no effect, while `opening` is turned up by the rules.

    The draw pile is `pile`, top card first, and then the rest of the deck unless `rest` is false.
    """
    rules = make_rules(options)
    held = [parse_cards(hand) for hand in hands]
    card, _, named = (top or "").partition(":")
    cards = parse_cards(opening or card) + parse_cards(pile)
    if rest:
        others = Counter(rules.deck) - Counter(cards + [card for hand in held for card in hand])
        cards += others.elements()
    if top:
        cards[0] = Card("R1")
    match = Match(seed, rules, tuple(f"seat {n}" for n in range(len(hands))), len(hands))
    table = Scenario(match, held, cards, scores)
    if top:
        round = table.round
        round.discards[0], round.color = Card(card), Card(card).color or named
        table.journal[-1] = f"flip {card};" + (f"color 0 {named};" if named else "")
        round.ask(0, round.phase)
    return table


def bluffs(table):
    return " ".join(move for move in map(Move, table.round.moves) if move.bluff)
