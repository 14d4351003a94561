"""What the network is told about a position.

Colours are put in order of importance, and cards are counted by the part that they play. So what
is learnt about red holds for green, and what is learnt with the classic deck holds for others.
"""

from itertools import accumulate, pairwise
from typing import Any, Final, NamedTuple

import numpy as np
from numpy.typing import NDArray

from arena import Card, Rules
from arena.training import card_kinds, observation_parts

Floats = NDArray[np.float32]

_ROLES: Final = ("number", "skip", "reverse", "draw", "wild", "wild draw")
_ALSO_MAKE_DRAW: Final = ("H2", "DA", "WF", "WH4", "WAA", "WB", "WC", "WDA", "WRO")
_OTHER_ROLES: Final = {"S": "skip", "SE": "skip", "R": "reverse"}
_SEAT_FACTS: Final = ("counts", "lacks_wild", "lacks", "favors")
# Four colours are in play, even in a deck that has more.
_PLACES: Final = np.arange(4, dtype=np.int8)[:, None, None]
# Between whole numbers: at most one card, and at most two.
_FEW_CARDS: Final = np.array([[1.5], [2.5]], np.float32)
_MANY_CARDS: Final = 20


def role(card: Card) -> str:
    """The classic card that this one is most like."""
    if "+" in card.rank or card.rank in _ALSO_MAKE_DRAW:
        return "draw" if card.color else "wild draw"
    return _OTHER_ROLES.get(card.rank, "number") if card.color else "wild"


class Features:
    """Turns rows from `afterstates` into the network's inputs.

    Every array here has a column for each position, so that numpy works along long rows in
    training. In play the cost is the number of numpy's calls, so sums are left to matrices.
    """

    def __init__(self, rules: Rules, players: int) -> None:
        self._parts = at = observation_parts(rules, players, rich=True)
        kinds = card_kinds(rules)
        copies = np.array(list(kinds.values()), np.float32)
        self._tallies, self._tally_rows = _tallies(list(kinds))
        self._tallies_by_copies = self._tallies * copies

        self._start = start = at["hand_colors"].start
        rows = {name: np.arange(part.start, part.stop) - start for name, part in at.items()}
        self._rows = {name: slice(each[0], each[-1] + 1) for name, each in rows.items()}
        by_seat = [rows[name].reshape(players, -1) for name in _SEAT_FACTS]
        self._seat_rows = np.hstack(by_seat)
        self._colors = colors = len(rows["color"])
        self._seats_so_far = np.tri(players - 1, dtype=np.float32)
        self._earlier_color = np.tri(colors, k=-1, dtype=np.bool_)[:, :, None]

    def __call__(self, positions: Floats) -> Floats:
        """A row of inputs for each position."""
        at, rows, colors = self._parts, self._rows, self._colors
        hand = self._tally(self._tallies_by_copies, positions[:, at["hand"]])
        unseen = self._tally(self._tallies_by_copies, positions[:, at["unseen"]])
        top = self._tally(self._tallies, positions[:, at["top"]])
        facts = positions[:, self._start :].T.copy()
        in_force = facts[rows["color"]]

        seats = facts[self._seat_rows]
        seats[:, 0] *= _MANY_CARDS
        held, own_lacks = seats[0, :1], seats[0, 2 : 2 + colors]
        following, preceding, fewest, mean, rivals = self._others(
            seats[1:], facts[rows["direction"]]
        )
        next_count, next_lacks_wild = np.maximum(following[:1], 1), following[1:2]
        next_lacks, next_favors = following[2 : 2 + colors], following[2 + colors :]

        # How the next player's cards are likely to be spread over the colours.
        likely = unseen.colors * (1 - next_lacks)
        likely_wild = unseen.all_wilds * (1 - next_lacks_wild)
        scale = next_count / (_total(likely) + likely_wild + 1)
        expected = likely * scale
        of_top_rank = _total(top.ranks * unseen.ranks)
        answers = _total(expected * in_force) + (likely_wild + of_top_rank) * scale

        any_held = np.minimum(hand.colors, 1)
        by_color: list[NDArray[Any]] = [
            hand.numbers / 2,
            hand.actions,
            hand.points / 10,
            any_held,
            unseen.colors / 20,
            next_lacks,
            np.exp(-expected),
            next_favors,
            preceding[2 : 2 + colors],
            own_lacks,
        ]
        importance = 100 * in_force + hand.colors + hand.points / 100 + expected / 1000
        importance += np.minimum(unseen.colors, 1) / 100
        overall: list[NDArray[Any]] = [
            hand.roles[-2:],
            held / 10,
            np.exp(held / -3),
            held < _FEW_CARDS,
            _total(any_held) / 4,
            _total(np.maximum(hand.ranks - 1, 0)) / 2,
            _total(top.ranks * hand.ranks),
            next_count / 10,
            1 / next_count,
            next_count < _FEW_CARDS,
            next_lacks_wild,
            np.exp(-answers),
            1 / np.maximum(preceding[:1], 1),
            1 / fewest,
            mean / 10,
            1 / rivals,
            unseen.roles[-2:] / 4,
            unseen.roles[-3:-2] / 8,
            of_top_rank / 7,
            top.roles * facts[rows["played"]],
            facts[rows["word"]][:2],  # Draw and pass.
        ]
        ordered = self._in_order(np.concatenate(by_color), importance)
        inputs: Floats = np.concatenate([ordered, *overall], dtype=np.float32)
        return inputs.T

    def _tally(self, tallies: Floats, cards: Floats) -> "_Tally":
        rows = tallies @ cards.T
        return _Tally(*[rows[each] for each in self._tally_rows])

    def _others(self, seats: Floats, upwards: Floats) -> tuple[Floats, ...]:
        """The next and the previous seat's facts, the fewest and the mean cards, and the rivals."""
        counts = seats[:, 0]
        if len(seats) == 1:
            return seats[0], seats[0], np.maximum(counts, 1), counts, np.ones_like(counts)
        # A seat with no cards has been knocked out.
        playing = (counts > 0).astype(np.float32)
        so_far = self._seats_so_far @ playing
        above, below = playing * (so_far == 1), playing * (so_far == so_far[-1])
        turned = upwards * (above - below)
        return (
            np.einsum("sn,sfn->fn", below + turned, seats),
            np.einsum("sn,sfn->fn", above - turned, seats),
            np.where(playing, counts, _MANY_CARDS).min(0, keepdims=True),
            _total(counts) / np.float32(len(counts)),
            np.maximum(so_far[-1:], 1),
        )

    def _in_order(self, by_color: Floats, importance: Floats) -> Floats:
        """The rows of the four most important colours, one colour after another."""
        ours, others = importance[:, None], importance[None]
        ahead = (others > ours) | (others == ours) & self._earlier_color
        chosen = (np.add.reduce(ahead, 1, np.int8) == _PLACES).astype(np.float32)
        rows: Floats = np.einsum("pcn,fcn->pfn", chosen, by_color.reshape(-1, *importance.shape))
        return rows.reshape(-1, rows.shape[-1])


class _Tally(NamedTuple):
    """Some cards, counted in each of the ways that matter."""

    colors: Floats
    numbers: Floats
    """By colour."""
    points: Floats
    """Those of the numbers, by colour."""
    actions: Floats
    """By role, and then by colour."""
    roles: Floats
    all_wilds: Floats
    ranks: Floats


def _tallies(kinds: list[Card]) -> tuple[Floats, list[slice]]:
    """What each kind of card adds to each row of a `_Tally`, and the rows of each field."""
    colors = dict.fromkeys(card.color for card in kinds if card.color)
    ranks = dict.fromkeys(card.rank for card in kinds if card.color)
    of_color = np.array([[card.color == color for card in kinds] for color in colors])
    of_role = np.array([[role(card) == each for card in kinds] for each in _ROLES])
    fields = [
        of_color,
        of_color * of_role[0],
        of_color * of_role[0] * [card.points for card in kinds],
        np.vstack([of_color * action for action in of_role[1:4]]),
        of_role,
        of_role[4:5] | of_role[5:],
        np.array([[card.rank == rank for card in kinds] for rank in ranks]),
    ]
    edges = pairwise(accumulate(map(len, fields), initial=0))
    return np.vstack(fields, dtype=np.float32), [slice(*edge) for edge in edges]


def _total(rows: Floats) -> Floats:
    total: Floats = np.add.reduce(rows, keepdims=True)
    return total
