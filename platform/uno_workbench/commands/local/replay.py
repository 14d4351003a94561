"""Show a logged game from one seat or with all hands open, or ask a bot one of its decisions.

Each line has the top card, what happened, and the mover's hand. From one seat, its decisions are
numbered too. Games, rounds and decisions count from 1, and seats from 0.
"""

import argparse
from collections.abc import Sequence
from itertools import islice, takewhile
from pathlib import Path

from rich.console import Console

from arena.records.record import Record
from arena.records.replay import Position, asks, replay
from arena.referee.leg import briefing
from sandbox.limits import Limits
from uno_workbench.commands import arguments
from uno_workbench.commands.outcome import CommandError, Status, printable, require_unix
from uno_workbench.commands.reading_logs import reading
from uno_workbench.commands.terms import usual_limits
from uno_workbench.named_bots import NamedBot
from uno_workbench.replaying.games import ListedGame, find_game, list_games
from uno_workbench.replaying.recorded import Decision, decisions_of
from uno_workbench.replaying.transcript import transcript


def configure(parser: argparse.ArgumentParser) -> None:
    number = arguments.positive
    parser.add_argument("log", type=Path, metavar="LOG", help="a log from `play` or from the site")
    which = parser.add_mutually_exclusive_group()
    which.add_argument("--game", type=number, metavar="N", help="the game to show (default: 1)")
    which.add_argument(
        "--lost",
        metavar="BOT",
        help="show this bot's worst loss from its seat, or with --list, list all its losses",
    )
    parser.add_argument("--list", action="store_true", help="list the games instead")
    parser.add_argument("--seat", metavar="SEAT", help="see only what this seat, or this bot, saw")
    part = parser.add_mutually_exclusive_group()
    part.add_argument("--round", type=number, metavar="N", help="show only this round")
    part.add_argument(
        "--decision", type=number, metavar="N", help="stop at the seat's Nth decision"
    )
    parser.add_argument("--ask", metavar="BOT", help="ask this bot to make that decision")
    parser.add_argument(
        "--debug", action="store_true", help="ask outside the sandbox, in Python's debugger"
    )
    arguments.add_sandbox(parser)
    parser.epilog = (
        "examples:\n"
        "  uno-arena replay match.jsonl --list --lost mybot\n"
        "  uno-arena replay match.jsonl --game 3 --seat mybot\n"
        "  uno-arena replay match.jsonl --game 3 --seat mybot --decision 12 --ask mybot.py"
    )


def run(args: argparse.Namespace) -> Status:
    if args.list or args.lost is not None:
        games = _listed(args.log, args.lost)
        if not games:
            print(printable(f"{args.lost} lost no game in this log."))
            return Status.OK
        if args.list:
            _print_list(games)
            return Status.OK
        worst = max(games, key=lambda game: game.deficit(args.lost))
        args.game, args.seat = worst.number, args.seat or str(worst.bots.index(args.lost))
    args.game = args.game or 1
    return _show_game(args)


def _show_game(args: argparse.Namespace) -> Status:
    for flag, needed in (("debug", "ask"), ("ask", "decision"), ("decision", "seat")):
        if getattr(args, flag) and getattr(args, needed) is None:
            raise CommandError(f"--{flag} needs --{needed} too.")
    bot = arguments.read_bot(args.ask, Limits()) if args.ask else None
    with reading(args.log):
        record = find_game(args.log, args.game)
    game = record.games[0]
    bots = [record.match.bots[index] for index in record.match.seating(game.leg)]
    names = _names(bots)
    seat = None if args.seat is None else _find_seat(args.seat, bots)
    positions = replay(record, 0, seat).positions
    seating = ", ".join(f"{number} {name}" for number, name in enumerate(names))
    heading = f"Game {args.game}, under {record.match.rules.preset} rules. Seats: {seating}."

    if seat is None or args.decision is None:
        _show(heading, _in_round(positions, args.round), names, seat)
        print(f"\nResult: {_result(game.ranks, names, game.scores)}")
        return Status.OK

    made = decisions_of(record, seat)
    if args.decision > len(made):
        raise CommandError(f"Seat {seat} made only {len(made)} decisions in this game.")
    number, decision = args.decision - 1, made[args.decision - 1]
    _show(heading, _leading_to(positions, seat, number), names, seat)
    print(f'\nDecision {args.decision}, in phase "{decision.phase}": {" ".join(decision.moves)}')
    print(f"Recorded: {decision.describe(decision.choice)}")
    if bot and args.debug:
        _debug(bot, record, seat, number, decision)
    elif bot:
        with arguments.plain_errors():
            _ask(bot, record, seat, number, decision, args.sandbox)
    return Status.OK


def _listed(path: Path, loser: str | None) -> list[ListedGame]:
    """The log's games, or those that a bot lost."""
    with reading(path):
        games = list_games(path)
    if loser is None:
        return games
    names = dict.fromkeys(name for game in games for name in game.bots)
    if loser not in names:
        raise CommandError(f'"{loser}" is not in this log. Choose from {", ".join(names)}.')
    return [game for game in games if game.lost_by(loser)]


def _print_list(games: Sequence[ListedGame]) -> None:
    for game in games:
        print(f"Game {game.number}: {_result(game.ranks, _names(game.bots), game.scores)}")


def _result(ranks: Sequence[int], names: Sequence[str], scores: Sequence[int]) -> str:
    places = sorted(zip(ranks, names, scores, strict=True))
    return ", ".join(f"{rank + 1}. {name} ({score})" for rank, name, score in places)


def _names(bots: Sequence[str]) -> list[str]:
    """Make the bots' names safe for a terminal, and add the seat to those that are alike."""
    plain = [printable(" ".join(name[:40].split())) for name in bots]
    return [name if plain.count(name) == 1 else f"{name}-{at}" for at, name in enumerate(plain)]


def _find_seat(wanted: str, bots: Sequence[str]) -> int:
    numbers = [str(seat) for seat in range(len(bots))]
    if wanted in numbers:
        return int(wanted)
    if bots.count(wanted) == 1:
        return bots.index(wanted)
    seats = ", ".join(f"{seat} ({name})" for seat, name in enumerate(bots))
    raise CommandError(f'"{wanted}" is not one seat of this game. Choose from {seats}.')


def _in_round(positions: Sequence[Position], number: int | None) -> Sequence[Position]:
    if number is None:
        return positions
    if number > (rounds := positions[-1].round + 1):
        raise CommandError(f"The game has no round {number}. Its rounds are 1 to {rounds}.")
    return [position for position in positions if position.round == number - 1]


def _leading_to(positions: Sequence[Position], seat: int, decision: int) -> Sequence[Position]:
    """The decision's round, up to the moment when it was asked."""
    before = list(takewhile(lambda position: (seat, decision) not in position.decisions, positions))
    return _in_round(before, before[-1].round + 1)


def _show(
    heading: str, positions: Sequence[Position], names: Sequence[str], seat: int | None
) -> None:
    console = Console(markup=False, emoji=False, highlight=False, soft_wrap=True)
    console.print(heading, *transcript(positions, names, seat), sep="\n")


def _ask(
    bot: NamedBot, record: Record, seat: int, number: int, decision: Decision, sandbox: str
) -> None:
    """Ask the bot one decision. It is asked the earlier ones first, to rebuild its state."""
    require_unix("--ask without --debug")
    from sandbox.host.check import explain_fault
    from sandbox.host.match import ask_bot

    match, limits = record.match, usual_limits()
    answers, report = ask_bot(
        bot.bundle,
        briefing(match, record.games[0].leg, seat),
        list(islice(asks(record, 0, seat), number + 1)),
        arguments.open_sandbox(sandbox),
        limits,
        boards=match.boards,
    )
    answer = decision.describe(answers[number]) if len(answers) > number else "no answer"
    print(f"Now: {answer}")
    for note in report.notes:
        if note.decision == number:
            is_fault = note.kind in ("exception", "illegal-move")
            text = explain_fault(note, bot.bundle, limits) if is_fault else note.text.rstrip()
            print("\n" + printable(text))
    if report.failure:
        print("\n" + printable(f"{bot.name} failed. {report.cause}"))


def _debug(bot: NamedBot, record: Record, seat: int, number: int, decision: Decision) -> None:
    from uno_workbench.replaying.debugger import BotStoppedError, debug_decision

    print("\nAsking outside the sandbox. At the prompt, n steps, c continues and q quits.")
    try:
        if answer := debug_decision(bot.bundle, record, seat, number):
            print(f"Now: {decision.describe(answer[0])}")
    except BotStoppedError as error:
        print(printable(str(error)))
