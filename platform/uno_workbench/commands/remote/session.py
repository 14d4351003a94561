"""Reaches the site that `login` remembered, for the commands that need one."""

from collections.abc import Iterator
from contextlib import contextmanager
from http import HTTPStatus

from uno_workbench.commands.outcome import CommandError, Status
from uno_workbench.remote.client import Client, RefusedError, SiteError
from uno_workbench.remote.credentials import NoLoginError, load_login


@contextmanager
def logged_in() -> Iterator[Client]:
    """Give the saved login's client, and turn its failures into a `CommandError`."""
    try:
        yield load_login()
    except NoLoginError as error:
        raise CommandError(str(error)) from error
    except RefusedError as error:
        too_large = error.status == HTTPStatus.REQUEST_ENTITY_TOO_LARGE
        status = Status.FAILED_CHECK if too_large else Status.BAD_INPUT
        raise CommandError(str(error), status) from error
    except SiteError as error:
        raise CommandError(str(error), Status.HOST_FAULT) from error
