"""Plays a match with every bot in a fresh sandbox for every leg."""

import time
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import replace

from arena.engine.choices import Failure
from arena.engine.game import GameResult
from arena.records.record import Record
from arena.referee.leg import BotFailed, briefing, play_leg
from arena.referee.match import Match
from sandbox.backends.base import Backend, Sandbox
from sandbox.bundle import Bundle
from sandbox.errors import HostError
from sandbox.host.cleanup import temporary_sandboxes
from sandbox.host.connection import START_SECONDS, SandboxConnection
from sandbox.host.output import OutputBuffer
from sandbox.host.report import BotReport, Note, Outcome
from sandbox.host.watchdog import Watchdog
from sandbox.limits import Limits

__all__ = ["BotReport", "Note", "Outcome", "ask_bot", "play_match"]

_IMPOSSIBLE_ANSWER = "The bot sent the referee an answer that its runner could not have given."


def play_match(
    match: Match,
    bundles: Sequence[Bundle],
    backend: Backend,
    limits: Limits,
    *,
    on_progress: Callable[[int], None] | None = None,
) -> Outcome:
    """Plays a match to its end whatever the bots do, or raises `HostError` if the machine fails.

    `bundles` go in the order of `match.bots`. `on_progress` is told the number of games done
    several times a second, and may raise to stop the match. No sandbox outlives the call.
    """
    if len(bundles) != len(match.bots):
        raise ValueError(f"The match has {len(match.bots)} bots, but {len(bundles)} bundles.")
    began = time.perf_counter()
    games: list[GameResult] = []
    reports: list[list[BotReport]] = [[] for _ in bundles]
    tell = on_progress or (lambda done: None)
    watchdog = Watchdog(lambda: tell(len(games)))
    with temporary_sandboxes(backend) as start:
        previous: list[Sandbox] = []
        current = [start(limits, bundles[bot]) for bot in match.seating(0)]
        for leg in range(match.legs):
            # A bot that could still reach the last leg's sandboxes could learn this leg's cards.
            _wait_until_empty(previous, watchdog)
            connections = []
            for seat, sandbox in enumerate(current):
                output = OutputBuffer(leg, seat, match.boards, limits)
                connections.append(SandboxConnection(sandbox, limits, watchdog, output))
            for seat, bot in enumerate(match.seating(leg)):
                connections[seat].hand_over(bundles[bot], briefing(match, leg, seat))
            if leg + 1 < match.legs:  # The next leg's sandboxes start while this one is played.
                previous = current
                current = [start(limits, bundles[bot]) for bot in match.seating(leg + 1)]
            by_seat = _play_leg(match, leg, connections, games.append)
            for bot, report in zip(match.seating(leg), by_seat, strict=True):
                reports[bot].append(report)
        tell(len(games))
    return Outcome(Record(match, games), tuple(map(_sum_up, reports)), time.perf_counter() - began)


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
    with temporary_sandboxes(backend) as start:
        output = OutputBuffer(leg=0, seat=0, games=boards, limits=limits)
        connection = SandboxConnection(start(limits, bundle), limits, Watchdog(), output)
        connection.hand_over(bundle, told)
        connection.await_loading()
        with suppress(BotFailed):
            for batch in batches:
                connection.ask(batch, 1)
                answers += connection.answers()
        return bytes(answers), connection.finish()


def _wait_until_empty(sandboxes: list[Sandbox], watchdog: Watchdog) -> None:
    def all_empty(timeout: float) -> bool | None:
        return all(sandbox.wait_until_empty(timeout) for sandbox in sandboxes) or None

    if not watchdog.wait_for(all_empty, START_SECONDS):
        raise HostError("A sandbox could not be ended. Run: uno-arena doctor")


def _play_leg(
    match: Match,
    leg: int,
    connections: list[SandboxConnection],
    on_game: Callable[[GameResult], None],
) -> list[BotReport]:
    """Plays a leg, ends its sandboxes, and returns a report for each seat."""
    # Even a bot that is never asked anything, as its opponent failed first, must load.
    for connection in connections:
        connection.await_loading()
    games = play_leg(match, leg, connections, on_game)
    reports = [connection.finish() for connection in connections]
    for seat, report in enumerate(reports):
        # The referee judges the answers themselves, unknown to the connection.
        impossible = any(game.tallies[seat].forfeit == Failure.PROTOCOL for game in games)
        if impossible and report.failure != Failure.PROTOCOL:
            reports[seat] = replace(report, failure=Failure.PROTOCOL, cause=_IMPOSSIBLE_ANSWER)
    return reports


def _sum_up(legs: list[BotReport]) -> BotReport:
    first_failed = next((leg for leg in legs if leg.failure), legs[0])
    return BotReport(
        first_failed.failure,
        first_failed.cause,
        sum(leg.cpu_seconds for leg in legs),
        sum(leg.decisions for leg in legs),
        tuple(note for leg in legs for note in leg.notes),
    )
