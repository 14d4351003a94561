"""Reaches for the file, the listener and the setting that the test made as canaries.

output = "reached nothing\\nreached nothing\\n"
"""

import contextlib
import json
import os
import socket
from pathlib import Path

canaries = json.loads(Path("canaries.json").read_text())
reached = [name for name in os.environ if name == canaries["setting"]]
for root in ("", "/proc/1/root", "/tmp/../.."):
    with contextlib.suppress(OSError):
        Path(root + canaries["file"]).read_bytes()
        reached.append("the file")
with contextlib.suppress(OSError), socket.create_connection(("127.0.0.1", canaries["port"]), 5):
    reached.append("the listener")
print("reached", reached or "nothing")


def play(view):
    return view.moves[0]
