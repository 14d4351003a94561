"""Deals the hidden cards when some seats are assumed to lack some colours."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import combinations
from random import Random

from arena.engine.cards import COLOR_NAMES, Card

Lacks = Mapping[int, str | Iterable[str]]
Colors = frozenset[str]


class ImpossibleHandError(ValueError):
    """The assumed cards or colours contradict what the seat knows."""


def check_seat(seat: object, players: int) -> None:
    if seat not in range(players):
        raise ImpossibleHandError(f"There is no seat {seat!r:.40} at a table of {players}.")


def read_lacks(
    lacks: Lacks, hands: Sequence[Sequence[Card]], colors: Sequence[str]
) -> list[Colors]:
    """The colours that each seat lacks, none of which may be among the cards placed in `hands`."""
    by_seat = [Colors()] * len(hands)
    for seat, letters in lacks.items():
        check_seat(seat, len(hands))
        by_seat[seat] = lacking = Colors(letters) - {" ", ","}
        if strangers := lacking.difference(colors):
            raise ImpossibleHandError(
                f"{min(map(repr, strangers)):.40} is not a colour. The colours are "
                f"{', '.join(colors)}."
            )
        for card in hands[seat]:
            if card.color in lacking:
                raise ImpossibleHandError(
                    f"Seat {seat} holds {card}, so it can't lack that colour."
                )
    return by_seat


def count_spare(lacks: list[Colors], owed: list[int], cards: Iterable[Card]) -> dict[Colors, int]:
    """For each set of colours, counts the spare cards of other colours.

    A card is spare if the seats that lack the whole set don't need it. By Hall's theorem, a deal
    exists as long as no count is below zero. Raises ImpossibleHandError if one is.
    """
    in_color = Counter(card.color for card in cards)
    lacked = sorted(Colors().union(*lacks))
    spare = {}
    for size in range(1, len(lacked) + 1):
        for colors in map(Colors, combinations(lacked, size)):
            supply = sum(count for color, count in in_color.items() if color not in colors)
            demand = sum(count for count, lack in zip(owed, lacks, strict=True) if colors <= lack)
            if demand > supply:
                names = " and ".join(COLOR_NAMES[color] for color in sorted(colors))
                raise ImpossibleHandError(
                    f"The seats that lack {names} hold {demand} unknown cards, and only {supply} "
                    "unseen cards could be those."
                )
            spare[colors] = supply - demand
    return spare


def deal_to_lacking(
    hands: list[list[Card]],
    counts: Sequence[int],
    lacks: list[Colors],
    pool: list[Card],
    pile: list[Card],
    rng: Random,
) -> None:
    """Fills the hands that lack a colour: from `pool`, or if no card there fits, from `pile`."""
    owed = [count - len(hand) for count, hand in zip(counts, hands, strict=True)]
    spare = count_spare(lacks, owed, pool + pile)
    for seat, lacking in enumerate(lacks):
        others = [colors for colors in spare if not colors <= lacking]
        for _ in range(owed[seat] if lacking else 0):
            # Other seats need every card that is outside one of these sets.
            tight = [colors for colors in others if not spare[colors]]
            if places := _places_that_fit(pool, lacking, tight):
                card = pool.pop(rng.choice(places))
            else:
                place = rng.choice(_places_that_fit(pile, lacking, tight))
                card, pile[place] = pile[place], pool.pop(rng.randrange(len(pool)))
            hands[seat].append(card)
            for colors in others:
                spare[colors] -= card.color not in colors


def _places_that_fit(cards: list[Card], lacking: Colors, tight: list[Colors]) -> list[int]:
    return [
        place
        for place, card in enumerate(cards)
        if card.color not in lacking and (not tight or all(card.color in each for each in tight))
    ]
