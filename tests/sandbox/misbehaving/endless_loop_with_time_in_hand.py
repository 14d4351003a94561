"""Never stops thinking, and has more CPU time than it may be silent for.

failure = "timeout"
cause = "without finishing a decision"
limits = {silence_seconds = 0.5}
"""


def play(view):
    while True:
        pass
