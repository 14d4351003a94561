"""The intake's refusals. Each message is for the bot's author, and names a cause and a cure."""

from collections.abc import Collection

_LONGEST_SHOWN = 120
_MOST_LISTED = 5


class IntakeError(ValueError):
    """What was handed in is not a bot."""


class TooLargeError(IntakeError):
    """What was handed in is past a limit."""


class UnreadableError(IntakeError):
    """Nothing was handed in: the path or house bot is not there, or may not be read."""


def safe_name(name: str) -> str:
    """Make a stranger's file name short and printable enough for any page or database."""
    if len(name) > _LONGEST_SHOWN:
        name = f"{name[: _LONGEST_SHOWN // 2]}...{name[-_LONGEST_SHOWN // 2 :]}"
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in name)


def safe_names(names: Collection[str]) -> str:
    text = ", ".join(map(safe_name, sorted(names)[:_MOST_LISTED]))
    more = len(names) - _MOST_LISTED
    return f"{text} and {more} more" if more > 0 else text
