"""Never stops thinking.

failure = "timeout"
cause = "used up its"
limits = {cpu_seconds = 0.3, waiting_factor = 20}
"""


def play(view):
    while True:
        pass
