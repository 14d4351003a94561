"""Obvious strategies: those that two authors could each think of, and so play alike.

One ranks the playable cards by a few plain criteria in turn, such as "wild cards last, then my
longest colour, then most points". There are too many to list, so the one that best explains a
bot's choices is fitted to them.
"""

from collections.abc import Sequence
from typing import Final, NamedTuple

import numpy as np
from numpy.typing import NDArray

from arena import Card, View

#: A position with more cards to choose from is rare, and is left out.
MOST_CARDS: Final = 8
_MOST_CRITERIA: Final = 5
_BITS: Final = 10


class Traits(NamedTuple):
    """What is plain to see about a card in a position."""

    wild: bool
    points: int
    held: int
    """Cards of its colour in the hand. For a wild card, those of the longest colour."""
    twins: int
    """Cards of its rank in the hand."""
    unseen: int
    """Cards of its colour that are neither in the hand nor discarded."""
    lacked: bool
    """Whether its colour was in force when the next seat last had to draw."""
    keeps_color: bool
    action: bool
    skip: bool
    reverse: bool
    draws: bool
    next_holds: int


def traits_of(view: View, cards: Sequence[Card]) -> list[Traits]:
    hand = view.hand
    colors = [card.color for card in hand if card.color]
    longest = max(map(colors.count, colors), default=0)
    ranks = [card.rank for card in hand]
    unseen = [card.color for card in view.unseen]
    next_seat = (view.seat + view.direction) % view.players
    lacked = _color_lacked(view, next_seat)
    return [
        Traits(
            wild=card.color is None,
            points=card.points,
            held=colors.count(card.color) if card.color else longest,
            twins=ranks.count(card.rank),
            unseen=unseen.count(card.color),
            lacked=card.color is not None and card.color == lacked,
            keeps_color=card.color == view.color,
            action=card.color is not None and not card.rank.isdigit(),
            skip=card.rank == "S",
            reverse=card.rank == "R",
            draws="+" in card.rank,
            next_holds=view.counts[next_seat],
        )
        for card in cards
    ]


def _color_lacked(view: View, seat: int) -> str | None:
    drew = False
    for event in reversed(view.events):
        drew = drew or (event.type == "draw" and event.seat == seat and event.reason == "turn")
        if drew and (event.color or event.card):
            return event.color or (event.card and event.card.color)
    return None


def explained(offers: Sequence[Sequence[Traits]], chosen: Sequence[int]) -> NDArray[np.bool_]:
    """For each offer of cards, whether the best-fitting obvious strategy takes the chosen one."""
    if not offers:
        return np.array([], bool)
    table = np.zeros((len(Traits._fields), max(map(len, offers)), len(offers)))
    on_offer = np.zeros(table.shape[1:], bool)
    for position, offer in enumerate(offers):
        table[:, : len(offer), position] = np.transpose(offer)
        on_offer[: len(offer), position] = True
    criteria = _criteria(table)
    picked = (..., np.array(chosen), np.arange(len(offers)))

    def hits(scores: NDArray[np.int64]) -> NDArray[np.float64]:
        """How often each of several scorings would pick the chosen card, if ties went by lot."""
        scores = (scores + 1) * on_offer
        best = scores == scores.max(axis=-2, keepdims=True)
        shares: NDArray[np.float64] = best[picked] / best.sum(axis=-2)
        return shares

    # The strategy grows by whichever criterion, put in at whichever place, explains most.
    strategy: list[NDArray[np.int64]] = []
    for _ in range(_MOST_CRITERIA):
        fits = [
            hits(_in_turn([*strategy[:place], criteria, *strategy[place:]])).sum(axis=-1)
            for place in range(len(strategy) + 1)
        ]
        place, criterion = np.unravel_index(np.argmax(fits), (len(fits), len(criteria)))
        strategy.insert(place, criteria[criterion])
    # The last two criteria are the order of the offer, up and down, which settles any tie.
    settled = hits(_in_turn([*strategy, criteria[-2:]]))
    return np.asarray(settled[settled.sum(axis=-1).argmax()] == 1)


def _criteria(table: NDArray[np.float64]) -> NDArray[np.int64]:
    """Each criterion's liking for each card, as a small number. Axes: criterion, card, offer."""
    wild, points, held, twins, unseen, lacked, keeps_color, action, skip, reverse, draws = table[
        :-1
    ]
    next_holds = table[-1]
    steals = action - reverse
    attacks = [draws, np.maximum(steals, draws), np.maximum(action, draws), action, wild, points]
    order = np.broadcast_to(np.arange(len(wild))[:, None], wild.shape)
    either_way = [
        *(
            wild,
            points,
            held,
            twins,
            unseen,
            unseen + held,
            lacked,
            keeps_color,
            action,
            steals,
            skip,
            reverse,
            draws,
        ),
        *(held * (1 - wild), points * (1 - action) * (1 - wild), draws * wild, draws * action),
    ]
    likings = [
        *either_way,
        *(-each for each in either_way),
        *(kind * (next_holds <= few) for kind in attacks for few in (1, 2, 3)),
        *(held + bonus * kind for kind in (action, steals) for bonus in (1, 1.5, 2, 3)),
        *(held + points / worth for worth in (5, 10, 20)),
        *(held + bonus * lacked for bonus in (2, 3)),
        order,
        -order,
    ]
    ranks = [np.unique(each, return_inverse=True)[1].reshape(wild.shape) for each in likings]
    return np.minimum(np.array(ranks, np.int64), 2**_BITS - 1)


def _in_turn(criteria: Sequence[NDArray[np.int64]]) -> NDArray[np.int64]:
    """One score that ranks by the first criterion, and by each later one only to break ties."""
    score = criteria[0]
    for criterion in criteria[1:]:
        score = (score << _BITS) + criterion
    return score
