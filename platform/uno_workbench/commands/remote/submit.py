"""Upload a bot to the site that you logged in to, wait for its check, and follow its rank.

The bot stays entered if you stop following it.
"""

import argparse
import json
import sys
from pathlib import Path

from sandbox.intake import IntakeError, UnreadableError, write_zip
from sandbox.limits import BOUNDS, Limits
from uno_workbench.commands import arguments
from uno_workbench.commands.outcome import CommandError, Status, printable
from uno_workbench.commands.remote.session import logged_in
from uno_workbench.named_bots import NamedBot, read_named_bot
from uno_workbench.remote.following import Follower

# Only the site knows the league's limits, so here a bot is checked against the highest possible.
_WIDEST = Limits.from_dict(
    {name: BOUNDS[name].high for name in ("upload_mib", "unpacked_mib", "files")}
)


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("bot", metavar="BOT", help=arguments.BOT_HELP)
    parser.add_argument("--name", help="the bot's name on the ladder (default: the file's)")
    arguments.add_league(parser)
    parser.add_argument(
        "--wait",
        type=float,
        default=600,
        metavar="SECONDS",
        help="how long to follow the bot; 0 only uploads it (default: 600)",
    )
    arguments.add_json(parser)
    parser.epilog = "example: uno-arena submit mybot.py --league autumn-cup"


def run(args: argparse.Namespace) -> Status:
    with logged_in() as client:
        try:
            bot = read_named_bot(args.bot, _WIDEST)
        except UnreadableError as error:
            raise CommandError(str(error)) from error
        except IntakeError as error:
            raise CommandError(str(error), Status.FAILED_CHECK) from error
        version = client.upload(args.league, args.name or bot.name, *_upload_of(bot))
        follower = Follower(client, args.league, version)
        for update in follower.updates(args.wait):
            print(printable(update), file=sys.stderr if args.json else sys.stdout, flush=True)

    ok = follower.version.status in ("checking", "active")
    if args.json:
        standing = follower.standing and follower.standing.model_dump()
        print(json.dumps({"ok": ok, **follower.version.model_dump(), "standing": standing}))
    return Status.OK if ok else Status.FAILED_CHECK


def _upload_of(bot: NamedBot) -> tuple[str, bytes]:
    """Choose the name and bytes to upload: a single source file as it is, or several as a zip."""
    bundle, path = bot.bundle, Path(bot.argument)
    if len(bundle.files) > 1:
        return "bot.zip", write_zip(bundle)
    is_source = path.is_file() and path.name == bundle.entry
    return bundle.entry, path.read_bytes() if is_source else bundle.files[bundle.entry]
