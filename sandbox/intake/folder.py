"""Reads a bot's folder on the author's own machine."""

from collections.abc import Iterator
from pathlib import Path

from sandbox.intake import paths
from sandbox.intake.sizes import SizeBudget
from sandbox.limits import Limits


def read_folder(folder: Path, limits: Limits) -> dict[str, bytes]:
    """Read a folder's files, by relative path, without clutter or virtual environments."""
    budget = SizeBudget(limits)
    files: dict[str, bytes] = {}
    for name, path in _walk(folder, prefix=""):
        if name in files:
            raise paths.stored_twice(name)
        with path.open("rb") as stream:
            files[name] = budget.read(name, stream)
    return files


def _walk(folder: Path, prefix: str) -> Iterator[tuple[str, Path]]:
    for path in sorted(folder.iterdir()):
        name = paths.relative_path(prefix + path.name)
        if paths.is_clutter(name) or (path / "pyvenv.cfg").exists():
            continue
        paths.check_name(name)
        if path.is_symlink() or not (path.is_dir() or path.is_file()):
            raise paths.not_a_file(name)
        if path.is_dir():
            yield from _walk(path, prefix=f"{name}/")
        else:
            yield name, path
