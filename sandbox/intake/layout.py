"""Finds the bot among its files, however they were named and wrapped."""

import posixpath
import re
from collections.abc import Collection
from pathlib import PurePosixPath

from sandbox.bundle import Bundle, is_plain_path
from sandbox.intake import notebooks, paths
from sandbox.intake.errors import IntakeError, safe_name, safe_names
from sandbox.intake.paths import ENTRY, Found
from sandbox.intake.sizes import SizeBudget, too_many_files
from sandbox.intake.source import clean_source
from sandbox.limits import Limits

# Notepad adds ".txt" to what it saves, and Windows hides that it did.
_SOURCE_SUFFIX = re.compile(r"\.py(\.txt)?\Z", re.IGNORECASE)
_PAPERWORK = re.compile(
    r"(readme|licen[cs]e|changelog|requirements).*|setup\.(py|cfg)|pyproject\.toml|docs?|tests?",
    re.IGNORECASE,
)
# Anything that could give a source a bot, in any encoding and at any depth.
_MAY_HOLD_A_BOT = re.compile(rb"(?m)def\s++play\b|\bBot\b|\bplay *+[=,]|^\W{0,8}+from\b.*\bplay\b")
_CODE_SEARCHED = 2**19  # Bytes of a bot's sources, in which names are looked for.


def single_file_name(filename: str) -> str:
    """Choose the name under which a lone source is kept: its author's, if that will do."""
    name = _source_name(filename.replace("\\", "/").rpartition("/")[2].strip())
    usable = (
        (name.endswith(".py") or notebooks.is_notebook(name))
        and is_plain_path(name)
        and not paths.is_clutter(name)
        and len(name.encode()) <= paths.LONGEST_PATH
    )
    return name if usable else ENTRY


def make_bundle(found: Found, limits: Limits, folder_name: str = "") -> Bundle:
    """Bundle a bot with all that it may need, and each of its sources as clean UTF-8.

    `folder_name` is that of the folder that was read. The bot may import itself by it.
    """
    files: Found = {}
    for name, content in found.items():
        # A "bot.py.txt" beside a real "bot.py" is only a text file.
        tidy = _source_name(name)
        files[name if tidy in found or tidy in files else tidy] = content
    _refuse_files_that_are_also_folders(files)
    entry = _unpack_entry(files, _find_entry(files), limits)

    budget = SizeBudget(limits)  # Counted again: a source can grow when it becomes UTF-8.
    home = _folder_of(entry)
    kept: dict[str, bytes] = {}

    def keep(path: str) -> None:
        content, name = files[path], path.removeprefix(home)
        if content is None:
            raise paths.not_a_file(name)
        kept[path] = clean_source(content, name) if name.endswith(".py") else content
        budget.spend(name, len(kept[path]))

    extras = {path: word for path in files if (word := _extra_name(path, files[path], home))}
    for path in files:
        if path not in extras:
            keep(path)
    if not kept[entry].strip():
        raise IntakeError(
            f"{safe_name(entry.removeprefix(home))} is empty. "
            "Save a play(view) function in it, and try again."
        )
    code = b"\n".join(kept[path] for path in sorted(kept) if path.endswith(".py"))[:_CODE_SEARCHED]
    for path, word in extras.items():
        if word.encode() in code:
            keep(path)

    outer = f"{folder_name}/" if folder_name.isidentifier() else ""
    start = len(_wrappers([outer + path for path in kept], outer + home, code))
    return Bundle({(outer + path)[start:]: kept[path] for path in kept}, (outer + entry)[start:])


def _unpack_entry(files: Found, entry: str, limits: Limits) -> str:
    """Put the files that a notebook or its export holds in its place. Return the new entry."""
    home, content = _folder_of(entry), files.pop(entry)
    name = entry.removeprefix(home)
    if content is None:
        raise paths.not_a_file(name)
    unpacked = notebooks.unpack(clean_source(content, name).decode(), name)
    if len(unpacked) > limits.files:
        raise too_many_files(limits)
    for path, text in unpacked.items():
        paths.check_name(home + path)
        files[home + path] = text.encode(errors="replace")
    _refuse_files_that_are_also_folders(files)
    return home + ENTRY if ENTRY in unpacked else entry


def _folder_of(path: str) -> str:
    """The path up to and with its last slash."""
    return path[: path.rfind("/") + 1]


def _shared_folder(names: list[str]) -> str:
    """The deepest folder that holds them all, with its slash."""
    shared = posixpath.commonpath([_folder_of(name) for name in names])
    return shared and f"{shared}/"


def _extra_name(path: str, content: bytes | None, home: str) -> str | None:
    """For what lies outside the entry's folder and is seldom needed, the name that code would use.

    That is a project's paperwork and tests, and any link.
    """
    if path.startswith(home):
        return None
    parts = path.removeprefix(_shared_folder([path, home])).split("/")
    if _PAPERWORK.fullmatch(parts[0]):
        return parts[0]
    return parts[-1] if content is None else None


def _wrappers(names: list[str], home: str, code: bytes) -> str:
    """The folders around all the files, down to the first whose name the bot may need."""
    wrappers = ""
    for folder in _shared_folder(names).split("/")[:-1]:
        name = re.escape(folder).encode()
        inner = f"{wrappers}{folder}/"
        is_named = re.search(rb"(from|import) %b\b|['\"](\./)?%b/" % (name, name), code)
        is_outer_package = inner != home and f"{inner}__init__.py" in names
        if is_named or is_outer_package:
            break
        wrappers = inner
    return wrappers


def _source_name(name: str) -> str:
    return _SOURCE_SUFFIX.sub(".py", name)


def _refuse_files_that_are_also_folders(names: Collection[str]) -> None:
    for name in names:
        for folder in map(str, PurePosixPath(name).parents):
            if folder in names:
                raise paths.stored_twice(folder)


def _find_entry(files: Found) -> str:
    """Find the bot's main file: `bot.py`, or else the only source that is above all the rest.

    A notebook is chosen in the same way, but only if no source could hold the bot.
    """
    sources, usual = [name for name in files if name.endswith(".py")], ENTRY
    books = list(filter(notebooks.is_notebook, files))
    if books and not any(_may_hold_a_bot(name, files[name]) for name in sources):
        sources, usual = books, "bot.ipynb"
    if not sources:
        raise _no_source(files)
    named = [name for name in sources if name.rpartition("/")[2].lower() == usual]
    candidates = named or sources
    depth = min(name.count("/") for name in candidates)
    top, *rivals = (name for name in candidates if name.count("/") == depth)
    folder = _folder_of(top)
    if not rivals and all(name.startswith(folder) for name in candidates):
        return top
    cure = "Keep only one of them." if named else f"Name the one with play(view) in it {usual}."
    raise IntakeError(f"Several files could be the bot: {safe_names(candidates)}. {cure}")


def _may_hold_a_bot(name: str, content: bytes | None) -> bool:
    code = (content or b"").replace(b"\0", b"")
    return name.rpartition("/")[2].lower() == ENTRY or bool(_MAY_HOLD_A_BOT.search(code))


def _no_source(names: Collection[str]) -> IntakeError:
    held = f"only {safe_names(names)}" if names else "nor any other"
    return IntakeError(
        f"There is no .py file, {held}. Put {ENTRY} in the bot's folder or zip, and try again."
    )
