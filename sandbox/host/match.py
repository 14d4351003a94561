"""Plays a match with every uploaded bot in a fresh sandbox for every leg."""

import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace

from arena.engine.choices import Failure
from arena.engine.game import GameResult
from arena.records.record import Record, winners
from arena.referee.leg import briefing, play_leg
from arena.referee.match import Match
from arena.referee.running import KernelError
from sandbox.backends.base import START_SECONDS, Backend, Sandbox
from sandbox.bundle import Bundle
from sandbox.errors import HostError
from sandbox.host.cleanup import temporary_sandboxes
from sandbox.host.clock import longest_leg
from sandbox.host.connection import SandboxConnection
from sandbox.host.control import Control, Progress, total_time
from sandbox.host.house import HouseConnection, installed_house_bot, limits_for
from sandbox.host.output import OutputBuffer
from sandbox.host.report import BotReport, Note, Outcome
from sandbox.host.single import ask_bot
from sandbox.host.watchdog import Watchdog
from sandbox.limits import Limits

__all__ = ["BotReport", "Note", "Outcome", "StopEarly", "ask_bot", "play_match"]

_IMPOSSIBLE_ANSWER = "The bot sent the referee an answer that its runner could not have given."


class StopEarly(Exception):  # noqa: N818
    """Raised from `on_progress`, it ends a match with an outcome of the games done so far."""


def play_match(
    match: Match,
    bundles: Sequence[Bundle],
    backend: Backend,
    limits: Limits,
    *,
    on_progress: Callable[[int], None] | None = None,
    control: Control | None = None,
    find_returns: bool = False,
) -> Outcome:
    """Plays a match to its end whatever the bots do, or raises `HostError` if the machine fails.

    `bundles` go in the order of `match.bots`. `on_progress` is told the number of games done
    several times a second, and may raise to stop the match. No sandbox outlives the call.
    With `find_returns`, each wrong answer is traced to its line, which slows the bots.
    """
    if len(bundles) != len(match.bots):
        raise ValueError(f"The match has {len(match.bots)} bots, but {len(bundles)} bundles.")

    def report(progress: Progress) -> None:
        if on_progress:
            on_progress(progress.games)
        if control:
            control.report(progress)

    return _MatchInPlay(match, bundles, limits, report, find_returns).play(backend)


class _MatchInPlay:
    def __init__(
        self,
        match: Match,
        bundles: Sequence[Bundle],
        limits: Limits,
        report: Callable[[Progress], None],
        find_returns: bool,
    ) -> None:
        self._match = match
        self._bundles = bundles
        self._limits = limits
        self._report = report
        self._find_returns = find_returns
        self._house = [installed_house_bot(bundle) for bundle in bundles]
        self._watchdog = Watchdog(self._report_progress)
        self._games: list[GameResult] = []
        self._wins = [0] * len(bundles)
        self._connections: list[list[SandboxConnection | HouseConnection]] = [[] for _ in bundles]
        self._reports: list[list[BotReport]] = [[] for _ in bundles]

    def play(self, backend: Backend) -> Outcome:
        began = time.perf_counter()
        with suppress(StopEarly):
            self._play_legs(backend)
        for reports, connections in zip(self._reports, self._connections, strict=True):
            reports += [unfinished.report() for unfinished in connections[len(reports) :]]
        seconds = time.perf_counter() - began
        record = Record(self._match, self._games)
        return Outcome(record, tuple(map(_sum_up, self._reports)), seconds)

    def _play_legs(self, backend: Backend) -> None:
        match = self._match
        with temporary_sandboxes(backend) as start:

            def start_sandboxes(leg: int) -> dict[int, Sandbox]:
                return {
                    seat: start(limits_for(self._bundles[bot], self._limits), self._bundles[bot])
                    for seat, bot in enumerate(match.seating(leg))
                    if not self._house[bot]
                }

            previous: dict[int, Sandbox] = {}
            current = start_sandboxes(0)
            for leg in range(match.legs):
                # A bot that could reach the last leg's sandboxes could learn this leg's cards.
                self._wait_until_empty(list(previous.values()))
                connections = self._connect(leg, current)
                if leg + 1 < match.legs:  # The next leg's sandboxes start while this one is played.
                    previous, current = current, start_sandboxes(leg + 1)
                self._play_leg(leg, connections)
            self._report_progress()

    def _report_progress(self) -> None:
        times = (total_time(leg.time for leg in legs) for legs in self._connections)
        self._report(Progress(len(self._games), tuple(times), tuple(self._wins)))

    def _add_game(self, game: GameResult) -> None:
        self._games.append(game)
        for bot in winners(self._match, game):
            self._wins[bot] += 1

    def _wait_until_empty(self, sandboxes: list[Sandbox]) -> None:
        def all_empty(timeout: float) -> bool | None:
            return all(sandbox.wait_until_empty(timeout) for sandbox in sandboxes) or None

        if not self._watchdog.wait_for(all_empty, START_SECONDS):
            raise HostError("A sandbox could not be ended. Run: uno-arena doctor")
        self._watchdog.watched.clear()

    def _connect(
        self, leg: int, sandboxes: dict[int, Sandbox]
    ) -> list[SandboxConnection | HouseConnection]:
        """Gives each seat its bot, once every sandbox has started."""
        match, limits, watchdog = self._match, self._limits, self._watchdog
        seating = match.seating(leg)
        connections: list[SandboxConnection | HouseConnection] = []
        for seat, bot in enumerate(seating):
            output = OutputBuffer(leg, seat, match.boards, limits)
            own = limits_for(self._bundles[bot], limits)
            connections.append(
                HouseConnection(house, briefing(match, leg, seat), limits, watchdog, output)
                if (house := self._house[bot])
                else SandboxConnection(
                    sandboxes[seat], own, watchdog, output, longest_leg(match, own)
                )
            )
        for seat, (bot, connection) in enumerate(zip(seating, connections, strict=True)):
            self._connections[bot].append(connection)
            if isinstance(connection, SandboxConnection):
                told = briefing(match, leg, seat)
                connection.hand_over(self._bundles[bot], told, find_returns=self._find_returns)
        return connections

    def _play_leg(self, leg: int, connections: list[SandboxConnection | HouseConnection]) -> None:
        """Plays a leg, ends its sandboxes, and keeps a report for each seat."""
        # Even a bot that is never asked anything, as its opponent failed first, must load.
        for connection in connections:
            connection.await_loading()
        try:
            games = play_leg(self._match, leg, connections, self._add_game)
        except KernelError as error:
            raise HostError(str(error)) from error
        for seat, bot in enumerate(self._match.seating(leg)):
            report = connections[seat].finish()
            # The referee judges the answers themselves, unknown to the connection.
            impossible = any(game.tallies[seat].forfeit == Failure.PROTOCOL for game in games)
            if impossible and report.failure != Failure.PROTOCOL:
                report = replace(report, failure=Failure.PROTOCOL, cause=_IMPOSSIBLE_ANSWER)
            self._reports[bot].append(report)


def _sum_up(legs: list[BotReport]) -> BotReport:
    if not legs:
        return BotReport(None, "", 0.0, 0, ())
    first_failed = next((leg for leg in legs if leg.failure), legs[0])
    return BotReport(
        first_failed.failure,
        first_failed.cause,
        sum(leg.cpu_seconds for leg in legs),
        sum(leg.decisions for leg in legs),
        tuple(note for leg in legs for note in leg.notes),
        total_time(leg.time for leg in legs),
    )
