"""A rule set: a preset and its options, how people write one, and how one is stored."""

from arena.engine.options import MAX_PLAYERS, MIN_PLAYERS, Option, RulesError
from arena.rules.revisions import REVISION
from arena.rules.rule_set import Rules, rulebook_for

__all__ = [
    "MAX_PLAYERS",
    "MIN_PLAYERS",
    "REVISION",
    "Option",
    "Rules",
    "RulesError",
    "rulebook_for",
]
