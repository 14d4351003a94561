"""Dare: in place of drawing two, a player may risk a dare."""

from dataclasses import replace
from typing import Final

from arena.editions.classic import NUMBERS, REVERSE, SKIP, ZERO
from arena.engine.edition import Edition, Face, Preset
from arena.engine.journal import Logged, Public, Reason
from arena.engine.moves import ACCEPT, Move, define_word
from arena.engine.play.challenge import accept
from arena.engine.play.effects import make_next_draw
from arena.engine.round import Phase, Round, Threat

_TAKE_THE_DARE: Final = define_word("dare", "Take the dare")
_FOR_FAILING: Final = Reason("failed-dare", " for failing the dare")
_CARDS_FOR_FAILING: Final = 4


class Dare(Logged):
    """A seat takes the dare. A draw follows if it fails."""

    type = "dare"
    words = "{seat} takes the dare."
    callout = "Dare!"
    seat: Public[int]


def _invite_dare(round: Round) -> None:
    round.threaten()
    round.ask(round.after(round.player), _DARE_PHASE)


def _settle(round: Round, move: Move) -> None:
    if move is ACCEPT:
        accept(round)
        return
    round.announce(Dare(round.seat))
    round.lift_threat()
    [roll] = round.chance.numbers("dare", 1)
    if roll % 100 >= round.options.dare_success:
        round.draw(round.seat, _CARDS_FOR_FAILING, _FOR_FAILING)
    round.skip(round.seat)


_DARE_PHASE: Final = Phase(
    "dare",
    lambda round: (ACCEPT, _TAKE_THE_DARE),
    _settle,
    accept,
    "Draw two, or take the dare?",
    answers_threat=True,
)
_DARE: Final = Face(
    "DA",
    "Dare",
    order=55,
    points=20,
    copies=2,
    words="The next player draws two or takes the dare, and loses the turn.",
    glyph="M14 3 6 14h6l-2 7 8-11h-6z",
    threat=Threat(2, Reason("dare", " for the Dare")),
    effect=_invite_dare,
    as_opening_card=_invite_dare,
    as_last_card=make_next_draw,
)
_WILD_DARE: Final = replace(
    _DARE,
    rank="WDA",
    name="Wild Dare",
    order=56,
    points=50,
    copies=8,
    words="As Wild, and the next player draws two or takes the dare, and loses the turn.",
    as_opening_card=None,
)

DARE: Final = Edition(
    (ZERO, *NUMBERS, SKIP, REVERSE, _DARE, _WILD_DARE),
    notes=("A dare is settled by chance. Success costs nothing, and failure draws four.",),
    phases=(_DARE_PHASE,),
    words=(_TAKE_THE_DARE,),
    options=("dare_success",),
    refuses={
        "stacking": "its deck has no +2 or +4 to stack",
        "opening_wild": "its deck has no plain Wild",
    },
)

PRESETS: Final = (
    Preset("dare", "Dare", "Draw two, or risk a dare that costs nothing or four.", DARE, since=3),
)
