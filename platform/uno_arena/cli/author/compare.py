"""Play two bots on duplicate boards until it is known which is stronger.

The verdict is better, worse, equal (within the margin) or undecided (at the cap). The test
allows for being checked as it runs: an equal bot is called better at most 2.5% of the time.
"""

import argparse
import json
import time
from collections import Counter

from arena.referee.match import new_seed
from sandbox.backends import Backend
from uno_arena.cli import arguments
from uno_arena.cli.author.display import percent_range, progress
from uno_arena.cli.author.problems import find_problems
from uno_arena.cli.outcome import CommandError, Status, printable
from uno_arena.workbench.comparison import Comparison
from uno_arena.workbench.rules import load_rules
from uno_arena.workbench.sequential import DEFAULT_CAP, DEFAULT_MARGIN, Conclusion, SequentialTest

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
        "--margin",
        type=float,
        default=100 * DEFAULT_MARGIN,
        metavar="POINTS",
        help="a win rate within this many points of 50%% is equal (default: %(default)g)",
    )
    parser.add_argument(
        "--max-games",
        type=arguments.positive,
        default=DEFAULT_CAP,
        metavar="N",
        help="stop undecided after this many (default: %(default)s)",
    )
    arguments.add_seed(parser)
    arguments.add_rules(parser)
    arguments.add_sandbox(parser)
    arguments.add_json(parser)
    parser.epilog = "example: uno-arena compare mybot.py house:counter"


def run(args: argparse.Namespace) -> Status:
    if not 0 <= args.margin <= 25:
        raise CommandError(f"--margin must be from 0 to 25 points, not {args.margin:g}.")
    start = time.perf_counter()
    with arguments.plain_errors():
        comparison = Comparison(
            new=arguments.read_bot(args.new),
            old=arguments.read_bot(args.old),
            rules=load_rules(args.rules, args.set),
            seed=new_seed() if args.seed is None else args.seed,
            test=SequentialTest(args.margin / 100),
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
    evidence = (
        f"{args.new} won {test.win_rate:.1%} of {comparison.games:,} games in {seconds:.1f} s "
        f"(95% interval: {percent_range(test.interval)})."
    )
    print(printable("\n\n".join([*warnings, f"{verdict}\n{evidence}\nSeed: {comparison.seed}"])))
    return Status.OK


def _play(comparison: Comparison, backend: Backend) -> list[str]:
    """Play to a verdict, and return warnings: one that rests on forfeits is about a bug."""
    bots, test = (comparison.new, comparison.old), comparison.test
    warnings: list[list[str]] = [[], []]
    forfeits: Counter[int] = Counter()
    so_far = ""
    with progress(None, lambda done: f"{done:,} games{so_far}") as advance:
        for outcome in comparison.play(backend, advance):
            so_far = f", win rate {percent_range(test.interval)}"
            for side, totals in enumerate(outcome.record.totals()):
                forfeits[side] += totals.forfeits
                if not warnings[side] or (totals.forfeits and forfeits[side] == totals.forfeits):
                    problems = find_problems(
                        bots[side], outcome.reports[side], outcome.record, None
                    )
                    warnings[side] = problems.paragraphs(bots[side].argument)
    for side, lost in (+forfeits).items():
        warnings[side].append(f"{bots[side].argument} forfeited {lost:,} games, and they count.")
    return [*warnings[0], *warnings[1]]
