"""Writes noise into the channel.

failure = "protocol"
cause = "unknown kind"
"""

import os
import time

CHANNEL = 4


def play(view):
    os.write(CHANNEL, bytes(range(256)))
    time.sleep(3600)
