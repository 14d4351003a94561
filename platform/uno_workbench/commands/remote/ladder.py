"""Show a league's ladder, from the site that you logged in to."""

import argparse
import json

from uno_workbench.commands import arguments
from uno_workbench.commands.display import print_table
from uno_workbench.commands.outcome import Status, printable
from uno_workbench.commands.remote.session import logged_in
from uno_workbench.remote.replies import LadderRow

_HEADINGS = ("Bot", "Rank", "Score", "Skill", "95% interval", "Games")


def configure(parser: argparse.ArgumentParser) -> None:
    arguments.add_league(parser)
    parser.add_argument(
        "--top",
        type=arguments.positive,
        default=50,
        metavar="N",
        help="how many bots to show (default: 50)",
    )
    parser.add_argument(
        "--search",
        default="",
        metavar="TEXT",
        help="show only bots whose name or owner contains this",
    )
    arguments.add_json(parser)
    parser.epilog = "example: uno-arena ladder --league autumn-cup --top 10"


def run(args: argparse.Namespace) -> Status:
    with logged_in() as client:
        ladder = client.ladder(args.league, args.top, args.search)
    if args.json:
        print(json.dumps(ladder.model_dump()))
    elif not ladder.items:
        print("No bot matches that." if args.search else "The ladder is empty.")
    else:
        print_table(_HEADINGS, [_cells(row) for row in ladder.items])
        if any(row.provisional and row.games for row in ladder.items):
            print("\n? is provisional: the bot is still being placed.")
        if more := ladder.count - len(ladder.items):
            print(f"\n{more:,} more. Raise --top to see them.")
    return Status.OK


def _cells(row: LadderRow) -> tuple[str, ...]:
    author = None if row.house else row.owner or row.team
    name = printable(f"{row.name} v{row.version}" + (f" by {author}" if author else ""))
    if not row.games:
        return name, "", "", "", "", "0"
    low, high = row.interval
    rank = f"{row.rank}{'?' if row.provisional else ''}"
    return (
        name,
        rank,
        f"{row.score:.2f}",
        f"{row.mu:.2f}",
        f"{low:.2f} to {high:.2f}",
        f"{row.games:,}",
    )
