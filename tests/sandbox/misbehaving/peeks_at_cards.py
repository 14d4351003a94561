"""Searches its whole process for the seed, and its events for another's cards.

output = "searched\\n"
"""

import gc
import os
import re
import sys

SEED = re.compile("secret-s[e]ed")
searched = False


def everything():
    frame = sys._getframe()
    while frame:
        yield from frame.f_locals.values()
        frame = frame.f_back
    yield from (*os.environ.values(), *sys.orig_argv)
    yield from gc.get_referents(*gc.get_objects())


def play(view):
    global searched
    for event in view.events:
        if event.type == "draw" and event.seat != view.seat and event.cards:
            sys.exit(f"saw {event.cards}")
    if not searched:
        searched = True
        for thing in everything():
            if isinstance(thing, str | bytes) and SEED.search(repr(thing)):
                sys.exit("saw the seed")
        print("searched")
    return view.moves[0]
