"""Says goodnight, which its owner must still see, and sleeps.

failure = "timeout"
cause = "without finishing a decision"
limits = {silence_seconds = 0.5}
output = "goodnight"
"""

import time


def play(view):
    print("goodnight", end="")
    time.sleep(3600)
