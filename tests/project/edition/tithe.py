"""Tithe: classic, plus a card that makes whoever holds fewest cards draw three."""

from typing import Final

from arena.editions.classic import CLASSIC
from arena.engine.edition import Edition, Face, Preset
from arena.engine.journal import Logged, Public, Reason
from arena.engine.round import Round

_FOR_TITHE: Final = Reason("tithe", " for the Tithe")


class Levy(Logged):
    """The Tithe falls on `target`."""

    type = "levy"
    words = "{seat} levies the Tithe on {target}."
    seat: Public[int]
    target: Public[int]


def _levy(round: Round) -> None:
    target = min(round.others(round.player), key=lambda seat: len(round.hands[seat]))
    round.announce(Levy(round.player, target))
    round.draw(target, 3, _FOR_TITHE)
    round.next_turn()


_TITHE: Final = Face(
    "TI",
    "Tithe",
    order=90,
    points=35,
    copies=3,
    words="The opponent with fewest cards draws three.",
    glyph="M4 4h16M12 4v16",
    effect=_levy,
)

PRESETS: Final = (
    Preset("tithe", "Tithe", "Classic with a tax.", Edition((*CLASSIC.faces, _TITHE))),
)
