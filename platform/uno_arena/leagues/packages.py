"""The packages that this site offers to its leagues' bots."""

from collections.abc import Collection, Iterable

from django.conf import settings

from sandbox.packages import SETTING, USUAL, installed, version_of
from uno_arena.core.errors import InvalidError


def offered() -> tuple[str, ...]:
    return installed(settings.BOT_PACKAGES)


def for_a_new_league() -> tuple[str, ...]:
    return tuple(name for name in USUAL if name in offered())


def versions(names: Iterable[str]) -> dict[str, str | None]:
    """A package that the site no longer offers has None."""
    return {name: version_of(name) if name in offered() else None for name in names}


def check_offered(names: Collection[str], had: Collection[str]) -> None:
    """A league may keep what it `had`, so that its other terms can still be changed."""
    for name in names:
        if name not in offered() and name not in had:
            raise InvalidError(
                f"This site doesn't offer {name}. It offers {', '.join(offered()) or 'none'}. "
                f"An admin can install a package, and name it in {SETTING}.",
                field="packages",
            )
