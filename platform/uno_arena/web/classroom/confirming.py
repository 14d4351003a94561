"""Show staff which released marks an action would change, before it does."""

from functools import wraps

from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import render
from django.utils.http import url_has_allowed_host_and_scheme

from uno_arena.classroom.history import UnconfirmedError
from uno_arena.classroom.models import Mark, MarkChange, RosterEntry
from uno_arena.web.refusals import Arguments, Request, View

_SEEN = "seen"


def seen(request: HttpRequest) -> str:
    """What the staff have agreed to, for an operation's `seen`."""
    return request.POST.get(_SEEN, "")


def asks_before_changing_marks(view: View[Request, Arguments]) -> View[Request, Arguments]:
    """Answer with the changes, above a button that sends the same form again."""

    @wraps(view)
    def asking(
        request: Request, /, *args: Arguments.args, **kwargs: Arguments.kwargs
    ) -> HttpResponseBase:
        try:
            return view(request, *args, **kwargs)
        except UnconfirmedError as question:
            rows: list[tuple[Mark, MarkChange | None]] = [(c.mark, c) for c in question.changes]
            rows += [(mark, None) for mark in question.awaited]
            leagues = {mark.run.league_id for mark, _ in rows}
            listed = RosterEntry.objects.filter(cohort__leagues__in=leagues)
            names = dict(listed.values_list("user", "name"))
            sent = dict(request.POST.lists()) | {_SEEN: [question.summary]}
            context = {
                "warning": question.warning,
                "rows": [(names.get(mark.user_id) or mark.user, mark, new) for mark, new in rows],
                "fields": [(name, value) for name, values in sent.items() for value in values],
                "back": _previous_page(request),
            }
            return render(request, "classroom/confirm_marks.html", context)

    return asking


def _previous_page(request: HttpRequest) -> str:
    address = request.headers.get("Referer", "")
    return address if url_has_allowed_host_and_scheme(address, request.get_host()) else "/"
