"""Reads the rules that `--rules` and `--set` name."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Final

from arena.rules import Rules, RulesError
from arena.rules.reading import PRESETS, make_rules, read_settings, read_toml
from sandbox.text import decode_text, strip_code_fence

_MAX_FILE_KIB: Final = 64


def load_rules(source: str | None, assignments: Sequence[str] = ()) -> Rules:
    """Make the rules from a preset's name or a TOML file's path, with any KEY=VALUE on top."""
    return change_rules({} if source is None else _read_source(source), assignments)


def change_rules(base: Mapping[str, Any], assignments: Sequence[str]) -> Rules:
    """Make the rules from these settings, with any KEY=VALUE on top."""
    settings = dict(base)
    for assignment in assignments:
        key, equals, value = assignment.partition("=")
        if not equals:
            raise RulesError(f"{assignment!r:.60} should be KEY=VALUE, as in stacking=true.")
        settings |= read_settings([(key, value)])
    return make_rules(settings)


def _read_source(source: str) -> dict[str, Any]:
    name = source.strip().lower()
    if name in PRESETS or (re.fullmatch(r"[\w\s-]{0,40}", name) and not Path(source).is_file()):
        return read_settings([("preset", source)])
    try:
        return read_toml(_read_file(Path(source)))
    except RulesError as error:
        raise RulesError(f"{source}: {error}", error.option) from None


def _read_file(path: Path) -> str:
    try:
        with path.open("rb") as file:
            data = file.read(_MAX_FILE_KIB * 1024 + 1)
    except (OSError, ValueError) as error:
        why = getattr(error, "strerror", error)
        raise RulesError(f"The rules file can't be read: {why}.") from None
    if len(data) > _MAX_FILE_KIB * 1024:
        raise RulesError(f"A rules file can be at most {_MAX_FILE_KIB} KiB.")
    text = strip_code_fence(decode_text(data)).rstrip("\x1a")
    if not text.strip():  # It was probably never saved, and would silently give the classic rules.
        raise RulesError("The rules file is empty. Write lines like stacking = true.")
    return text
