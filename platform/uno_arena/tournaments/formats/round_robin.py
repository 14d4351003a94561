"""A round robin, in which everyone duels everyone else once."""

from collections.abc import Sequence
from dataclasses import dataclass

from uno_arena.tournaments.formats.base import (
    Format,
    Pairing,
    Placing,
    Result,
    ScoreCard,
    in_order,
    score_cards,
)


@dataclass(frozen=True)
class RoundRobin(Format):
    tie_breaks = (
        "A duel won scores 1 point and a level one ½. Equal points are split by the points taken "
        "from each other, then by the share of games won, then by seed."
    )

    def next_pairings(self, results: Sequence[Result]) -> list[Pairing]:
        """All the duels at once, in rounds, so that the table fills evenly."""
        if results:
            return []
        # The circle method: one stays put and the rest move round. With an odd number, whoever
        # faces the empty chair sits the round out.
        chairs = self.entrants + self.entrants % 2
        circle = list(range(chairs))
        pairings = []
        for round_ in range(chairs - 1):
            for slot in range(chairs // 2):
                first, second = sorted((circle[slot], circle[-1 - slot]))
                if second < self.entrants:
                    pairings.append(Pairing(round_, slot, first, second))
            circle.insert(1, circle.pop())
        return pairings

    def placings(self, results: Sequence[Result]) -> list[Placing]:
        cards = score_cards(self.entrants, results)
        points = [card.points for card in cards]

        def merit(card: ScoreCard) -> tuple[float, float, float, int]:
            from_equals = sum(
                taken
                for opponent, taken in card.duels
                if opponent is not None and points[opponent] == points[card.seed]
            )
            return points[card.seed], from_equals, card.game_share, -card.seed

        return in_order(sorted(cards, key=merit, reverse=True))

    def duels_by_step(self) -> list[int]:
        return [self.entrants * (self.entrants - 1) // 2] if self.entrants > 1 else []
