"""What a round is worth, and who wins the game."""

from collections.abc import Collection, Iterable, Sequence
from operator import attrgetter
from typing import TYPE_CHECKING

from arena.engine.cards import Card

if TYPE_CHECKING:
    from arena.rules import Rules

_points = attrgetter("points")


def worth(hand: Iterable[Card]) -> int:
    return sum(map(_points, hand))


def side(rules: "Rules", seat: int) -> tuple[int, ...]:
    """The seats that win and lose with `seat`, itself included."""
    return (seat, (seat + 2) % 4) if rules.partners else (seat,)


def score(
    rules: "Rules", hands: Sequence[Sequence[Card]], winner: int, scores: tuple[int, ...]
) -> tuple[int, tuple[int, ...]]:
    """The round's points, and the new scores."""
    winners = side(rules, winner)
    left = [0 if seat in winners else worth(hand) for seat, hand in enumerate(hands)]
    points = 0 if rules.scoring == "rounds" else sum(left)
    new = list(scores)
    if rules.scoring == "lowest":
        for seat in range(len(hands)):
            new[seat] += sum(left[member] for member in side(rules, seat))
    else:
        for seat in winners:
            new[seat] += 1 if rules.scoring == "rounds" else points
    return points, tuple(new)


def rank(rules: "Rules", scores: Sequence[int], forfeited: Collection[int]) -> tuple[int, ...]:
    """Rank 0 is best. Equal scores share a rank, and seats that forfeited tie for last."""
    sign = 1 if rules.scoring == "lowest" else -1
    places = [(1, 0) if seat in forfeited else (0, sign * got) for seat, got in enumerate(scores)]
    return tuple(sum(other < place for other in places) for place in places)
