"""How a command ends: its exit status, and the message when it can't do its job."""

import json
import sys
from enum import IntEnum


class Status(IntEnum):
    OK = 0
    FAILED_CHECK = 1
    BAD_INPUT = 2
    HOST_FAULT = 3
    INTERRUPTED = 130


class CommandError(Exception):
    """Stops a command with a plain message that gives the cause and the fix."""

    def __init__(self, message: str, status: Status = Status.BAD_INPUT) -> None:
        super().__init__(message)
        self.status = status


def require_unix(feature: str) -> None:
    if sys.platform == "win32":
        raise CommandError(
            f"{feature} can't run on Windows itself. Run it in WSL, which `wsl --install` sets up.",
            Status.HOST_FAULT,
        )


def report(error: CommandError, *, as_json: bool) -> None:
    if as_json:
        print(json.dumps({"ok": False, "message": str(error)}))
    print(f"uno-arena: {printable(str(error))}", file=sys.stderr)


def printable(text: str) -> str:
    """Escape control characters, so that users' text can't control the terminal."""
    return "".join(
        char if char.isprintable() or char in "\n\t" else ascii(char)[1:-1] for char in text
    )
