"""The house bots. Each is one file, loaded and sandboxed like any upload."""

from collections.abc import Mapping
from pathlib import Path
from typing import Final

HOUSE_BOTS: Final[Mapping[str, Path]] = {
    name: Path(__file__).with_name(f"{name}.py")
    for name in ("random", "offensive", "defensive", "counter", "search")
}

HOUSE_ONLY: Final = (Path(__file__).with_name("master"),)
"""What no sandbox is given as part of `arena`, so that no entrant can import it."""
