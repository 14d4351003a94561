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
from random import Random
from types import ModuleType

from arena.bot.player import BotFactory, find_bot
from sandbox.bundle import Bundle
from sandbox.intake import house_bundle
from uno_arena.flags.detection.public import once_given

_GROUPS = (9, 30, 20)
_WORDS = ("a", "b", "a * b", "len(a)", "a[b]", "-b", "max(a, b)", "a.x")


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
        # The installed `master` has no `counter` of its own, as its bundle does.
        source = self.bundle.files[self.bundle.entry]
        exec(source.replace(b"from . import", b"from arena.house import"), vars(module))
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


def with_groups(field: list[Entry], seed: str) -> list[Entry]:
    """Pass three long bots round. Each copy adds a dead line, and one group hides its code."""
    copied = {entry.copy_of for entry in field}
    honest = [e for e in field if not (e.given or e.copy_of or e.throws_to or e.role)]
    honest = [entry for entry in honest if entry.name not in copied]
    longest = sorted(honest, key=lambda entry: -len(entry.bundle.files["bot.py"]))[:10]
    copies = []
    for original, size in zip(Random(seed).sample(longest, 3), _GROUPS, strict=True):
        source = original.bundle.files["bot.py"].decode()
        source = f"exec({source!r})\n" if size == _GROUPS[-1] else source
        for number in range(1, size):
            name = f"{original.name}-{number}"
            dead = f"spare = lambda a, b: {' + '.join(Random(name).choices(_WORDS, k=4))}\n"
            copies.append(Entry(name, _bundle(None, source + dead), name, copy_of=original.name))
    return field + copies


def _bundle(given: str | None, source: str) -> Bundle:
    if given in (None, "starter"):
        # The fields' bots were written on the first release's starter.
        start = once_given()[0] if given else ""
        return Bundle({"bot.py": (start + source).encode()}, "bot.py")
    assert given
    house = house_bundle(given)
    return Bundle(
        {**house.files, house.entry: house.files[house.entry] + source.encode()}, house.entry
    )
