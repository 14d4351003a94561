"""Download the logs of a league's finished matches into a folder, newest first.

Logs that are already there are kept, so run it again to fetch new matches or to carry on.
"""

import argparse
import json
from collections import Counter
from pathlib import Path

from uno_workbench.commands import arguments
from uno_workbench.commands.display import progress
from uno_workbench.commands.outcome import CommandError, Status, printable
from uno_workbench.commands.remote.session import logged_in
from uno_workbench.remote.client import Client
from uno_workbench.remote.downloads import Fetched, fetch_log


def configure(parser: argparse.ArgumentParser) -> None:
    arguments.add_league(parser)
    parser.add_argument(
        "--bot", metavar="NAME", help="download only this bot's matches: NAME or OWNER/NAME"
    )
    parser.add_argument(
        "--matches",
        type=arguments.positive,
        default=100,
        metavar="N",
        help="how many of the newest matches to download (default: 100)",
    )
    parser.add_argument(
        "--out",
        type=Path,
        default=Path("logs"),
        metavar="FOLDER",
        help="where to save them (default: logs)",
    )
    arguments.add_json(parser)
    parser.epilog = "example: uno-arena logs --league autumn-cup --bot mybot --out logs"


def run(args: argparse.Namespace) -> Status:
    fetched: list[Fetched] = []
    with logged_in() as client:
        bot_id = _find_bot(client, args.league, args.bot) if args.bot else None
        match_ids = client.finished_matches(args.league, args.matches, bot_id)
        total = len(match_ids)
        try:
            args.out.mkdir(parents=True, exist_ok=True)
            with progress(total, lambda done: f"{done:,} of {total:,} matches") as advance:
                for match_id in match_ids:
                    fetched.append(fetch_log(client, match_id, args.out))
                    advance(len(fetched))
        except OSError as error:
            raise CommandError(f"{args.out} can't be written: {error.strerror}.") from error

    counts = Counter(each.result for each in fetched)
    if args.json:
        files = [str(each.path) for each in fetched if each.result in ("downloaded", "kept")]
        results = {result: counts[result] for result in ("downloaded", "kept", "expired")}
        print(json.dumps({"files": files, **results}))
        return Status.OK
    news = f"Downloaded {counts['downloaded']:,} logs to {args.out}."
    if counts["kept"]:
        news += f" {counts['kept']:,} were there already."
    if counts["expired"]:
        news += f" The site no longer keeps {counts['expired']:,}."
    if counts["secret"]:
        news += f" Only staff can read {counts['secret']:,}, in which a secret bot plays."
    print(printable(news))
    return Status.OK


def _find_bot(client: Client, league: str, wanted: str) -> int:
    """Find a bot on the ladder by its name, and its owner's or its id where several share it."""
    owner, _, name = wanted.rpartition("/")
    rows = client.ladder(league, search=name).items
    rows = [row for row in rows if row.name == name and owner in ("", row.owner, str(row.bot_id))]
    found = {row.owner or str(row.bot_id): row.bot_id for row in rows}
    if not found:
        raise CommandError(f'"{wanted}" is not on the ladder. `uno-arena ladder` lists its bots.')
    if len(found) > 1:
        choices = ", ".join(f"{each}/{name}" for each in found)
        raise CommandError(f'Several bots are called "{name}". Choose from {choices}.')
    return found.popitem()[1]
