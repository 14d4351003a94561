"""A rule set bound to a table size. Options are settled here, so that no turn pays for them."""

from dataclasses import replace
from functools import lru_cache
from typing import TYPE_CHECKING

from arena.engine.calling import RACE
from arena.engine.cards import COLORS, Card, Color
from arena.engine.challenge import ANSWER
from arena.engine.edition import Face
from arena.engine.effects import swap_hands
from arena.engine.events import secret
from arena.engine.jump_in import JUMP, invite_jumps
from arena.engine.moves import Move, parse_move
from arena.engine.offers import ways_to_play
from arena.engine.opening import NAME_COLOR
from arena.engine.round import Moves
from arena.engine.seven_zero import pass_hands_on
from arena.engine.stacking import STACK, STACK_OR_CHALLENGE, stack_four, stack_two
from arena.engine.turn import DRAWN, draw_one, draw_until_playable

if TYPE_CHECKING:
    from arena.rules import Rules


class Playbook:
    def __init__(self, rules: "Rules", players: int) -> None:
        edition = rules.edition
        self.rules = rules
        self.players = players
        self.deck = edition.deck

        self.turn = edition.turn
        self.penalize = edition.penalize
        self.draw_in_turn = draw_until_playable if rules.draw_until_playable else draw_one
        answer = STACK_OR_CHALLENGE if rules.stacking else ANSWER
        phases = (self.turn, DRAWN, RACE, answer, STACK, JUMP, NAME_COLOR, *edition.phases)
        self.phases = {phase.name: phase for phase in phases}

        faces = [_with_options(face, rules) for face in edition.faces]
        self.faces = {card: face for face in faces for card in face.cards}
        self.effects = {
            card: invite_jumps if rules.jump_in and card.color else face.effect
            for card, face in self.faces.items()
        }

        cards = frozenset(self.deck)
        wild_opens = rules.opening_wild == "choose"
        self.openers = frozenset(c for c in cards if c.color or (wild_opens and c == "W"))
        self.suits: dict[Color | None, frozenset[Card]] = {
            color: frozenset(card for card in cards if card.color == color) for color in COLORS
        }
        self.matching: dict[Color | None, dict[Card, frozenset[Card]]] = {
            color: {
                top: frozenset(card for card in cards if card.matches(top, color))
                for top in cards
                if top.color in (color, None)
            }
            for color in COLORS
        }

        # By seat, then by cards held, where 3 stands for any more than two.
        seats = range(players)
        self.plays = [[self._plays(seat, held) for held in range(4)] for seat in seats]
        self.play_entries = [_PlayEntries(seat) for seat in seats]
        self.draw_entries = [
            {card: f"draw {seat} 1 {secret(seat, [card])} turn;" for card in cards}
            for seat in seats
        ]
        self.plus_four = Card("W+4")
        # By whether the play leaves one card.
        self.bluffs = [
            tuple(parse_move(str(play), True) for play in plays if rules.challenge)
            for plays in (ways_to_play(self.plus_four, (), call) for call in (False, True))
        ]

    def _plays(self, seat: int, held: int) -> dict[Card, Moves]:
        # A last card swaps nothing.
        others = [other for other in range(self.players) if other != seat and held > 1]
        return {
            card: ways_to_play(card, others if face.swaps else (), call=held == 2)
            for card, face in self.faces.items()
        }


@lru_cache(maxsize=32)
def playbook_for(rules: "Rules", players: int) -> Playbook:
    rules.check_players(players)
    return Playbook(rules, players)


def _with_options(face: Face, rules: "Rules") -> Face:
    match face.cards[0].rank:
        case "+2" if rules.stacking:
            return replace(face, effect=stack_two)
        case "W+4" if rules.stacking:
            return replace(face, effect=stack_four)
        case "7" if rules.seven_zero:
            return replace(face, effect=swap_hands, swaps=True)
        case "0" if rules.seven_zero:
            return replace(face, effect=pass_hands_on)
    return face


class _PlayEntries(dict[Move, str]):
    """One seat's journal entry for each play, written the first time that it is needed."""

    def __init__(self, seat: int) -> None:
        self._seat = seat

    def __missing__(self, move: Move) -> str:
        self[move] = entry = f"play {self._seat} {move};"
        return entry
