"""A grading run, in which every entry meets every baseline and no other entry."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from operator import attrgetter

from uno_arena.tournaments.formats.base import (
    Format,
    Pairing,
    Placing,
    Result,
    score_cards,
    sharing_places,
)


@dataclass(frozen=True)
class Grading(Format):
    """Pairs entries with baselines, which take the seeds after theirs and a round each."""

    baselines: int

    tie_breaks = "Entries are listed by their share of all games won. Equal results share a place."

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
        share = attrgetter("game_share")
        best_first = sorted(cards, key=share, reverse=True)
        return sharing_places(equals for _, equals in groupby(best_first, share))
