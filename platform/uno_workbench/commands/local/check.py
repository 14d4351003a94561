"""Run the site's upload check on a bot: read its files, then play a short trial match."""

import argparse
import json
from dataclasses import asdict, replace

from sandbox.host.check import Verdict, check_bot
from sandbox.intake import IntakeError, UnreadableError
from uno_workbench.commands import arguments
from uno_workbench.commands.outcome import CommandError, Status, printable
from uno_workbench.commands.terms import add_terms, read_terms
from uno_workbench.named_bots import read_named_bot


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("bot", metavar="BOT", help=arguments.BOT_HELP)
    add_terms(parser)
    parser.add_argument(
        "--players",
        type=arguments.positive,
        metavar="N",
        help="the table size (default: the league's, or else 2, or 4 with partners)",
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
    terms = read_terms(args)
    rules, limits = terms.rules, terms.limits
    players = args.players or terms.players or (4 if rules.partners else 2)
    rules.check_players(players)
    try:
        bot = read_named_bot(args.bot, limits)
    except UnreadableError as error:
        raise CommandError(str(error)) from error
    except IntakeError as error:
        return Verdict(ok=False, message=str(error))
    backend = arguments.open_sandbox(args.sandbox)
    verdict = check_bot(
        bot.bundle, backend, rules, players, limits, ladder_games=terms.ladder_games
    )
    return replace(verdict, warnings=verdict.warnings + terms.warnings)


def _with_warnings(verdict: Verdict) -> str:
    return "\n\n".join([verdict.message, *(f"Warning. {each}" for each in verdict.warnings)])
