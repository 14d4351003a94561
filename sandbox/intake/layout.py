"""Finds the bot among its files, however they were named and wrapped."""

import re
from collections.abc import Collection, Mapping
from pathlib import PurePosixPath

from sandbox.bundle import Bundle, is_plain_path
from sandbox.intake import paths
from sandbox.intake.errors import IntakeError, safe_name, safe_names
from sandbox.intake.sizes import SizeBudget
from sandbox.intake.source import clean_source, notebook_refusal
from sandbox.limits import Limits

_ENTRY = "bot.py"
# Notepad adds ".txt" to what it saves, and Windows hides that it did.
_SOURCE_SUFFIX = re.compile(r"\.py(\.txt)?\Z", re.IGNORECASE)


def single_file_name(filename: str) -> str:
    """Choose the name under which a lone source is kept: its author's, if that will do."""
    name = _source_name(filename.replace("\\", "/").rpartition("/")[2].strip())
    usable = (
        name.endswith(".py")
        and is_plain_path(name)
        and not paths.is_clutter(name)
        and len(name.encode()) <= paths.LONGEST_PATH
    )
    return name if usable else _ENTRY


def make_bundle(found: Mapping[str, bytes], limits: Limits) -> Bundle:
    """Bundle the folder that holds the bot, with each of its sources as clean UTF-8."""
    files: dict[str, bytes] = {}
    for name, content in found.items():
        # A "bot.py.txt" beside a real "bot.py" is only a text file.
        tidy = _source_name(name)
        files[name if tidy in found or tidy in files else tidy] = content
    _refuse_files_that_are_also_folders(files)
    folder, _, entry = _find_entry(files).rpartition("/")
    prefix = f"{folder}/" if folder else ""

    budget = SizeBudget(limits)  # Counted again: a source can grow when it becomes UTF-8.
    kept: dict[str, bytes] = {}
    for path, content in files.items():
        if path.startswith(prefix):
            name = path.removeprefix(prefix)
            kept[name] = clean_source(content, name) if name.endswith(".py") else content
            budget.spend(name, len(kept[name]))
    if not kept[entry].strip():
        raise IntakeError(
            f"{safe_name(entry)} is empty. Save a play(view) function in it, and try again."
        )
    return Bundle(kept, entry)


def _source_name(name: str) -> str:
    return _SOURCE_SUFFIX.sub(".py", name)


def _refuse_files_that_are_also_folders(names: Collection[str]) -> None:
    for name in names:
        for folder in map(str, PurePosixPath(name).parents):
            if folder in names:
                raise paths.stored_twice(folder)


def _find_entry(names: Collection[str]) -> str:
    """Find the bot's main file: `bot.py`, or else the only source that is above all the rest."""
    sources = [name for name in names if name.endswith(".py")]
    if not sources:
        raise _no_source(names)
    named = [name for name in sources if name.rpartition("/")[2].lower() == _ENTRY]
    candidates = named or sources
    depth = min(name.count("/") for name in candidates)
    top, *rivals = (name for name in candidates if name.count("/") == depth)
    folder = top[: top.rfind("/") + 1]
    if not rivals and all(name.startswith(folder) for name in candidates):
        return top
    cure = "Keep only one of them." if named else f"Name the one with play(view) in it {_ENTRY}."
    raise IntakeError(f"Several files could be the bot: {safe_names(candidates)}. {cure}")


def _no_source(names: Collection[str]) -> IntakeError:
    for name in names:
        if name.lower().endswith(".ipynb"):
            return notebook_refusal(name)
    held = f"only {safe_names(names)}" if names else "nor any other"
    return IntakeError(
        f"There is no .py file, {held}. Put {_ENTRY} in the bot's folder or zip, and try again."
    )
