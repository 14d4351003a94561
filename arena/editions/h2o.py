"""H2O: classic, plus wild cards that make everyone else draw."""

from typing import Final

from arena.editions.classic import CLASSIC
from arena.engine.edition import Edition, Face, Preset
from arena.engine.journal import Reason
from arena.engine.play.effects import then
from arena.engine.round import Round

_FOR_DOWNPOUR: Final = Reason("downpour", " for the Downpour")


def _downpour(cards: int, in_words: str) -> Face:
    def others_draw(round: Round) -> None:
        for seat in round.others(round.player):
            round.draw(seat, cards, _FOR_DOWNPOUR)

    return Face(
        f"WD{cards}",
        f"Wild Downpour {cards}",
        order=40 + cards,
        points=20,
        copies=2,
        words=f"As Wild, and everyone else draws {in_words}.",
        effect=then(others_draw, Round.next_turn),
        as_last_card=others_draw,
    )


H2O: Final = Edition(
    (*CLASSIC.faces, _downpour(1, "one"), _downpour(2, "two")),
    # At large tables, Downpours can add cards to hands as fast as cards are played.
    turn_limit_factor=lambda players: 25 if players >= 6 else 1,
)

PRESETS: Final = (
    Preset("h2o", "H2O", "Classic with Downpour cards, which make everyone else draw.", H2O),
)
