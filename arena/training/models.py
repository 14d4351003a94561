"""Bots that are made of a model. `BatchEnv` asks one about all of its games at once."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike, NDArray

from arena.bot.view import View
from arena.engine.moves import Move
from arena.training.encoding import action_mask, encode, move_for
from arena.training.positions import Floats, afterstates


class PolicyBot:
    """A bot whose `policy(observations, masks)` returns an action for each row."""

    def __init__(
        self, policy: Callable[[Floats, NDArray[np.int8]], ArrayLike], *, rich: bool = False
    ) -> None:
        self._policy = policy
        self.rich = rich

    def __call__(self, view: View) -> Move:
        (action,) = self.choose(encode(view, self.rich)[None], action_mask(view)[None])
        return move_for(view, action)

    def choose(self, observations: Floats, masks: NDArray[np.int8]) -> NDArray[np.intp]:
        """The policy's action for each row. Raises ValueError unless each is on offer."""
        # The policy may change the masks that it is given.
        offered = masks.astype(np.bool_)
        return checked_actions(self._policy(observations, masks), offered, "A policy returns")


class ValueBot:
    """A bot whose `value(positions)` returns a number for each row. It plays for the highest."""

    def __init__(self, value: Callable[[Floats], ArrayLike]) -> None:
        self._value = value

    def __call__(self, view: View) -> Move:
        return view.moves[self.judge(afterstates(view)).argmax()]

    def judge(self, positions: Floats) -> NDArray[np.float64]:
        """The value of each position. Raises ValueError unless there is a number for each."""
        values = np.asarray(self._value(positions), np.float64)
        if values.shape not in ((len(positions),), (len(positions), 1)):
            raise ValueError(
                f"A value function returns a number for each of its {len(positions):,} positions, "
                f"not an array with shape {values.shape}."
            )
        if np.isnan(values).any():
            raise ValueError("A value function returned NaN.")
        return values.reshape(-1)


def read_actions(
    actions: ArrayLike, offered: NDArray[np.bool_], who: str
) -> tuple[NDArray[np.intp], NDArray[np.bool_]]:
    """An action for each row of `offered`, and which of them are not on offer there."""
    given, size = np.asarray(actions), len(offered)
    if given.shape != (size,) or given.dtype.kind not in "iu":
        raise ValueError(
            f"{who} {size:,} whole numbers, one for each game, not an array of {given.dtype} with "
            f"shape {given.shape}."
        )
    chosen: NDArray[np.intp] = given.clip(0, offered.shape[1] - 1).astype(np.intp)
    return chosen, (chosen != given) | ~offered[np.arange(size), chosen]


def checked_actions(actions: ArrayLike, offered: NDArray[np.bool_], who: str) -> NDArray[np.intp]:
    """The actions, if there is one for each row of `offered` and each is on offer there."""
    chosen, refused = read_actions(actions, offered, who)
    if refused.any():
        game = refused.argmax()
        raise ValueError(
            f"Action {np.asarray(actions)[game]} is not on offer in game {game}. "
            f"On offer: {np.flatnonzero(offered[game]).tolist()}."
        )
    return chosen
