"""Run the site's upload check on a bot: read its files, then play a short trial match."""

import argparse
import json
from dataclasses import asdict

from sandbox.host.check import Verdict, check_bot
from sandbox.intake import IntakeError, UnreadableError
from sandbox.limits import Limits
from uno_arena.cli import arguments
from uno_arena.cli.outcome import CommandError, Status, printable
from uno_arena.workbench.named_bots import read_named_bot
from uno_arena.workbench.rules import load_rules


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("bot", metavar="BOT", help=arguments.BOT_HELP)
    arguments.add_rules(parser)
    parser.add_argument(
        "--players",
        type=arguments.positive,
        metavar="N",
        help="the league's table size (default: 2, or 4 with partners)",
    )
    arguments.add_sandbox(parser)
    arguments.add_json(parser)
    parser.epilog = "example: uno-arena check mybot.py --rules house --players 4"


def run(args: argparse.Namespace) -> Status:
    with arguments.plain_errors():
        verdict = _check(args)
    if args.json:
        # A script that reads only `message` should still hear of the warnings.
        print(json.dumps(asdict(verdict) | {"message": _with_warnings(verdict)}))
    else:
        print(printable(f"{'Passed' if verdict.ok else 'Failed'}. {_with_warnings(verdict)}"))
    return Status.OK if verdict.ok else Status.FAILED_CHECK


def _check(args: argparse.Namespace) -> Verdict:
    rules = load_rules(args.rules, args.set)
    players = args.players or (4 if rules.partners else 2)
    rules.check_players(players)
    try:
        bot = read_named_bot(args.bot, Limits())
    except UnreadableError as error:
        raise CommandError(str(error)) from error
    except IntakeError as error:
        return Verdict(ok=False, message=str(error))
    return check_bot(bot.bundle, arguments.open_sandbox(args.sandbox), rules, players, Limits())


def _with_warnings(verdict: Verdict) -> str:
    return "\n\n".join([verdict.message, *(f"Warning. {each}" for each in verdict.warnings)])
