"""The `uno-arena` command as the authors' kit installs it, without what needs a site's code."""

from uno_workbench.commands.dispatch import AUTHOR_COMMANDS, dispatch

COMMANDS = {name: command for name, command in AUTHOR_COMMANDS.items() if name != "bench"}


def main() -> int:
    return dispatch(COMMANDS, distribution="uno-arena-kit")
