"""The installed packages that bots may import besides numpy: their names and their versions."""

import os
import re
from collections.abc import Iterable
from functools import cache

SETTING = "UNO_ARENA_BOT_PACKAGES"
USUAL = ("onnxruntime",)
"""What a site offers unless it is told otherwise, and what a new league starts with."""
MOST_PACKAGES = 20

_NAME = re.compile(r"[a-z0-9]([a-z0-9-]{0,62}[a-z0-9])?")


def tidy_names(names: Iterable[object]) -> tuple[str, ...]:
    """Sorts names, spelt as pip compares them. Raises ValueError for what is no name."""
    tidy = set()
    for name in names:
        spelling = re.sub(r"[-_.]+", "-", name).lower() if isinstance(name, str) else ""
        if not _NAME.fullmatch(spelling):
            raise ValueError(f"{name!r:.70} is not a package's name, such as scikit-learn.")
        tidy.add(spelling)
        if len(tidy) > MOST_PACKAGES:
            raise ValueError(f"There can be at most {MOST_PACKAGES} packages.")
    return tuple(sorted(tidy - {"numpy"}))  # Every bot has it.


def read_setting(text: str) -> tuple[str, ...]:
    names = tidy_names(text.replace(",", " ").split())
    return () if names == ("none",) else names


def offered_here() -> tuple[str, ...]:
    """The names in this machine's setting, installed or not."""
    return read_setting(text) if (text := os.environ.get(SETTING)) else USUAL


@cache
def version_of(name: str) -> str | None:
    """The version that is installed on this machine, if any is."""
    from importlib import metadata  # It is slow to import, and many commands never need it.

    try:
        return metadata.version(name)
    except metadata.PackageNotFoundError:
        return None


def installed(names: Iterable[str]) -> tuple[str, ...]:
    return tuple(filter(version_of, names))
