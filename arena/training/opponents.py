"""The opponents that can play a whole batch of the kernel's games at once."""

from functools import partial
from importlib import import_module
from typing import Any, Final, NamedTuple

import numpy as np
from numpy.typing import NDArray

from arena.evaluation.bots import LoadedBot
from arena.rules import Rules
from arena.simulation.coverage import kernel_rules
from arena.simulation.kinds import for_each_kind
from arena.simulation.policies import as_policy
from arena.training.models import PolicyBot, ValueBot
from arena.training.positions import Floats

# The house bots that play just as one of the kernel's policies does.
_POLICIES: Final = ("random", "offensive")
_HOUSE_BOTS: Final = (*_POLICIES, "counter", "master")


class Opponent(NamedTuple):
    """A bot in two parts, of which either may be None."""

    compiled: Any
    """Makes the moves that the kernel can."""
    model: PolicyBot | ValueBot | None
    """Makes the others."""


def plays_batches(bot: LoadedBot) -> bool:
    # A subclass may have its own way to play a view, which a batch would bypass.
    return bot.name in _HOUSE_BOTS if bot.house else type(bot.given) in (PolicyBot, ValueBot)


def as_opponent(kernel: Any, bot: LoadedBot, rules: Rules, players: int) -> Opponent:
    """The form of a bot that `plays_batches`."""
    if isinstance(bot.given, PolicyBot | ValueBot):
        return Opponent(None, bot.given)
    if bot.name in _POLICIES:
        return Opponent(as_policy(bot.name).compile(kernel, rules, players), None)
    points = for_each_kind(kernel_rules(rules, players), lambda card: card.points)
    if bot.name == "counter":
        return Opponent(kernel.HouseBot(points), None)
    master = _master("bot")
    may_pass = rules.preset in master._DRAW_AS_TRAINED and not rules.seven_zero
    draws_up_to = master.DRAWS_UP_TO if may_pass and not rules.draw_until_playable else 0
    network = ValueBot(partial(_masters_worths, rules, players))
    return Opponent(kernel.HouseBot(points, True, may_pass, draws_up_to), network)


def _masters_worths(rules: Rules, players: int, positions: Floats) -> NDArray[np.float64]:
    """What `master`'s network makes of each position, in points."""
    evaluator = _master("evaluator")
    values = evaluator._features(rules, players)(positions)
    for weights, biases in evaluator._layers("two" if players == 2 else "many"):
        values = values @ weights
        values += biases
        np.maximum(values, 0, out=values)
    win_rate, gain, loss = values.T.astype(np.float64)
    prospects = evaluator.Prospects(np.minimum(win_rate, 1), 100 * gain, 100 * loss)
    worths: NDArray[np.float64] = prospects.worth(rules, players)
    return worths


def _master(module: str) -> Any:
    """One of `master`'s files. They depend on this package, and no entrant's sandbox has them."""
    return import_module(f"arena.house.master.{module}")
