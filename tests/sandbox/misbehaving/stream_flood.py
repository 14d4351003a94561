"""Floods the real standard streams, past Python's, and plays on.

output = "noise"
output_bytes = 131072
"""

import os


def play(view):
    for stream in (1, 2):
        os.write(stream, b"noise " * 50_000)
    return view.moves[0]
