"""A worker's row in the database, by which the site knows that the worker is alive."""

import os
import secrets
import socket

from django.conf import settings
from django.db import connection
from django.db.models import QuerySet
from django.db.models.functions import Now

from arena.rules import REVISION
from uno_arena.environment import SettingError
from uno_arena.jobs import folder_broker
from uno_arena.jobs.models import Installation, Worker
from uno_arena.workflows.preparation import needs_migrating

# The name is kept in the environment, so that the pool's children have it however they start.
_NAME = "UNO_WORKER_NAME"
_REDIS = "redis"


def choose_name() -> None:
    """Name this process and its children. Process ids alone can repeat."""
    os.environ[_NAME] = f"{socket.gethostname()[:70]}:{os.getpid()}:{secrets.token_hex(2)}"


def worker_name() -> str:
    return os.environ[_NAME]


def own_row() -> QuerySet[Worker]:
    return Worker.objects.filter(name=worker_name())


def report_alive(name: str, **columns: object) -> None:
    columns |= {"revision": REVISION, "seen_at": Now()}
    if not Worker.objects.filter(name=name).update(**columns):
        Worker.objects.create(name=name, **columns)


def own_broker() -> str:
    """The value of `Installation.broker` for the broker that this process uses."""
    return _REDIS if settings.REDIS_URL else folder_broker.identity()


def check_site() -> None:
    """Raise unless the database holds a site of this release, whose messages would arrive here."""
    if needs_migrating():
        raise SettingError(
            "The database holds no site of this release. Start `uno-arena serve` on it first, "
            "or check DATABASE_URL and --data."
        )
    sites = Installation.current().broker
    if settings.REDIS_URL:
        if sites not in ("", _REDIS):
            raise SettingError("The site runs without Redis. Start it with this REDIS_URL first.")
    elif sites == _REDIS:
        raise SettingError("The site runs on Redis. Set REDIS_URL here as it is set there.")
    elif not sites or connection.vendor == "sqlite":
        own_broker()  # A site that has never been served from here has no folder yet.
    elif not (folder_broker.folder().is_dir() and own_broker() == sites):
        raise SettingError(
            "A worker on another machine needs Redis. Set the same REDIS_URL here and for the "
            "site. On the site's own machine, name its data folder with --data or UNO_ARENA_DATA."
        )
