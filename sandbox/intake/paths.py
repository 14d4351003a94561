"""Checks the names of a bot's files, and picks out the clutter that tools leave beside them."""

import re
import unicodedata
from collections.abc import Collection

from sandbox.bundle import is_plain_path
from sandbox.intake.errors import IntakeError, safe_name

#: The uploaded files, by relative path. A link or a device is never read, and has None.
Found = dict[str, bytes | None]

ENTRY = "bot.py"
LONGEST_PATH = 255  # In bytes: the most that every file system takes as one name.

_CLUTTER = frozenset({"__macosx", "__pycache__", "desktop.ini", "thumbs.db", "icon\r"})
# What shows that a folder is a virtual environment, and all else that one keeps at its top.
_ENVIRONMENT_MARKS = frozenset({"pyvenv.cfg", "conda-meta"})
_ENVIRONMENT_PARTS = _ENVIRONMENT_MARKS | {"bin", "include", "lib", "lib64", "scripts", "share"}
_ABSOLUTE = re.compile(r"/|[A-Za-z]:/")


def relative_path(name: str) -> str:
    """Give a path forward slashes and composed accents. One that leads out is refused."""
    path = name.replace("\\", "/")
    parts = [part for part in path.split("/") if part not in ("", ".")]
    if ".." in parts or (parts and _ABSOLUTE.match(path)):
        raise IntakeError(
            f'The path "{safe_name(name)}" leads out of the bot\'s folder. '
            "Put every file inside one folder, and zip that folder."
        )
    path = "/".join(parts)
    # Normalising takes quadratic time at worst, and a path this long is refused anyway.
    return unicodedata.normalize("NFC", path) if len(path) <= 2 * LONGEST_PATH else path


def is_clutter(path: str) -> bool:
    """Whether the path is hidden, as `.git` and `.env` are, or was left by a system or Python."""
    return any(part.startswith(".") or part in _CLUTTER for part in path.lower().split("/"))


def environment_parts(names: Collection[str]) -> Collection[str]:
    """Which of a folder's names belong to a virtual environment, which may share it with a bot."""
    if not _ENVIRONMENT_MARKS.intersection(names):
        return ()
    if not any(name.endswith(".py") for name in names):
        return names
    return {name for name in names if name.lower() in _ENVIRONMENT_PARTS}


def check_name(path: str) -> None:
    if not is_plain_path(path):
        raise IntakeError(
            f'The name "{safe_name(path)}" has characters that aren\'t text. Rename it.'
        )
    if len(path.encode()) > LONGEST_PATH:
        raise IntakeError(
            f'The path "{safe_name(path)}" is longer than {LONGEST_PATH} bytes. Shorten it.'
        )


def not_a_file(path: str) -> IntakeError:
    return IntakeError(
        f'"{safe_name(path)}" is a link or a device, which could lead out of the bot\'s folder. '
        "Put a copy of the real file in its place."
    )


def stored_twice(path: str) -> IntakeError:
    return IntakeError(f'The bot holds "{safe_name(path)}" twice. Remove or rename one of them.')
