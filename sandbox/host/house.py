"""Plays a house bot inside the referee's process. It is our own code, so it needs no sandbox.

It is asked through the same batches as any bot, and so learns no more than they do.
"""

from collections import deque
from dataclasses import replace
from functools import cache
from importlib import import_module
from time import monotonic, thread_time

from arena.bot.player import BotFactory, Player, find_bot
from arena.house import HOUSE_BOTS
from sandbox.bundle import Bundle
from sandbox.host.control import BotTime
from sandbox.host.output import OutputBuffer
from sandbox.host.report import BotReport
from sandbox.host.watchdog import Watchdog
from sandbox.intake import house_bundle
from sandbox.limits import Limits


def installed_house_bot(bundle: Bundle) -> BotFactory | None:
    """The installed code of a house bot, or None for any other bundle.

    The bundle's own bytes are never run here, so a house bot of an earlier release gets None.
    """
    module = _modules_by_digest().get(bundle.digest) if bundle.house else None
    return find_bot(import_module(module)) if module else None


def limits_for(bundle: Bundle, limits: Limits) -> Limits:
    """The limits of a bundle's sandbox, in a league that has these.

    A house bot of an earlier release had the kernel and no limit while it was the installed one.
    So it gets at least the defaults, except that `search` keeps the clock that it paces itself by.
    """
    if not bundle.house:
        return limits
    names = ["silence_seconds", "waiting_factor", "memory_mib"]
    if bundle.entry != HOUSE_BOTS["search"].name:
        names += ["cpu_seconds", "cpu_ms_per_decision"]
    raised = {name: max(getattr(limits, name), getattr(Limits(), name)) for name in names}
    return replace(limits, kernel=True, **raised)


@cache
def _modules_by_digest() -> dict[str, str]:
    modules = {}
    for name, path in HOUSE_BOTS.items():
        modules[house_bundle(name).digest] = f"arena.house.{name}{'.bot' if path.is_dir() else ''}"
    return modules


class HouseConnection:
    """The referee's connection to a house bot for one leg. It is timed, but held to no limit."""

    def __init__(
        self,
        bot: BotFactory,
        briefing: bytes,
        limits: Limits,
        watchdog: Watchdog,
        output: OutputBuffer,
    ) -> None:
        self._player = Player(bot, briefing, time_left=self._time_left, on_trouble=self._note)
        self._limits = limits
        self._watchdog = watchdog
        self._output = output
        self._batches: deque[bytes] = deque()
        self._answered = 0
        self._cpu_seconds = self._began = 0.0

    @property
    def time(self) -> BotTime:
        return BotTime(self._cpu_seconds, 0.0, self._answered)

    def await_loading(self) -> None:
        """Returns at once: the bot was imported before the leg."""

    def ask(self, batch: bytes, decisions: int) -> None:
        # Left until it is needed, so that the sandboxes are asked first and think meanwhile.
        self._batches.append(batch)

    def answers(self) -> bytes:
        answers = b""
        self._began = thread_time()
        for part in self._player.answer(self._batches.popleft()):
            answers += part
            self._answered += len(part)
            self._cpu_seconds += thread_time() - self._began
            self._watchdog.check_if_due(monotonic())
            self._began = thread_time()
        return answers

    def finish(self) -> BotReport:
        return self.report()

    def report(self) -> BotReport:
        notes = tuple(self._output.notes())
        return BotReport(None, "", self._cpu_seconds, self._answered, notes, self.time)

    def _time_left(self, decisions: int) -> float:
        spent = self._cpu_seconds + thread_time() - self._began
        return self._limits.cpu_granted(decisions) - spent

    def _note(self, kind: str, text: str) -> None:
        self._output.add_note(kind, self._player.place, text)
