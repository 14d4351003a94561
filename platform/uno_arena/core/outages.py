"""Carrying on while the database is away, locked or full."""

import contextlib
import logging
import time
from collections.abc import Iterator

from django.db import InterfaceError, OperationalError, connection

OUTAGES = (OperationalError, InterfaceError)
"""Any other error from the database is a fault in the code."""

log = logging.getLogger(__name__)


@contextlib.contextmanager
def surviving_outages(pause: float = 0) -> Iterator[None]:
    """Log an outage, wait `pause` seconds, and go on after the block with a new connection."""
    try:
        yield
    except OUTAGES as error:
        log.warning("database unavailable", extra={"cause": str(error)})
        connection.close()
        time.sleep(pause)


@contextlib.contextmanager
def logging_faults(**about: object) -> Iterator[None]:
    """Keep a fault in one league or tournament from holding up the others. An outage passes."""
    try:
        yield
    except OUTAGES:
        raise
    except Exception:
        log.exception("could not advance", extra=about)
