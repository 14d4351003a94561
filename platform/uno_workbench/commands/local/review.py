"""Review the decisions in a log: the points that each bot lost, its worst habits, and its luck.

Each move is judged only on what its seat knew. Figures are in points. Games, rounds and
decisions count from 1, as they do in `uno-arena replay`.
"""

import argparse
import json
from collections import defaultdict
from collections.abc import Iterable, Mapping
from pathlib import Path

from arena.records.log_file import read_each, read_lines
from arena.records.record import Record
from arena.records.verify import read_game
from uno_workbench.commands import arguments
from uno_workbench.commands.display import print_table, progress
from uno_workbench.commands.outcome import Status, printable
from uno_workbench.commands.reading_logs import reading
from uno_workbench.judge.habits import HABITS
from uno_workbench.judge.review import Judgement, review_game
from uno_workbench.judge.totals import Totals
from uno_workbench.replaying.games import find_game

_HABITS_SHOWN = 3
_MISTAKES_SHOWN = 10

Bots = Mapping[str, Totals[int]]


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("log", type=Path, metavar="LOG", help="a log from `play` or from the site")
    parser.add_argument(
        "--game", type=arguments.positive, metavar="N", help="review only this game"
    )
    output = parser.add_mutually_exclusive_group()
    output.add_argument("--tests", action="store_true", help="show the worst mistakes as tests")
    arguments.add_json(output)
    parser.epilog = "example: uno-arena review match.jsonl --game 3"


def run(args: argparse.Namespace) -> Status:
    with reading(args.log):
        if args.game:
            bots, caveats = _review([(args.game, find_game(args.log, args.game))])
        else:
            bots, caveats = _review(read_each(read_lines(args.log), read_game))
    mistakes = [(name, *each) for name, totals in bots.items() for each in totals.mistakes]
    mistakes.sort(key=lambda each: -each[2].loss)
    if args.json:
        listed = [_mistake_as_json(*each) for each in mistakes]
        print(json.dumps({"bots": _bots_as_json(bots), "mistakes": listed, "caveats": caveats}))
        return Status.OK
    _print_bots(bots)
    print("\nThe worst mistakes:" if mistakes else "\nNo move was a clear mistake.")
    for name, game, each in mistakes[:_MISTAKES_SHOWN]:
        print(
            f"  Game {game}, round {each.round + 1}, seat {each.seat}, decision "
            f"{each.decision + 1}: {_shown(name)} chose {each.move}, and {each.better} was "
            f"{each.loss:.0f} points better."
        )
        if args.tests:
            print(f"\n{each.test}")
    for caveat in caveats:
        print(f"\n{caveat}")
    return Status.OK


def _review(games: Iterable[tuple[int, Record]]) -> tuple[Bots, list[str]]:
    bots: dict[str, Totals[int]] = defaultdict(Totals)
    caveats: dict[str, None] = {}
    with progress(None, lambda done: f"{done:,} games reviewed") as advance:
        for done, (number, record) in enumerate(games, start=1):
            review, match = review_game(record, 0), record.match
            seating = match.seating(record.games[0].leg)
            for bot, name in enumerate(match.bots):
                bots[name].add(number, review, [s for s, b in enumerate(seating) if b == bot])
            caveats |= dict.fromkeys(review.caveats)
            advance(done)
    return bots, list(caveats)


def _bots_as_json(bots: Bots) -> list[dict[str, object]]:
    return [
        {
            "name": name,
            "games": totals.games,
            "decisions": totals.decisions,
            "loss": totals.loss,
            "margin": totals.margin,
            "play": totals.play,
            "luck": totals.luck,
            "habits": [{"habit": each.words, "cost": each.cost} for each in totals.habits()],
        }
        for name, totals in bots.items()
    ]


def _mistake_as_json(bot: str, game: int, mistake: Judgement) -> dict[str, object]:
    return {
        "game": game,
        "round": mistake.round + 1,
        "seat": mistake.seat,
        "decision": mistake.decision + 1,
        "bot": bot,
        "move": mistake.move,
        "better": mistake.better,
        "loss": mistake.loss,
        "habit": HABITS[mistake.habit],
        "test": mistake.test,
    }


def _print_bots(bots: Bots) -> None:
    rows = [
        [
            _shown(name),
            f"{totals.decisions:,}",
            f"{totals.loss:.2f}",
            f"{len(totals.mistakes):,}",
            *(f"{points:+z.0f}" for points in (totals.margin, totals.play, totals.luck)),
        ]
        for name, totals in bots.items()
    ]
    print_table(["Bot", "Decisions", "Loss", "Mistakes", "Margin", "Play", "Luck"], rows)
    print("\nLoss is points given up in a decision. A game's margin is its play plus its luck.")
    for name, totals in bots.items():
        if habits := totals.habits()[:_HABITS_SHOWN]:
            print(f"\nThe costliest habits of {_shown(name)}:")
        for habit in habits:
            print(f"  {habit.words}: {habit.cost:.0f} points a game")


def _shown(name: str) -> str:
    return printable(" ".join(name[:40].split()))
