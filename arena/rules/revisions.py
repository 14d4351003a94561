"""How the rules change without changing any game that has been played.

A revision is a released set of presets and options. The rules change only by gaining one of those,
and an option says which revision added it and which of its values plays as before. So the engine
never asks for a revision, and plays them all: stored rules that lack an option get that value.
"""

from collections.abc import Mapping
from typing import Any, Final

from arena.editions import PRESETS
from arena.engine.options import OPTIONS, Option
from arena.rules.reading import make_rules, read_settings
from arena.rules.rule_set import Rules

REVISION: Final = max(
    *(option.since for option in OPTIONS.values()), *(preset.since for preset in PRESETS.values())
)
"""The latest revision. This release plays it, and every earlier one."""

_ADDED: Final = [option for option in OPTIONS.values() if option.since > 1]


def revision_of(rules: Rules) -> int:
    """The first revision that can play these rules."""
    needed = [option.since for option in _ADDED if getattr(rules, option.name) != option.before]
    return max([PRESETS[rules.preset].since, *needed])


def write_rules(rules: Rules) -> dict[str, Any]:
    """Writes only the options of the rules' own revision, so that old logs never change."""
    revision = revision_of(rules)
    later = {option.name for option in _ADDED if option.since > revision}
    return {name: value for name, value in rules.as_dict().items() if name not in later}


def read_rules(stored: Mapping[str, object]) -> Rules:
    """Reads stored rules. A missing option gets the value that plays as before it was added."""
    earlier = {option.name: option.before for option in _ADDED}
    return make_rules(earlier | read_settings(stored.items()))


def corrections_since(stored: Mapping[str, object]) -> list[Option]:
    """The options added since these rules were stored whose defaults change the game."""
    return [each for each in _ADDED if each.name not in stored and each.default != each.before]
