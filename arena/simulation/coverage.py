"""Which rule sets the kernel plays."""

from functools import lru_cache
from typing import Any, Final

from arena.editions import PRESETS
from arena.engine.options import OPTIONS
from arena.rules import Rules
from arena.simulation.compiled import load_kernel

DECKS: Final = ("classic", "attack", "flip", "no-mercy")
"""The kernel plays the editions of these presets, and knows them by these names."""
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
    "seven_zero",
    "jump_in",
    "draw_until_playable",
    "force_play",
    "partners",
    "launcher_miss",
    "launcher_max",
    "keep_penalties",
)
# These options have no effect in the kernel, where nobody faults.
_IDLE_OPTIONS: Final = ("fault_penalty",)


def is_covered(rules: Rules) -> bool:
    """True for the kernel's decks, if every option that it lacks has its default value."""
    unknown = OPTIONS.keys() - {*PLAYED_OPTIONS, *_IDLE_OPTIONS}
    return _deck(rules) is not None and all(
        getattr(rules, name) == OPTIONS[name].default for name in unknown
    )


def kernel_rules(rules: Rules, players: int) -> Any:
    """The kernel's form of these rules, or None if they must go through the plain engine."""
    kernel = load_kernel()
    return kernel and _convert(kernel, rules, players)


def _deck(rules: Rules) -> str | None:
    return next((name for name in DECKS if PRESETS[name].edition is rules.edition), None)


@lru_cache(maxsize=32)
def _convert(kernel: Any, rules: Rules, players: int) -> Any:
    rules.check_players(players)
    options = {name: getattr(rules, name) for name in PLAYED_OPTIONS}
    return kernel.Rules(_deck(rules), players, options) if is_covered(rules) else None
