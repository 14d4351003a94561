"""Views as arrays, moves as numbers and games in batches, for bots that learn.

These names need only numpy, so a policy runs in the sandbox just as it was trained. The
PettingZoo environment is in `arena.training.environment`, and needs the `training` extra.
"""

from arena.training.batch import BatchEnv
from arena.training.encoding import (
    action_for,
    action_mask,
    action_names,
    card_kinds,
    encode,
    move_for,
    observation_parts,
    observation_size,
)
from arena.training.models import PolicyBot, ValueBot
from arena.training.positions import afterstates

__all__ = [
    "BatchEnv",
    "PolicyBot",
    "ValueBot",
    "action_for",
    "action_mask",
    "action_names",
    "afterstates",
    "card_kinds",
    "encode",
    "move_for",
    "observation_parts",
    "observation_size",
]
