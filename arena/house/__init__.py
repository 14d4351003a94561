"""The house bots. Each is a file or a folder that could be uploaded like any other bot."""

from collections.abc import Mapping
from pathlib import Path
from typing import Final

_HERE: Final = Path(__file__).parent

HOUSE_BOTS: Final[Mapping[str, Path]] = {
    **{
        name: _HERE / f"{name}.py"
        for name in ("random", "offensive", "defensive", "counter", "search")
    },
    "master": _HERE / "master",
}

HOUSE_ONLY: Final = (HOUSE_BOTS["master"],)
"""What no sandbox is given as part of `arena`, so that no entrant can import it."""
