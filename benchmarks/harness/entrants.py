"""Bots for a benchmark to upload. All are within the default limits."""

from arena.house import HOUSE_BOTS

QUICK = HOUSE_BOTS["offensive"].read_bytes()

WHOLE_CLOCK = b"""import time

def play(view):
    until = time.process_time() + max(view.time_left - 1, 0) / 100
    while time.process_time() < until:
        pass
    return view.moves[0]
"""


def sleeper(milliseconds: float) -> bytes:
    return f"""import time

def play(view):
    time.sleep({milliseconds / 1000})
    return view.moves[0]
""".encode()


def thinker(milliseconds: float) -> bytes:
    return f"""import time

def play(view):
    until = time.process_time() + {milliseconds / 1000}
    while time.process_time() < until:
        pass
    return view.moves[0]
""".encode()
