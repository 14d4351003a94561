"""Play a match between bots, with the site's referee and limits.

Every deal is played once from each seat, so the luck of the deal mostly cancels.
Ctrl-C stops early, and keeps the results and the log of the games that have ended.
"""

import argparse
import json
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path

from arena.evaluation.win_rate import WinRate
from arena.records.log import log_lines
from arena.referee.match import Match, new_seed
from sandbox.backends import Backend
from sandbox.host.match import Outcome, StopEarly, play_match
from sandbox.limits import Limits
from uno_workbench.commands import arguments
from uno_workbench.commands.display import percent_range, print_table, progress
from uno_workbench.commands.interrupts import noting_interrupts
from uno_workbench.commands.outcome import CommandError, Status, printable
from uno_workbench.commands.problems import BotProblems, find_problems
from uno_workbench.commands.terms import FILLER, Terms, add_terms, read_terms
from uno_workbench.named_bots import NamedBot

_LINES_SHOWN = 10
_HEADINGS = ("Bot", "Wins", "Rate", "95% interval", "Points", "Faults", "Forfeits", "CPU")


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("bots", nargs="+", metavar="BOT", help=arguments.BOT_HELP)
    parser.add_argument(
        "--games",
        type=arguments.positive,
        default=100,
        metavar="N",
        help="how many games, rounded up to a multiple of the players (default: 100)",
    )
    arguments.add_seed(parser)
    add_terms(parser)
    arguments.add_sandbox(parser)
    parser.add_argument("--log", type=Path, metavar="FILE", help="write the match log here")
    parser.add_argument("--output", action="store_true", help="show all that the bots printed")
    mode = parser.add_mutually_exclusive_group()
    mode.add_argument(
        "--debug",
        action="store_true",
        help="then ask the first bot its decisions again outside the sandbox, "
        "stopping at breakpoint() and at an exception",
    )
    arguments.add_json(mode)
    parser.epilog = "example: uno-arena play mybot.py house:counter --games 200 --log match.jsonl"


def run(args: argparse.Namespace) -> Status:
    with arguments.plain_errors():
        terms = read_terms(args)
        bots = [arguments.read_bot(each, terms.limits) for each in _seated(args.bots, terms)]
        seed = new_seed() if args.seed is None else args.seed
        match = Match(seed, terms.rules, tuple(bot.name for bot in bots), args.games)
        if args.log:
            _check_log_path(args.log, [*args.bots, args.rules or ""])
        backend = arguments.open_sandbox(args.sandbox)
        outcome = _play(match, bots, backend, terms.limits)

    played = len(outcome.record.games)
    interrupted = played < match.games
    status = Status.INTERRUPTED if interrupted else Status.OK
    if not played:
        raise CommandError("Interrupted before any game had ended.", status)
    if args.log:
        with _writing(args.log, Status.HOST_FAULT), args.log.open("w", newline="\n") as log:
            log.writelines(log_lines(outcome.record, interrupted=interrupted))
    all_problems = [
        find_problems(bot, report, outcome.record, args.log, terms.limits)
        for bot, report in zip(bots, outcome.reports, strict=True)
    ]
    if args.json:
        print(json.dumps(_as_json(outcome, all_problems, backend.name)))
        return status
    labels = _labels(bots)
    _print_notes(outcome, all_problems, labels, lines=sys.maxsize if args.output else _LINES_SHOWN)
    _print_result(outcome, labels, backend.name)
    if interrupted:
        print(
            f"Interrupted after {played:,} of {match.games:,} games. "
            "Not every deal was played from every seat, so luck counts for more."
        )
    elif args.debug:
        _debug(bots[0], outcome)
    return status


def _seated(named: Sequence[str], terms: Terms) -> list[str]:
    """List the bots at the table. With --league, empty seats are filled as the site fills them."""
    if terms.players is None or (terms.rules.partners and len(named) > 1):
        if len(named) < 2:
            raise CommandError(
                "A match needs two bots or more. Add an opponent, such as house:random."
            )
        return list(named)
    size = 2 if terms.rules.partners else terms.players
    if len(named) > size:
        raise CommandError(f"That league seats {size} bots, and you named {len(named)}.")
    chairs = {index * size // len(named): bot for index, bot in enumerate(named)}
    return [chairs.get(chair, FILLER) for chair in range(size)]


def _play(match: Match, bots: Sequence[NamedBot], backend: Backend, limits: Limits) -> Outcome:
    """Play the match, or as much of it as comes before an interrupt."""
    with (
        noting_interrupts() as interrupted,
        progress(match.games, lambda done: f"{done:,} of {match.games:,} games") as advance,
    ):

        def on_progress(done: int) -> None:
            if interrupted.is_set():
                raise StopEarly
            advance(done)

        bundles = [bot.bundle for bot in bots]
        return play_match(match, bundles, backend, limits, on_progress=on_progress)


def _check_log_path(path: Path, inputs: Sequence[str]) -> None:
    """Refuse an unusable path before the match is played, without erasing a log that is there."""
    with _writing(path, Status.BAD_INPUT):
        if path.suffix == ".py" or path.resolve() in {Path(each).resolve() for each in inputs}:
            raise CommandError(f"The log would replace {path}. Name a file such as match.jsonl.")
        path.open("a").close()


@contextmanager
def _writing(path: Path, status: Status) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        message = f"The log can't be written to {path}: {error.strerror}."
        raise CommandError(message, status) from error


def _as_json(
    outcome: Outcome, all_problems: Sequence[BotProblems], sandbox: str
) -> dict[str, object]:
    record, match = outcome.record, outcome.record.match
    bots = []
    for name, totals, report, problems in zip(
        match.bots, record.totals(), outcome.reports, all_problems, strict=True
    ):
        wins = WinRate(totals.wins, len(record.games))
        bots.append(
            {
                "name": name,
                **asdict(totals),
                "win_rate": wins.rate,
                "interval": wins.interval,
                "cpu_seconds": report.cpu_seconds,
                "decisions": report.decisions,
                "failure": report.failure,
                **asdict(problems),
                "output": report.output,
            }
        )
    return {
        "games": len(record.games),
        "interrupted": len(record.games) < match.games,
        "rounds": record.rounds,
        "seconds": outcome.seconds,
        "seed": match.seed,
        "sandbox": sandbox,
        "rules": match.rules.as_dict(),
        "bots": bots,
    }


def _labels(bots: Sequence[NamedBot]) -> list[str]:
    """Label each bot by name, or by what was typed if names are alike, as two bot.py files are."""
    names = [bot.name for bot in bots]
    return [printable(bot.argument if names.count(bot.name) > 1 else bot.name) for bot in bots]


def _print_notes(
    outcome: Outcome, all_problems: Sequence[BotProblems], labels: Sequence[str], lines: int
) -> None:
    for label, report, problems in zip(labels, outcome.reports, all_problems, strict=True):
        if printed := report.output.splitlines():
            shown = [f"  {line}" for line in printed[:lines]]
            if len(printed) > lines:
                shown.append(f"  ... {len(printed) - lines:,} more lines. --output shows them all.")
            print(printable("\n".join([f"{label} printed:", *shown])), end="\n\n")
        for paragraph in problems.paragraphs(label):
            print(printable(paragraph), end="\n\n")


def _print_result(outcome: Outcome, labels: Sequence[str], sandbox: str) -> None:
    record, match = outcome.record, outcome.record.match
    rows = []
    for label, totals, report in zip(labels, record.totals(), outcome.reports, strict=True):
        wins = WinRate(totals.wins, len(record.games))
        rows.append(
            (
                f"{label} ({report.failure})" if report.failure else label,
                f"{totals.wins:,}",
                f"{wins.rate:.1%}",
                percent_range(wins.interval),
                f"{totals.points:,}",
                f"{totals.faults:,}",
                f"{totals.forfeits:,}",
                f"{report.cpu_seconds:.1f} s",
            )
        )
    print_table(_HEADINGS, rows)
    played = f"{len(record.games):,} games, {record.rounds:,} rounds in {outcome.seconds:.1f} s"
    print(f"\n{played}. Rules: {match.rules.preset}. Sandbox: {sandbox}.")
    print(f"Seed: {printable(match.seed)}")


def _debug(bot: NamedBot, outcome: Outcome) -> None:
    from uno_workbench.replaying.debugger import BotStoppedError, debug_match

    print(printable(f"\nAsking {bot.name} again, outside the sandbox. At the prompt, q quits."))
    try:
        if debug_match(bot.bundle, outcome.record):
            print("That was its last decision. Put breakpoint() wherever you want to stop.")
    except BotStoppedError as error:
        print(printable(str(error)))
