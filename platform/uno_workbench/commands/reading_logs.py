"""Turns the errors from reading a log into a command's message and exit status."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from arena.records.verify import LogError
from uno_workbench.commands.outcome import CommandError, Status
from uno_workbench.replaying.games import NoSuchGameError


@contextmanager
def reading(path: Path) -> Iterator[None]:
    try:
        yield
    except LogError as error:
        raise CommandError(f"{path}: {error}", Status.FAILED_CHECK) from error
    except NoSuchGameError as error:
        raise CommandError(str(error)) from error
    except OSError as error:
        raise CommandError(f"{path} can't be read: {error.strerror}.") from error
