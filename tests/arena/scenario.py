"""A game whose first round is dealt as a test says. Seat 0 is to move."""

from collections import Counter
from dataclasses import replace
from itertools import count

from arena import Card, Move
from arena.bot.local import GameViews
from arena.engine.cards import parse_cards
from arena.engine.chance import Chance
from arena.engine.choices import CHOICE_FOR, Failure, Mistake, encode
from arena.engine.events import NameColor
from arena.engine.game import Game
from arena.engine.play.opening import cut_for_deal
from arena.records.log import logged_rounds
from arena.referee.match import Match
from arena.rules import rulebook_for
from arena.rules.reading import make_rules


class Scenario(Game):
    """A game, with short ways to make moves and to read its first round."""

    def __init__(self, match, rulebook):
        last = match.players - 1
        chances = ((board, Chance(match.seed, f"{board}/0")) for board in count())
        board = next(board for board, chance in chances if cut_for_deal(rulebook, chance) == last)
        super().__init__(rulebook, match.seed, board, leg=0)
        self.first = self.round
        self.view = GameViews(self, match).view

    def play(self, *moves):
        """Makes each move, forced ones included."""
        for move in moves:
            self.choose(encode(move, self.round.moves))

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
        self.choose(CHOICE_FOR[Mistake.EXCEPTION if exception else Mistake.ILLEGAL_MOVE])

    def fail(self, reason=Failure.CRASH):
        self.choose(CHOICE_FOR[reason])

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
        return logged_rounds(self.journal)[0]["events"][1:]

    @property
    def story(self):
        """The events in brief, as in "play 0 R5, draw 1 2 +2, skip 1"."""
        brief = ("type", "seat", "move", "target", "count", "reason")
        return ", ".join(
            " ".join(str(event[name]) for name in brief if name in event) for event in self.events
        )


def deal(
    hands, top=None, opening=None, pile="", rest=True, scores=None, seed="", secret=None, **options
):
    """`top` lies there with no effect, while `opening` is turned up by the rules.

    The draw pile is `pile`, top card first, and then the rest of the deck unless `rest` is false.
    `secret` sets the first round's hidden state, in place of the edition's chance.
    """
    rules = make_rules(options)
    held = [parse_cards(hand) for hand in hands]
    card, _, named = (top or "").partition(":")
    cards = parse_cards(opening or card) + parse_cards(pile)
    if rest:
        others = Counter(rules.deck) - Counter(cards + [card for hand in held for card in hand])
        cards += others.elements()
    match = Match(seed, rules, tuple(f"seat {n}" for n in range(len(hands))), len(hands))
    real = rulebook_for(rules, len(hands))
    rigged = [(held, cards[::-1])]

    def first_deal(rulebook, chance):
        return rigged.pop() if rigged else real.deal(real, chance)

    def lie_there(round):
        if named:
            round.announce(NameColor(0, named))
        round.next_turn()

    openers = {**real.opening_effects, Card(card): lie_there} if top else real.opening_effects

    def set_secret(round):
        (secret if secret and round.number == 0 else real.set_secret)(round)

    rulebook = replace(real, deal=first_deal, opening_effects=openers, set_secret=set_secret)
    table = Scenario(match, rulebook)
    table.round.scores = scores or table.round.scores
    return table


def bluffs(table):
    return " ".join(move for move in map(Move, table.round.moves) if move.bluff)


def deck_of(preset, color="R", side=0):
    """The copies and points of each rank, in one colour and among the wild cards."""
    rules = make_rules({"preset": preset})
    copies = rules.edition.sides[side].copies
    cards = (card for card in copies if card.color in (color, None))
    return {card.rank: (len(copies[card]), rules.points(card)) for card in cards}


def numbers(ranks="123456789", copies=2):
    return {rank: (copies, int(rank)) for rank in ranks}
