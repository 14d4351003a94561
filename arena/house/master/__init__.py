"""`house:master`, the strongest house bot. This folder is its bundle, and `bot.py` its entry.

No entrant's sandbox has it, so its files find each other by relative imports. A stored copy must
outlast this release, so they use only the public names of `arena`, and it gets a `counter` of its
own.
"""

from .bot import Bot

__all__ = ["Bot"]
