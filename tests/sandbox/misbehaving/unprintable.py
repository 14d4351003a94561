"""Prints what a database or a terminal would choke on.

output = "\\uFFFD\\\\ud800\\u001B[2J\\uFFFD"
"""

import sys

print("\0\ud800\x1b[2J", end="")
sys.stdout.buffer.write(b"\xff")


def play(view):
    return view.moves[0]
