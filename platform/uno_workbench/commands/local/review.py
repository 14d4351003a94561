"""Review the moves in a log: why each bot won or lost, what to change, and its worst mistakes.

Each move is judged only on what its seat knew. Advice is shown only if it gained in a test. Games,
rounds and decisions count from 1, as they do in `uno-arena replay`.
"""

import argparse
import json
from collections import defaultdict
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import NamedTuple

from arena import Card
from arena.records.log_file import read_each, read_lines
from arena.records.record import Record
from arena.records.verify import read_game
from uno_workbench.commands import arguments
from uno_workbench.commands.display import progress
from uno_workbench.commands.outcome import CommandError, Status, printable
from uno_workbench.commands.reading_logs import reading
from uno_workbench.judge import wording
from uno_workbench.judge.review import Judgement, review_game
from uno_workbench.judge.totals import Tip, Totals
from uno_workbench.judge.wording import counted
from uno_workbench.replaying.games import find_game

_TIPS_SHOWN = 3
_MISTAKES_SHOWN = 10

Bots = Mapping[str, Totals[int]]


class _Mistake(NamedTuple):
    bot: str
    game: int
    judged: Judgement


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("log", type=Path, metavar="LOG", help="a log from `play` or from the site")
    parser.add_argument(
        "--game", type=arguments.positive, metavar="N", help="review only this game"
    )
    parser.add_argument("--bot", metavar="NAME", help="review only this bot")
    output = parser.add_mutually_exclusive_group()
    output.add_argument("--tests", action="store_true", help="show the worst mistakes as tests")
    arguments.add_json(output)
    parser.epilog = "example: uno-arena review match.jsonl --bot mybot"


def run(args: argparse.Namespace) -> Status:
    with reading(args.log):
        if args.game:
            bots, caveats = _review([(args.game, find_game(args.log, args.game))], args.bot)
        else:
            bots, caveats = _review(read_each(read_lines(args.log), read_game), args.bot)
    mistakes = [_Mistake(name, *each) for name, totals in bots.items() for each in totals.mistakes]
    mistakes.sort(key=lambda each: -each.judged.loss)
    if args.json:
        listed = [_mistake_as_json(*each) for each in mistakes]
        print(json.dumps({"bots": _bots_as_json(bots), "mistakes": listed, "caveats": caveats}))
        return Status.OK
    for name, totals in bots.items():
        _print_bot(name, totals)
    print("The worst mistakes:" if mistakes else "No move was a clear mistake.")
    for mistake in mistakes[:_MISTAKES_SHOWN]:
        _print_mistake(*mistake)
        if args.tests:
            print(f"\n{mistake.judged.test}")
    for caveat in caveats:
        print(f"\n{caveat}")
    return Status.OK


def _review(games: Iterable[tuple[int, Record]], only: str | None) -> tuple[Bots, list[str]]:
    bots: dict[str, Totals[int]] = defaultdict(Totals)
    caveats: dict[str, None] = {}
    known: dict[str, None] = {}
    with progress(None, lambda done: f"{done:,} games reviewed") as advance:
        for done, (number, record) in enumerate(games, start=1):
            match = record.match
            known |= dict.fromkeys(match.bots)
            names = [match.bots[bot] for bot in match.seating(record.games[0].leg)]
            if seats := [seat for seat, name in enumerate(names) if only in (None, name)]:
                review = review_game(record, 0, advise=seats)
                for name in dict.fromkeys(match.bots):
                    if own := [seat for seat in seats if names[seat] == name]:
                        bots[name].add(number, review, own)
                caveats |= dict.fromkeys(review.caveats)
            advance(done)
    if not bots:
        raise CommandError(f'"{only}" did not play. Choose from {", ".join(map(_shown, known))}.')
    return bots, list(caveats)


def _bots_as_json(bots: Bots) -> list[dict[str, object]]:
    return [
        {
            "name": name,
            "games": totals.games,
            "decisions": totals.decisions,
            "faults": totals.faults,
            "forfeits": totals.forfeits,
            "loss": totals.loss,
            "margin": totals.margin,
            "play": totals.play,
            "luck": totals.luck,
            "habits": [_tip_as_json(tip) for tip in totals.tips()],
        }
        for name, totals in bots.items()
    ]


def _tip_as_json(tip: Tip[int]) -> dict[str, object]:
    advice = tip.advice
    return {
        "habit": advice.title,
        "when": advice.when,
        "instead": advice.instead,
        "moves": advice.moves,
        "gain": advice.gain,
        "error": advice.error,
        "cost": tip.cost,
    }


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
        "test": mistake.test,
    }


def _print_bot(name: str, totals: Totals[int]) -> None:
    print(f"{_shown(name)}, in {counted(totals.games, 'game')}:")
    print(f"  {wording.result_in_words(totals.margin, totals.play, totals.games)}")
    mistakes, moves = len(totals.mistakes), totals.decisions
    print(f"  It made {counted(mistakes, 'clear mistake')} in {counted(moves, 'move')}.")
    if troubles := wording.troubles_in_words(totals):
        print(f"  {troubles}")
    tips = totals.tips()[:_TIPS_SHOWN]
    if totals.games_tested and not tips:
        print("  No advice passed its test. More games may show some.")
    for number, tip in enumerate(tips, start=1):
        print(f"\n  {number}. {tip.advice.title}")
        for line in (tip.advice.when, f"Instead: {tip.advice.instead}", wording.gain_in_words(tip)):
            print(f"     {line}")
    print()


def _print_mistake(bot: str, game: int, mistake: Judgement) -> None:
    assert mistake.position
    names = wording.players_in_words(mistake.position)
    better = wording.move_in_words(mistake.better, names)
    print(
        f"\n  {_shown(bot)}, in game {game}, round {mistake.round + 1}, seat {mistake.seat}, "
        f"decision {mistake.decision + 1}:\n"
        f"    Hand:     {', '.join(Card(card).name for card in mistake.position.hand)}\n"
        f"    To match: {wording.top_in_words(mistake.position)}\n"
        f"    Chose:    {wording.move_in_words(mistake.move, names)}\n"
        f"    Better:   {better} (by about {counted(round(mistake.loss), 'point')})"
    )


def _shown(name: str) -> str:
    return printable(" ".join(name[:40].split()))
