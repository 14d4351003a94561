"""Which rule sets the kernel plays."""

from functools import lru_cache
from typing import Any, Final

from arena.editions.classic import CLASSIC
from arena.engine.options import OPTIONS
from arena.rules import Rules
from arena.simulation.compiled import load_kernel

PLAYED_OPTIONS: Final = (
    "target",
    "rounds",
    "scoring",
    "hand_size",
    "uno_penalty",
    "false_uno_penalty",
    "false_uno_limit",
    "turn_limit",
    "challenge",
    "opening_wild",
    "stacking",
    "draw_until_playable",
    "force_play",
    "partners",
)
# These options have no effect in the kernel, where nobody faults and no hands are swapped.
_IDLE_OPTIONS: Final = ("fault_penalty", "keep_penalties")


def is_covered(rules: Rules) -> bool:
    """True for the classic deck, if every option that the kernel lacks has its default value."""
    unknown = OPTIONS.keys() - {*PLAYED_OPTIONS, *_IDLE_OPTIONS}
    return rules.edition is CLASSIC and all(
        getattr(rules, name) == OPTIONS[name].default for name in unknown
    )


def kernel_rules(rules: Rules, players: int) -> Any:
    """The kernel's form of these rules, or None if they must go through the plain engine."""
    kernel = load_kernel()
    return kernel and _convert(kernel, rules, players)


@lru_cache(maxsize=32)
def _convert(kernel: Any, rules: Rules, players: int) -> Any:
    rules.check_players(players)
    options = {name: getattr(rules, name) for name in PLAYED_OPTIONS}
    return kernel.Rules(players, options) if is_covered(rules) else None
