"""Play two bots on the same deals, from both seats, until it is known which is stronger.

The verdict is better, worse, equal (within the margin) or undecided (at --max-games). Although
the result is checked during play, an equal bot is called better at most 2.5% of the time.
"""

import argparse
import json
import time
from collections import Counter

from arena.referee.match import new_seed
from sandbox.backends import Backend
from uno_workbench.commands import arguments
from uno_workbench.commands.display import percent_range, progress
from uno_workbench.commands.outcome import CommandError, Status, printable
from uno_workbench.commands.problems import find_problems
from uno_workbench.commands.terms import FILLER, Terms, add_terms, read_terms
from uno_workbench.comparing.comparison import Comparison, Table, lineups_of
from uno_workbench.comparing.sequential import (
    DEFAULT_CAP,
    DEFAULT_MARGIN,
    Conclusion,
    SequentialTest,
)

_SENTENCES = {
    Conclusion.BETTER: "{new} is better than {old}.",
    Conclusion.WORSE: "{new} is worse than {old}.",
    Conclusion.EQUAL: "{new} and {old} are equal, to within {margin:g} points of win rate.",
    Conclusion.UNDECIDED: "Still undecided between {new} and {old}. Raise --max-games to play on.",
}


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("new", metavar="NEW", help=arguments.BOT_HELP)
    parser.add_argument("old", metavar="OLD", help="the bot to measure it against")
    parser.add_argument(
        "--against",
        nargs="+",
        default=[],
        metavar="BOT",
        help="compare the two by how each does against these, on the same deals",
    )
    parser.add_argument(
        "--players",
        type=arguments.positive,
        metavar="N",
        help="the table size (default: the league's, or else a seat for each opponent)",
    )
    parser.add_argument(
        "--margin",
        type=float,
        default=100 * DEFAULT_MARGIN,
        metavar="POINTS",
        help="call the bots equal if NEW's win rate is within this many points of 50%%, or of "
        "OLD's when they play other opponents "
        "(default: %(default)g)",
    )
    parser.add_argument(
        "--max-games",
        type=arguments.positive,
        default=DEFAULT_CAP,
        metavar="N",
        help="stop with no verdict after this many games (default: %(default)s)",
    )
    arguments.add_seed(parser)
    add_terms(parser)
    arguments.add_sandbox(parser)
    arguments.add_json(parser)
    parser.epilog = (
        "examples:\n"
        "  uno-arena compare mybot.py house:counter\n"
        "  uno-arena compare new.py old.py --against house:counter house:master"
    )


def run(args: argparse.Namespace) -> Status:
    if not 0 <= args.margin <= 25:
        raise CommandError(f"--margin must be from 0 to 25 points, not {args.margin:g}.")
    start = time.perf_counter()
    with arguments.plain_errors():
        terms = read_terms(args)
        lineups = _lineups(args, terms)
        comparison = Comparison(
            new=arguments.read_bot(args.new, terms.limits),
            old=arguments.read_bot(args.old, terms.limits),
            lineups=lineups,
            rules=terms.rules,
            limits=terms.limits,
            seed=new_seed() if args.seed is None else args.seed,
            # The test sees half of the gap between two win rates.
            test=SequentialTest(args.margin / (200 if lineups else 100)),
            cap=args.max_games,
        )
        backend = arguments.open_sandbox(args.sandbox)
        warnings = _play(comparison, backend)

    test, seconds = comparison.test, time.perf_counter() - start
    if args.json:
        result = {
            "verdict": test.verdict,
            "games": comparison.games,
            "win_rate": test.win_rate,
            "win_rates": comparison.win_rates,
            "interval": test.interval,
            "margin": test.margin,
            "seconds": seconds,
            "seed": comparison.seed,
            "sandbox": backend.name,
            "warnings": warnings,
        }
        print(json.dumps(result))
        return Status.OK
    verdict = _SENTENCES[test.verdict].format(new=args.new, old=args.old, margin=args.margin)
    evidence = _evidence(comparison, seconds)
    print(printable("\n\n".join([*warnings, f"{verdict}\n{evidence}\nSeed: {comparison.seed}"])))
    return Status.OK


def _lineups(args: argparse.Namespace, terms: Terms) -> list[Table]:
    """List the groups of opponents that both bots play. It is empty if they play each other."""
    sides = 2 if terms.rules.partners else None
    players = args.players or terms.players or (4 if sides else max(len(args.against) + 1, 2))
    terms.rules.check_players(players)
    chairs = (sides or players) - 1
    if chairs == 1 and not args.against:
        return []
    opponents = [arguments.read_bot(each, terms.limits) for each in args.against or [FILLER]]
    return lineups_of(opponents, chairs)


def _evidence(comparison: Comparison, seconds: float) -> str:
    new, old, test = comparison.new.argument, comparison.old.argument, comparison.test
    played = f"{comparison.games:,} games in {seconds:.1f} s"
    if not comparison.lineups:
        interval = percent_range(test.interval)
        return f"{new} won {test.win_rate:.1%} of {played} (95% interval: {interval})."
    opponents = dict.fromkeys(bot.argument for lineup in comparison.lineups for bot in lineup)
    ours, theirs = comparison.win_rates
    low, high = (200 * bound - 100 for bound in test.interval)
    return (
        f"Against {', '.join(opponents)}, {new} won {ours:.1%} and {old} {theirs:.1%}, over "
        f"{played} (95% interval for the gap: {low:+.1f} to {high:+.1f} points)."
    )


def _play(comparison: Comparison, backend: Backend) -> list[str]:
    """Play until there is a verdict. Return warnings, since forfeits may be what decided it."""
    test = comparison.test
    warnings: dict[str, list[str]] = {}
    forfeits: Counter[str] = Counter()

    def caption(done: int) -> str:
        known = test.boards and not comparison.lineups
        return f"{done:,} games" + (f", win rate {percent_range(test.interval)}" if known else "")

    with progress(None, caption) as advance:
        for table, outcome in comparison.play(backend, advance):
            record = outcome.record
            for bot, totals, report in zip(table, record.totals(), outcome.reports, strict=True):
                name = bot.argument
                if not warnings.get(name) or (totals.forfeits and not forfeits[name]):
                    found = find_problems(bot, report, record, None, comparison.limits)
                    warnings[name] = found.paragraphs(name)
                forfeits[name] += totals.forfeits
    for name, lost in (+forfeits).items():
        warnings[name].append(f"{name} forfeited {lost:,} games, and they count.")
    return [warning for each in warnings.values() for warning in each]
