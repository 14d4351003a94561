"""Attack: players press a launcher instead of drawing, and take whatever it fires."""

from typing import Final

from arena.editions.classic import NUMBERS, REVERSE, SKIP, WILD
from arena.engine.cards import Card, Cards, in_order
from arena.engine.edition import Device, Edition, Face, Preset
from arena.engine.events import ON_TURN
from arena.engine.journal import Logged, Public, Reason
from arena.engine.moves import Move, Moves, with_call
from arena.engine.play.effects import skip, then
from arena.engine.play.swapping import swap_hands
from arena.engine.play.turn import pass_turn
from arena.engine.round import Round
from arena.engine.table import Table

_FOR_HIT_TWO: Final = Reason("hit", " for the Hit 2")
_FOR_ALL_HIT: Final = Reason("all-hit", " for the All-Hit")
_FOR_HIT_FIRE: Final = Reason("hit-fire", " for the Hit-Fire")


class Discard(Logged):
    """The cards that go under a Discard All."""

    type = "discard"
    words = "{seat} also discards {count}{cards}."
    seat: Public[int]
    cards: Public[Cards]

    def apply(self, table: Table) -> None:
        table.tuck(self.seat, self.cards)


def press(round: Round, seat: int, presses: int, reason: Reason) -> None:
    """The seat presses the launcher, and takes whatever each press fires."""
    options = round.options
    for _ in range(presses):
        roll, size = round.chance.numbers("launcher", 2)
        fired = 0 if roll % 100 < options.launcher_miss else 1 + size % options.launcher_max
        round.draw(seat, fired, reason)


def _hit_two(round: Round) -> None:
    press(round, round.after(round.player), 2, _FOR_HIT_TWO)


def _all_hit(round: Round) -> None:
    for seat in round.others(round.player):
        press(round, seat, 1, _FOR_ALL_HIT)


def _hit_fire(round: Round) -> None:
    victim = round.after(round.player)
    held = len(round.hands[victim])
    while len(round.hands[victim]) == held and round.can_draw:
        press(round, victim, 1, _FOR_HIT_FIRE)


def _discard_the_color(round: Round) -> None:
    hand = round.hands[round.player]
    if cards := in_order(card for card in hand if card.color == round.color):
        round.announce(Discard(round.player, tuple(cards)))


def _offer_discard_all(round: Round, card: Card) -> Moves:
    """The play carries the UNO call if one card is left after discarding all of its colour."""
    left = sum(other.color != card.color for other in round.hands[round.seat])
    return (with_call(Move(card), left == 1),)


def _press_in_turn(round: Round) -> None:
    had_a_card = round.can_draw
    press(round, round.seat, 1, ON_TURN)
    pass_turn(round, had_a_card)


HIT_TWO: Final = Face(
    "H2",
    "Hit 2",
    order=20,
    points=20,
    copies=2,
    words="The next player presses the launcher twice and loses the turn.",
    effect=then(_hit_two, skip),
    as_opening_card=then(_hit_two, skip),
    as_last_card=_hit_two,
)
DISCARD_ALL: Final = Face(
    "D",
    "Discard All",
    order=21,
    points=30,
    copies=1,
    words="Its player also discards every other card of that colour.",
    glyph="m5 4 7 6 7-6M5 13l7 6 7-6",
    when_laid=_discard_the_color,
    offer=_offer_discard_all,
    as_opening_card=Round.next_turn,
)
_TRADE_HANDS: Final = Face(
    "T",
    "Trade Hands",
    order=22,
    points=30,
    copies=1,
    words="Its player swaps hands with a chosen player.",
    glyph="M4 7h15m-4-4 4 4-4 4M20 17H5m4-4-4 4 4 4",
    effect=swap_hands,
    names_target=True,
    as_opening_card=Round.next_turn,
)
_ALL_HIT: Final = Face(
    "WA",
    "Wild All Hit",
    order=23,
    points=50,
    copies=2,
    words="As Wild, and everyone else presses the launcher once.",
    effect=then(_all_hit, Round.next_turn),
    as_last_card=_all_hit,
)
_HIT_FIRE: Final = Face(
    "WF",
    "Wild Hit-Fire",
    order=24,
    points=50,
    copies=2,
    words="As Wild, and the next player presses until cards come, and loses the turn.",
    effect=then(_hit_fire, skip),
    as_last_card=_hit_fire,
)

ATTACK: Final = Edition(
    (*NUMBERS, SKIP, REVERSE, HIT_TWO, DISCARD_ALL, _TRADE_HANDS, WILD, _ALL_HIT, _HIT_FIRE),
    notes=(
        "To draw is to press the launcher. The player takes whatever it fires, and the turn ends.",
        "Every penalty counts presses instead of cards.",
    ),
    device=Device("Launcher", "M3 20h15v-6H3zM6 14v-3h4v3m3-3 5-7 4 3-4 5"),
    draw=_press_in_turn,
    draw_penalty=press,
    turn_limit_factor=lambda players: 3 if players >= 7 else 1,
    options=("launcher_miss", "launcher_max"),
    refuses={
        "stacking": "its deck has no +2 or +4 to stack",
        "draw_until_playable": "a press of the launcher ends the turn",
    },
)

PRESETS: Final = (
    Preset(
        "attack",
        "Attack",
        "A launcher that fires cards takes the place of drawing.",
        ATTACK,
        other_names=("extreme", "attack-refill"),
    ),
)
