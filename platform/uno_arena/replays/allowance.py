"""How much replaying one visitor may ask for, and how much a web process does at once."""

import contextlib
import threading
from collections.abc import Iterator
from datetime import timedelta

from django.conf import settings
from django.http import HttpRequest

from uno_arena.accounts.models import User, Viewer
from uno_arena.accounts.signin import client_address
from uno_arena.core.errors import RateLimitError
from uno_arena.core.rate_limits import spend_steadily

#: A usual match of 100 games. A longer one counts as several.
DECISIONS_IN_A_LOG = 60_000
#: Fewer than a web process has threads, so that some are always free for pages.
AT_ONCE = 5
AT_ONCE_FOR_A_VISITOR = 3
_RETRY_SECONDS = 2

_under_way: list[str] = []
_lock = threading.Lock()


def visitor_of(request: HttpRequest, viewer: Viewer) -> str:
    """Name whose limit a request counts against: its account's, or else its address's."""
    return f"user {viewer.pk}" if isinstance(viewer, User) else client_address(request)


@contextlib.contextmanager
def replaying(visitor: str, decisions: int) -> Iterator[None]:
    """Admit the replay of this many decisions, or raise RateLimitError and count nothing."""
    with _lock:
        if len(_under_way) >= AT_ONCE or _under_way.count(visitor) >= AT_ONCE_FOR_A_VISITOR:
            raise RateLimitError(
                "The site is busy making other logs and replays. Try again in a few seconds.",
                _RETRY_SECONDS,
            )
        _under_way.append(visitor)
    try:
        logs = max(1, decisions / DECISIONS_IN_A_LOG)
        spend_steadily("logs", visitor, logs, settings.LOGS_PER_MINUTE, timedelta(minutes=1))
        yield
    finally:
        _under_way.remove(visitor)
