"""Real bots whose order is known without playing them."""

from arena.house import HOUSE_BOTS
from sandbox.bundle import Bundle

_SOURCE = """
import careful
import careless

def play(view):
    return (careless if view.rng.random() < {lapses!r} else careful).play(view)
"""


def lapsing_bot(lapses: float) -> Bundle:
    """`offensive`, except that it leaves this share of its decisions to `random`."""
    files = {
        "bot.py": _SOURCE.format(lapses=lapses).encode(),
        "careful.py": HOUSE_BOTS["offensive"].read_bytes(),
        "careless.py": HOUSE_BOTS["random"].read_bytes(),
    }
    return Bundle(files, "bot.py")
