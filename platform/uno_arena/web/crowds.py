"""Keep a crowd's open pages from taking the cores that the matches need."""

from http import HTTPStatus
from time import monotonic, thread_time

from django.core.cache import cache
from django.http import HttpRequest, HttpResponse

from uno_arena.core.http import Handler

#: The ids of the parts that spectators' pages refresh, and that are made anew for each reader.
WATCHED_PARTS = {"ladder", "activity", "leaders", "matches", "result", "scoreboard"}
#: Of a core, for each web process.
SHARE = 0.08
#: How far ahead of their share the refreshes may run.
CREDIT_SECONDS = 10
_PAID_AT = "refreshes-paid-at"


def limit_refreshes(get_response: Handler) -> Handler:
    """Past their share, answer refreshes with no content, which htmx takes as no change."""

    def middleware(request: HttpRequest) -> HttpResponse:
        if request.headers.get("HX-Trigger") not in WATCHED_PARTS:
            return get_response(request)
        if _seconds_owed() > CREDIT_SECONDS:
            return HttpResponse(status=HTTPStatus.NO_CONTENT, headers={"Cache-Control": "no-store"})
        began = thread_time()
        response = get_response(request)
        cache.set(_PAID_AT, monotonic() + _seconds_owed() + (thread_time() - began) / SHARE)
        return response

    return middleware


def _seconds_owed() -> float:
    paid_at: float = cache.get(_PAID_AT, 0.0)
    return max(paid_at - monotonic(), 0.0)
