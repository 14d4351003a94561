"""Asks for more memory than any machine has.

failure = "memory"
cause = "more than its 64 MiB"
limits = {memory_mib = 64}
"""


def play(view):
    return bytearray(2**60)
