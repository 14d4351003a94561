"""Plays a match with every bot in a fresh sandbox for every leg."""

import signal
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace

from arena.engine.choices import Failure
from arena.engine.game import GameResult
from arena.records.record import Record
from arena.referee.leg import BotFailed, briefing, play_leg
from arena.referee.match import Match
from sandbox.backends.base import Backend, Room, Sandbox
from sandbox.bundle import Bundle
from sandbox.errors import HostError
from sandbox.host.connection import START_SECONDS, SandboxConnection
from sandbox.host.output import Notebook
from sandbox.host.report import BotReport, Note, Outcome
from sandbox.host.watchdog import Patrol
from sandbox.limits import KIB, Limits

__all__ = ["BotReport", "Note", "Outcome", "ask_bot", "play_match"]

_NONSENSE = "The bot sent the referee an answer that its runner could not have given."


def play_match(
    match: Match,
    bundles: Sequence[Bundle],
    backend: Backend,
    limits: Limits,
    *,
    on_progress: Callable[[int], None] | None = None,
) -> Outcome:
    """Returns an outcome whatever the bots do, or raises `HostError` if the machine fails.

    `bundles` go in the order of `match.bots`. `on_progress` is told the number of games done
    several times a second, and may raise to stop the match. No sandbox outlives the call.
    """
    if len(bundles) != len(match.bots):
        raise ValueError(f"The match has {len(match.bots)} bots, but {len(bundles)} bundles.")
    start = time.perf_counter()
    table = _Table(match, bundles, backend, limits, on_progress or (lambda games: None))
    with _tidy_termination():
        try:
            record = table.play()
        finally:
            table.clear()
    reports = tuple(_sum_up(legs) for legs in table.reports)
    return Outcome(record, reports, time.perf_counter() - start)


def ask_bot(
    bundle: Bundle,
    told: bytes,
    batches: Iterable[bytes],
    backend: Backend,
    limits: Limits,
    *,
    boards: int,
) -> tuple[bytes, BotReport]:
    """Briefs one bot in a sandbox with `told`, then asks it one decision for each batch.

    The answers are fewer than the batches if the bot fails. Raises `HostError` as a match does.
    """
    answers = bytearray()
    with _tidy_termination():
        sandbox = backend.start(Room.for_bot(limits, bundle))
        try:
            notebook = Notebook(leg=0, seat=0, games=boards, room=limits.output_kib * KIB)
            connection = SandboxConnection(sandbox, limits, notebook, Patrol(lambda: None))
            connection.hand_over(bundle, told)
            connection.await_loading()
            with suppress(BotFailed):
                for batch in batches:
                    connection.ask(batch, 1)
                    answers += connection.answers()
            return bytes(answers), connection.finish()
        finally:
            sandbox.remove()


class _Table:
    def __init__(
        self,
        match: Match,
        bundles: Sequence[Bundle],
        backend: Backend,
        limits: Limits,
        on_progress: Callable[[int], None],
    ) -> None:
        self.reports: list[list[BotReport]] = [[] for _ in bundles]
        self._match = match
        self._bundles = bundles
        self._backend = backend
        self._limits = limits
        self._on_progress = on_progress
        self._games: list[GameResult] = []
        self._sandboxes: list[Sandbox] = []
        self._patrol = Patrol(lambda: on_progress(len(self._games)))

    def play(self) -> Record:
        upcoming = self._start_sandboxes(0)
        previous: list[Sandbox] = []
        for leg in range(self._match.legs):
            current = upcoming
            # A bot that could still reach the last leg's sandboxes could learn this leg's cards.
            for sandbox in previous:
                self._await_end(sandbox)
            connections = self._seat_bots(leg, current)
            if leg + 1 < self._match.legs:
                upcoming = self._start_sandboxes(leg + 1)
            self._play_leg(leg, connections)
            previous = current
        self._on_progress(len(self._games))
        return Record(self._match, self._games)

    def clear(self) -> None:
        for sandbox in self._sandboxes:
            sandbox.stop()
        for sandbox in self._sandboxes:
            sandbox.remove()

    def _start_sandboxes(self, leg: int) -> list[Sandbox]:
        seating = self._match.seating(leg)
        for bot in seating:
            room = Room.for_bot(self._limits, self._bundles[bot])
            self._sandboxes.append(self._backend.start(room))
        return self._sandboxes[-len(seating) :]

    def _await_end(self, sandbox: Sandbox) -> None:
        if not self._patrol.wait_for(lambda t: sandbox.wait_until_empty(t) or None, START_SECONDS):
            raise HostError("A sandbox could not be ended. Run: uno-arena doctor")

    def _seat_bots(self, leg: int, sandboxes: list[Sandbox]) -> list[SandboxConnection]:
        match, limits = self._match, self._limits
        connections = [
            SandboxConnection(
                sandbox,
                limits,
                Notebook(leg, seat, match.boards, limits.output_kib * KIB),
                self._patrol,
            )
            for seat, sandbox in enumerate(sandboxes)
        ]
        for seat, bot in enumerate(match.seating(leg)):
            connections[seat].hand_over(self._bundles[bot], briefing(match, leg, seat))
        return connections

    def _play_leg(self, leg: int, connections: list[SandboxConnection]) -> None:
        # Even a bot that is never asked anything, as its opponent failed first, must load.
        for connection in connections:
            connection.await_loading()
        games = play_leg(self._match, leg, connections, self._games.append)
        for seat, bot in enumerate(self._match.seating(leg)):
            report = connections[seat].finish()
            # The referee judges the answers themselves, unknown to the connection.
            nonsense = any(game.tallies[seat].forfeit == Failure.PROTOCOL for game in games)
            if nonsense and report.failure != Failure.PROTOCOL:
                report = replace(report, failure=Failure.PROTOCOL, cause=_NONSENSE)
            self.reports[bot].append(report)


def _sum_up(legs: list[BotReport]) -> BotReport:
    telling = next((leg for leg in legs if leg.failure), legs[0])
    return BotReport(
        telling.failure,
        telling.cause,
        sum(leg.cpu_seconds for leg in legs),
        sum(leg.decisions for leg in legs),
        tuple(note for leg in legs for note in leg.notes),
    )


class _Terminated(BaseException):
    """SIGTERM arrived."""


@contextmanager
def _tidy_termination() -> Iterator[None]:
    """Lets the block clear up before a SIGTERM that nobody else handles ends the process."""
    in_main_thread = threading.current_thread() is threading.main_thread()
    if not in_main_thread or signal.getsignal(signal.SIGTERM) != signal.SIG_DFL:
        yield
        return

    def interrupt(number: int, frame: object) -> None:
        signal.signal(signal.SIGTERM, signal.SIG_DFL)
        raise _Terminated

    signal.signal(signal.SIGTERM, interrupt)
    try:
        yield
    except _Terminated:
        signal.raise_signal(signal.SIGTERM)
        raise SystemExit(128 + signal.SIGTERM) from None  # Process 1 is deaf to its own signals.
    finally:
        signal.signal(signal.SIGTERM, signal.SIG_DFL)
