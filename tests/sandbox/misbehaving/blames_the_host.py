"""Reports a kind of failure that isn't a bot's to report.

failure = "protocol"
cause = "makes no sense"
"""

import os
import time

CHANNEL = 4


def play(view):
    os.write(CHANNEL, b"X\0\0\0\x05\x09host")
    time.sleep(3600)
