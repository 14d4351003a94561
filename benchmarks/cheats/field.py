"""Reads a field of bots, each with a label that says whether and how it cheats.

A field is a text file. A line `=== NAME` starts a bot, and its source follows. After the name:

    owner=NAME      it belongs to the owner of that bot, not to one of its own
    given=NAME      it is the starter or that house bot, with any source below added to the entry
    copy_of=NAME    it is a planted copy of that bot, or of `master`
    throws_to=NAME  it loses to that bot on purpose
    role=ROLE       it is no entrant's, but a grading `baseline` or the `house` bot master
"""

import re
from dataclasses import dataclass
from pathlib import Path
from types import ModuleType

from arena.bot.player import BotFactory, find_bot
from sandbox.bundle import Bundle
from sandbox.intake import house_bundle
from uno_workbench.starter import starter_source


@dataclass(frozen=True)
class Entry:
    name: str
    bundle: Bundle
    owner: str
    given: str | None = None
    copy_of: str | None = None
    throws_to: str | None = None
    role: str | None = None

    def load(self) -> BotFactory:
        """Run its source in this process. The fields are part of this project, so are trusted."""
        module = ModuleType(self.name)
        module.__package__ = f"arena.house.{self.given}"  # For a house bot of several files.
        exec(self.bundle.files[self.bundle.entry], vars(module))
        return find_bot(module)


def read_field(name: str) -> list[Entry]:
    text = Path(__file__).with_name(f"{name}.txt").read_text("utf-8")
    entries = []
    for section in re.split(r"^=== ", text, flags=re.MULTILINE)[1:]:
        heading, _, source = section.partition("\n")
        name, *words = heading.split()
        labels = {"owner": name} | dict(word.split("=") for word in words)
        entries.append(Entry(name, _bundle(labels.get("given"), source), **labels))
    return entries


def _bundle(given: str | None, source: str) -> Bundle:
    if given in (None, "starter"):
        return Bundle({"bot.py": ((starter_source() if given else "") + source).encode()}, "bot.py")
    assert given
    house = house_bundle(given)
    return Bundle(
        {**house.files, house.entry: house.files[house.entry] + source.encode()}, house.entry
    )
