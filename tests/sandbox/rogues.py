"""The names by which benchmarks/leaks.py imports the misbehaving bots."""

from tests.sandbox.misbehaving_bots import MISBEHAVING_BOTS as ROGUES
from tests.sandbox.misbehaving_bots import MisbehavingBot as Rogue

__all__ = ["ROGUES", "Rogue"]
