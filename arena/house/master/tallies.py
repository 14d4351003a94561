"""Counts cards by colour, by rank and by the part that they play, in any deck."""

from enum import IntEnum
from itertools import accumulate, pairwise
from typing import Any, Final, NamedTuple

import numpy as np
from numpy.typing import NDArray

from arena import Card, Rules
from arena.training import card_kinds

Floats = NDArray[np.float32]


class Role(IntEnum):
    """The part that a card plays. Each is also a row of `Tally.roles`, with the wild ones last."""

    NUMBER = 0
    SKIP = 1
    SKIP_ALL = 2
    REVERSE = 3
    DRAW = 4
    HEAVY_DRAW = 5
    DISCARD = 6
    SWAP = 7
    PASS_ON = 8
    FLIP = 9
    WILD = 10
    WILD_DRAW = 11
    WILD_HEAVY_DRAW = 12
    WILD_REVERSE = 13
    WILD_ROULETTE = 14


_RANKS: Final = {
    Role.SKIP: ("S",),
    Role.SKIP_ALL: ("SE",),
    Role.REVERSE: ("R",),
    Role.DRAW: ("+1", "+2", "H2", "DA"),
    Role.HEAVY_DRAW: ("+4", "+5"),
    Role.DISCARD: ("D", "DC"),
    Role.SWAP: ("T",),
    Role.FLIP: ("F",),
    Role.WILD_DRAW: ("W+2", "W+4", "W+6", "WA", "WAA", "WDA"),
    Role.WILD_HEAVY_DRAW: ("W+10", "WC", "WF", "WH4", "WB"),
    Role.WILD_REVERSE: ("WR4",),
    Role.WILD_ROULETTE: ("WRO",),
}
_ROLES: Final = {rank: role for role, ranks in _RANKS.items() for rank in ranks}
_SEVEN_ZERO: Final = {"7": Role.SWAP, "0": Role.PASS_ON}
# Within a colour, roles that are alike are counted together.
_GROUPS: Final = (
    [Role.NUMBER],
    [Role.SKIP, Role.SKIP_ALL],
    [Role.REVERSE],
    [Role.DRAW, Role.HEAVY_DRAW],
    [Role.DISCARD],
    [Role.SWAP, Role.PASS_ON, Role.FLIP],
)


def role(card: Card, rules: Rules) -> Role:
    """The part that this card plays, or the one most like it."""
    roles = _ROLES | _SEVEN_ZERO if rules.seven_zero else _ROLES
    return roles.get(card.rank, Role.NUMBER if card.color else Role.WILD)


class Tally(NamedTuple):
    """Some cards, counted in each of the ways that matter, with a column for each position."""

    rows: Floats
    """All the other fields, one below another."""
    colors: Floats
    points: Floats
    """Those of the numbers, by colour."""
    groups: Floats
    """By group of roles, and then by colour."""
    roles: Floats
    wilds: Floats
    ranks: Floats


class Tallies:
    """Makes a `Tally` of any part of an observation that has a place for each kind of card."""

    def __init__(self, rules: Rules) -> None:
        kinds = card_kinds(rules)
        self.roles = {role(card, rules) for card in kinds}
        colors = dict.fromkeys(card.color for card in kinds if card.color)
        ranks = dict.fromkeys(card.rank for card in kinds if card.color)
        of_color = np.array([[card.color == color for card in kinds] for color in colors])
        of_role = np.array([[role(card, rules) == each for card in kinds] for each in Role])
        fields: list[Any] = [
            of_color,
            of_color * of_role[Role.NUMBER] * [card.points for card in kinds],
            np.vstack([of_color * of_role[group].any(0) for group in _GROUPS]),
            of_role,
            of_role[Role.WILD :].any(0, keepdims=True),
            np.array([[card.rank == rank for card in kinds] for rank in ranks]),
        ]
        self._fields = [slice(*edge) for edge in pairwise(accumulate(map(len, fields), initial=0))]
        self._of_color = of_color.astype(np.float32)
        self._by_card = np.vstack(fields, dtype=np.float32)
        self._by_share = self._by_card * np.array(list(kinds.values()), np.float32)

    def of_cards(self, cards: Floats) -> Tally:
        """For rows that have the number of cards of each kind."""
        return self.split(self._by_card @ cards.T)

    def of_shares(self, shares: Floats) -> Tally:
        """For rows that have a share of the deck's copies of each kind."""
        return self.split(self._by_share @ shares.T)

    def split(self, rows: Floats) -> Tally:
        return Tally(rows, *[rows[field] for field in self._fields])

    def without(self, cards: Floats, colors: Floats) -> Floats:
        """Each row of cards, less those of the colour that has a 1 in its column of `colors`."""
        return cards * (1 - colors.T @ self._of_color)
