"""H2O: classic, plus wild cards that make everyone else draw."""

from typing import Final

from arena.editions.classic import CLASSIC
from arena.engine.cards import print_cards
from arena.engine.edition import Edition, Face
from arena.engine.round import Round


def _downpour(cards: int) -> Face:
    def soak_others(round: Round) -> None:
        for seat in round.others(round.player):
            round.draw(seat, cards, "downpour")

    def effect(round: Round) -> None:
        soak_others(round)
        round.next_turn()

    printed = print_cards(f"WD{cards}", f"Wild Downpour {cards}", points=20)
    return Face(printed, copies=2, effect=effect, as_last_card=soak_others)


H2O: Final = Edition((*CLASSIC.faces, _downpour(1), _downpour(2)))
