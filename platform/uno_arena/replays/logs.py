"""Sending a match's log, which is made from its record as it goes."""

import threading
from collections.abc import Iterator

from django.http import HttpRequest, StreamingHttpResponse
from django.views.decorators.gzip import gzip_page

from arena.records.log import log_pieces
from uno_arena.accounts.models import Viewer
from uno_arena.core.http import JSON_LINES, download
from uno_arena.matches.models import Match
from uno_arena.matches.records import check_replayable, load_record
from uno_arena.replays.allowance import replaying, visitor_of

# Logs take turns, a piece each, so that together they slow a process's pages no more than one.
_turn = threading.Lock()


@gzip_page
def log_download(request: HttpRequest, viewer: Viewer, match: Match) -> StreamingHttpResponse:
    """Stream the log, compressed if the client allows it, or raise a refusal."""
    pieces = _pieces(match, visitor_of(request, viewer))
    next(pieces)
    return download(pieces, JSON_LINES, f"match-{match.pk}.jsonl")


def _pieces(match: Match, visitor: str) -> Iterator[str]:
    """Yield "" once the download is admitted, so that a refusal comes before any header."""
    check_replayable(match)
    with replaying(visitor, sum(seat.decisions for seat in match.seats.all())):
        pieces = log_pieces(load_record(match))
        yield ""
        while True:
            with _turn:
                piece = next(pieces, None)
            if piece is None:
                return
            yield piece
