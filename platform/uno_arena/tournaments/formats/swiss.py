"""A Swiss tournament: a few rounds, in which entrants duel others with the same score."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

from uno_arena.tournaments.formats.base import (
    Format,
    Pairing,
    Placing,
    Result,
    ScoreCard,
    in_order,
    score_cards,
)

Pair = tuple[ScoreCard, ScoreCard]


def usual_rounds(entrants: int) -> int:
    """Enough rounds that at most one entrant can win them all."""
    return max(entrants - 1, 0).bit_length()


def most_rounds(entrants: int) -> int:
    """The most rounds allowed. Past half the field, a rematch may be unavoidable."""
    return max(usual_rounds(entrants), entrants // 2)


@dataclass(frozen=True)
class Swiss(Format):
    rounds: int

    tie_breaks = (
        "A duel won or a bye scores 1 point and a level duel ½. Equal points are split by the sum "
        "of the opponents' points (Buchholz), then by the share of games won, then by seed."
    )

    def next_pairings(self, results: Sequence[Result]) -> list[Pairing]:
        round_ = max((result.pairing.round + 1 for result in results), default=0)
        if round_ >= self.rounds or self.entrants < 2:
            return []
        cards = sorted(score_cards(self.entrants, results), key=lambda card: -card.points)
        pairs, bye = _pair_round(cards)
        pairings = [
            Pairing(round_, slot, first.seed, second.seed)
            for slot, (first, second) in enumerate(pairs)
        ]
        if bye:
            pairings.append(Pairing(round_, len(pairs), bye.seed, None))
        return pairings

    def placings(self, results: Sequence[Result]) -> list[Placing]:
        cards = score_cards(self.entrants, results)

        def merit(card: ScoreCard) -> tuple[float, float, float, int]:
            buchholz = sum(cards[other].points for other, _ in card.duels if other is not None)
            return card.points, buchholz, card.game_share, -card.seed

        return in_order(sorted(cards, key=merit, reverse=True))


def _pair_round(cards: list[ScoreCard]) -> tuple[list[Pair], ScoreCard | None]:
    """Give the bye to the lowest entrant yet to have one whose absence forces no rematch."""
    if len(cards) % 2 == 0:
        return _pair(cards), None
    candidates = sorted(cards, key=lambda card: (_met(card, None), card.points, -card.seed))
    for bye in candidates:
        pairs = _pair([card for card in cards if card is not bye])
        if all(map(_is_first_meeting, pairs)):
            return pairs, bye
    return _pair([card for card in cards if card is not candidates[0]]), candidates[0]


def _pair(cards: list[ScoreCard]) -> list[Pair]:
    """In each score group the top half meets the bottom half, and an odd one out moves down."""
    pairs: list[Pair] = []
    group: list[ScoreCard] = []
    for _, equals in groupby(cards, key=lambda card: card.points):
        group += equals
        half = len(group) // 2
        pairs += zip(group[:half], group[half : 2 * half], strict=True)
        group = group[2 * half :]
    for slot in range(len(pairs)):
        if not _is_first_meeting(pairs[slot]):
            _exchange(pairs, slot)
    return pairs


def _exchange(pairs: list[Pair], slot: int) -> None:
    """Undo a rematch by exchanging opponents with the nearest pair that allows it.

    One always does while each entrant has met fewer than half of those playing.
    """
    one, two = pairs[slot]
    for other in sorted(range(len(pairs)), key=lambda other: (abs(other - slot), -other))[1:]:
        three, four = pairs[other]
        for here, there in (((one, four), (three, two)), ((one, three), (two, four))):
            if _is_first_meeting(here) and _is_first_meeting(there):
                pairs[slot], pairs[other] = here, there
                return


def _is_first_meeting(pair: Pair) -> bool:
    return not _met(pair[0], pair[1].seed)


def _met(card: ScoreCard, opponent: int | None) -> bool:
    return any(other == opponent for other, _ in card.duels)
