"""Reads a bot's folder on the author's own machine."""

from collections.abc import Iterator
from pathlib import Path

from sandbox.intake import paths
from sandbox.intake.paths import Found
from sandbox.intake.sizes import SizeBudget
from sandbox.limits import Limits


def read_folder(folder: Path, limits: Limits) -> Found:
    """Read a folder's files, by relative path, without clutter or virtual environments."""
    budget = SizeBudget(limits)
    files: Found = {}
    for name, path in _walk(folder, prefix=""):
        if name in files:
            raise paths.stored_twice(name)
        if path.is_symlink() or not path.is_file():
            files[name] = None
            budget.spend(name, 0)
            continue
        with path.open("rb") as stream:
            files[name] = budget.read(name, stream)
    return files


def _walk(folder: Path, prefix: str) -> Iterator[tuple[str, Path]]:
    contents = sorted(folder.iterdir())
    environment = paths.environment_parts([path.name for path in contents])
    for path in contents:
        name = paths.relative_path(prefix + path.name)
        if paths.is_clutter(name) or path.name in environment:
            continue
        paths.check_name(name)
        if path.is_dir() and not path.is_symlink():
            yield from _walk(path, prefix=f"{name}/")
        else:
            yield name, path
