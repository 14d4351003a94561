"""Takes too much memory for an instant, as it loads.

failure = "memory"
cause = "more than its 64 MiB"
limits = {memory_mib = 64}
"""

print(len(b"x" * (100 * 2**20)))


def play(view):
    return view.moves[0]
