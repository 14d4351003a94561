"""A grading run, in which every entry meets every baseline and no other entry."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import groupby

from uno_arena.tournaments.formats.base import (
    Format,
    Pairing,
    Placing,
    Result,
    ScoreCard,
    score_cards,
    sharing_places,
)


@dataclass(frozen=True)
class Grading(Format):
    """Pairs entries with baselines, which take the seeds after theirs and a round each."""

    baselines: int

    tie_breaks = "Entries are listed by their mean win rate. Equal results share a place."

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
        games: defaultdict[tuple[int, int], Counter[str]] = defaultdict(Counter)
        for result in results:
            total = result.first_games + result.second_games
            games[result.pairing.first, result.pairing.round].update(
                won=result.first_games, played=total
            )

        def merit(card: ScoreCard) -> Fraction:
            """Each baseline counts alike, even one against which more games were played."""
            tallies = (games[card.seed, baseline] for baseline in range(self.baselines))
            return sum((Fraction(each["won"], each["played"] or 1) for each in tallies), Fraction())

        best_first = sorted(cards, key=merit, reverse=True)
        return sharing_places(equals for _, equals in groupby(best_first, merit))
