"""gunicorn's configuration under `uno-arena serve`, which gives the rest as flags."""

import contextlib
from typing import Any

from sandbox.limits import BOUNDS, KIB, MIB

_LARGEST_BODY = int(BOUNDS["upload_mib"].high + 1) * MIB
_PIECE = 64 * KIB


def post_request(worker: object, request: object, environ: dict[str, Any]) -> None:
    """Read and drop what is left of a body that was refused unread.

    Most clients send all of it before they listen. Cut off, they would report a broken
    connection, and their user would never see the reason.
    """
    if body := environ.get("wsgi.input"):
        with contextlib.suppress(OSError):
            for _ in range(_LARGEST_BODY // _PIECE):
                if not body.read(_PIECE):
                    break
