"""The `uno-arena` command: the workbench's commands for authors, plus those for operators."""

from collections.abc import Sequence

from uno_workbench.commands.dispatch import AUTHOR_COMMANDS, Command, dispatch

_OPERATOR_COMMANDS = {
    "serve": "run the site, its workers and its scheduler",
    "worker": "check uploads and referee matches for a site",
    "adduser": "make an account and print its API token",
    "backup": "save a site to one file",
    "restore": "load a site from a backup",
}
COMMANDS = AUTHOR_COMMANDS | {
    name: Command(__name__, summary, needs_unix=True)
    for name, summary in _OPERATOR_COMMANDS.items()
}


def main(argv: Sequence[str] | None = None) -> int:
    return dispatch(COMMANDS, argv)
