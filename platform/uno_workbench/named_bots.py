"""Finds the bots that are named on a command line."""

from dataclasses import dataclass
from pathlib import Path

from sandbox.bundle import Bundle
from sandbox.intake import UnreadableError, house_bundle, read_path
from sandbox.limits import Limits

HOUSE_PREFIX = "house:"


@dataclass(frozen=True)
class NamedBot:
    """A bot's files, with what was typed for it and the short name to show."""

    argument: str
    name: str
    bundle: Bundle


def read_named_bot(argument: str, limits: Limits) -> NamedBot:
    """Read the bot that a path or `house:NAME` names, or raise `IntakeError`."""
    if argument.lower().startswith(HOUSE_PREFIX):
        name = argument.lower().removeprefix(HOUSE_PREFIX)
        return NamedBot(argument, name, house_bundle(name))
    if not argument:  # An unset shell variable, which `Path` would read as this whole folder.
        raise UnreadableError("A bot's path is empty. Give a .py file, a zip or a folder.")
    path = Path(argument)
    bundle = read_path(path, limits)
    return NamedBot(argument, _name_for(path), bundle)


def _name_for(path: Path) -> str:
    """The folder's name, or the file's without its endings."""
    if path.is_dir():
        return path.resolve().name or "bot"
    return Path(path.stem).stem if path.name.lower().endswith(".py.txt") else path.stem
