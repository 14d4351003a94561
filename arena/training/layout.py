"""The layout of observations and actions. It depends only on the rules and the table's size.

Seats are counted from the one that is looking, so one policy can play any of them. Saved weights
depend on every place here, so a released layout never changes.
"""

from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from itertools import accumulate
from typing import Final

import numpy as np
from numpy.typing import NDArray

from arena.engine.cards import Card, in_order
from arena.engine.moves import ACCEPT, CATCH, CHALLENGE, DRAW, PASS, UNO, Move, naming
from arena.engine.rulebook import ways_to_play
from arena.rules import Rules, rulebook_for

MANY_CARDS: Final = 20
"""Counts are divided by this, and capped at 1."""


class Layout:
    """The index of each kind of card, phase, action and fact in the arrays."""

    def __init__(self, rules: Rules, players: int) -> None:
        edition = rules.edition
        self.rules = rules
        self.players = players
        self.phases = sorted(rulebook_for(rules, players).phases)
        self.colors = edition.colors
        self.faces = edition.faces_under(rules)
        self.kinds = {card: place for place, card in enumerate(in_order(self.faces))}
        self.copies = np.array([self.faces[card].copies for card in self.kinds])
        self.copies_by_side = [self.count(side.deck) for side in edition.sides]
        self.winning_score = (rules.rounds or 1) if rules.scoring == "rounds" else rules.target

        self.words = (DRAW, PASS, ACCEPT, CHALLENGE, CATCH, UNO, *edition.words)
        names = (*self._plays(), *self.words, *map(naming, self.colors))
        self.actions = {name: action for action, name in enumerate(names)}

        colors = len(self.colors)
        plain = {
            **dict.fromkeys(("hand", "top", "unseen"), len(self.kinds)),
            **dict.fromkeys(("hand_colors", "color", "previous_color"), colors),
            "phase": len(self.phases),
            **dict.fromkeys(("counts", "scores"), players),
            **dict.fromkeys(("direction", "pending", "draw_pile"), 1),
        }
        if len(edition.sides) > 1:
            plain |= {"backs": players * len(self.kinds), "draw_back": len(self.kinds)}
        if edition.device and edition.device.slots:
            plain["aside"] = 1
        rich = {
            **dict.fromkeys(("lacks", "favors"), players * colors),
            **dict.fromkeys(("lacks_wild", "target"), players),
            **dict.fromkeys(("played", "named"), 1),
            "word": len(self.words),
        }
        self.plain_parts, self.parts = _slices(plain), _slices(plain | rich)
        self.plain_size = sum(plain.values())
        self.size = self.plain_size + sum(rich.values())

    def count(self, cards: Iterable[Card]) -> NDArray[np.intp]:
        """How many there are of each kind."""
        places = np.fromiter(map(self.kinds.__getitem__, cards), np.intp)
        return np.bincount(places, minlength=len(self.kinds))

    def action(self, move: Move, seat: int) -> int:
        """The number of a move that `seat` makes."""
        name = move.removesuffix("!")
        if move.target is not None:
            name = f"{name.partition('>')[0]}>{(move.target - seat) % self.players}"
        return self.actions[Move(name)]

    def _plays(self) -> Iterator[Move]:
        for card in self.kinds:
            face = self.faces[card]
            # Even a card that names a target has none when it is the last.
            yield from ways_to_play(card, face, ())
            if face.names_target:
                nearest = 0 if face.may_target_self else 1
                yield from ways_to_play(card, face, range(nearest, self.players))


def _slices(sizes: Mapping[str, int]) -> dict[str, slice]:
    ends = accumulate(sizes.values())
    return {name: slice(end - sizes[name], end) for name, end in zip(sizes, ends, strict=True)}


layout_for: Final = lru_cache(maxsize=32)(Layout)
