"""The code that every author is given: the starter, the lessons, house bots and examples."""

import re
from contextlib import nullcontext
from functools import cache
from pathlib import Path
from types import ModuleType

from arena.bot.player import find_bot
from arena.house import HOUSE_BOTS
from sandbox.bundle import Bundle
from sandbox.intake import house_bundle
from uno_arena.flags.detection.behaviour import read_choices
from uno_arena.flags.detection.index import Keys
from uno_arena.flags.detection.source import fingerprints
from uno_arena.flags.detection.sparring import Deals, TrustedBot, spar
from uno_workbench.lessons import LESSONS, source_after
from uno_workbench.starter import example_files

_PACKAGE = Path(__file__).parents[2]
_EXAMPLE = re.compile(r"^```python\n(.*?)^```", re.DOTALL | re.MULTILINE)


@cache
def public_fingerprints() -> Keys:
    sources = [*map(source_after, LESSONS), *once_given()]
    for page in _folder("web/docs").rglob("*.md"):
        sources += _EXAMPLE.findall(page.read_text("utf-8"))
    sources += [path.read_text("utf-8") for path in example_files().values()]
    examples = [Bundle({"bot.py": source.encode()}, "bot.py") for source in sources]
    return fingerprints(*examples, *map(house_bundle, HOUSE_BOTS))


def public_choices(deals: Deals) -> Keys:
    """The unusual choices of the lessons' finished bot. Everyone who follows them makes these."""
    module = ModuleType("lessons")
    exec(source_after(LESSONS[-1]), vars(module))  # It is this project's own code.
    bot = find_bot(module)
    games = spar(deals, lambda briefing: nullcontext(TrustedBot(bot, briefing)), "lessons")
    return read_choices(games)[0].keys("unusual")


def once_given() -> list[str]:
    """The code that an earlier release gave to authors, with its starter first."""
    return _EXAMPLE.findall(Path(__file__).with_name("once_given.md").read_text("utf-8"))


def _folder(in_wheel: str) -> Path:
    """A folder that the wheel has inside the package, and a checkout at its root."""
    path = _PACKAGE / in_wheel
    return path if path.is_dir() else _PACKAGE.parents[1] / path.name
