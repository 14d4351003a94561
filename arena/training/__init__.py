"""Views as arrays and moves as numbers, for bots that learn.

These names need only numpy, so a policy runs in the sandbox just as it was trained. The
PettingZoo environment is in `arena.training.environment`, and needs the `training` extra.
"""

from arena.training.encoding import (
    action_mask,
    action_names,
    encode,
    move_for,
    observation_parts,
    observation_size,
)

__all__ = [
    "action_mask",
    "action_names",
    "encode",
    "move_for",
    "observation_parts",
    "observation_size",
]
