"""Frozen: classic, plus a wild card that lets its player shed red and yellow cards."""

from typing import Final

from arena.editions.classic import CLASSIC
from arena.engine.edition import Edition, Face, Preset
from arena.engine.journal import Logged, Public
from arena.engine.moves import PASS, Move, Moves, with_call
from arena.engine.play.calling import judge_call
from arena.engine.round import Phase, Round
from arena.engine.table import Table

_MOST_SHED: Final = 3


class Shed(Logged):
    """A card goes under a Wild Shed."""

    type = "shed"
    words = "{seat} sheds {move}."
    seat: Public[int]
    move: Public[Move]

    def apply(self, table: Table) -> None:
        assert self.move.card
        table.tuck(self.seat, [self.move.card])


def _invite_shedding(round: Round) -> None:
    if round.cards_tucked < _MOST_SHED:
        round.ask(round.player, _SHED)
    else:
        round.next_turn()


def _offer(round: Round) -> Moves:
    hand = round.hands[round.seat]
    warm = sorted({card for card in hand if card.color in ("R", "Y")})
    return (*(with_call(Move(card), len(hand) == 2) for card in warm), PASS)


def _settle(round: Round, move: Move) -> None:
    if not move.card:
        round.next_turn()
        return
    round.announce(Shed(round.seat, move))
    # The wild card is still on top, so its effect runs again after the UNO call is judged.
    judge_call(round, move)


_SHED: Final = Phase(
    "shed",
    _offer,
    _settle,
    Round.next_turn,
    "Shed a red or yellow card?",
    follows_on=True,
    play_event=Shed.type,
)
_WILD_SHED: Final = Face(
    "WS",
    "Wild Shed",
    order=30,
    points=50,
    copies=4,
    words="As Wild, and its player may shed up to three red or yellow cards, with no effect.",
    effect=_invite_shedding,
)

FROZEN: Final = Edition((*CLASSIC.faces, _WILD_SHED), phases=(_SHED,))

PRESETS: Final = (
    Preset("frozen", "Frozen", "Classic with a wild card that sheds red and yellow cards.", FROZEN),
)
