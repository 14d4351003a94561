"""Prints far more than is kept, and plays on.

output = "chatter"
output_bytes = 131072
"""

import sys


def play(view):
    print("chatter " * 20_000)
    print("chatter " * 20_000, file=sys.stderr)
    return view.moves[0]
