"""The opponents that can play a whole batch of the kernel's games at once."""

from functools import partial
from importlib import import_module
from typing import Any, Final, NamedTuple

from arena.evaluation.bots import LoadedBot
from arena.rules import Rules
from arena.simulation.coverage import kernel_rules
from arena.simulation.kinds import for_each_kind
from arena.simulation.policies import as_policy
from arena.training.models import PolicyBot, ValueBot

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
    trained = _master("networks").network_for(rules, players)
    choices = trained.may_pass, trained.draws_up_to, trained.knows_answers
    network = ValueBot(partial(_master("evaluator").merits, rules, players))
    return Opponent(kernel.HouseBot(points, True, *choices), network)


def _master(module: str) -> Any:
    """One of `master`'s files. They depend on this package, and no entrant's sandbox has them."""
    return import_module(f"arena.house.master.{module}")
