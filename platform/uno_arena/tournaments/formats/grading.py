"""A grading run, in which every entry meets every baseline and no other entry."""

from collections.abc import Sequence
from dataclasses import dataclass

from uno_arena.tournaments.formats.base import (
    Format,
    Pairing,
    Placing,
    Result,
    in_order,
    score_cards,
)


@dataclass(frozen=True)
class Grading(Format):
    """Pairs entries with baselines, which take the seeds after theirs and a round each."""

    baselines: int

    tie_breaks = "Entries are listed by their share of all games won, then by seed."

    def next_pairings(self, results: Sequence[Result]) -> list[Pairing]:
        if results:
            return []
        return [
            Pairing(baseline, entry, entry, self.entrants + baseline)
            for entry in range(self.entrants)
            for baseline in range(self.baselines)
        ]

    def placings(self, results: Sequence[Result]) -> list[Placing]:
        cards = score_cards(self.entrants + self.baselines, results)[: self.entrants]
        return in_order(sorted(cards, key=lambda card: -card.game_share))
