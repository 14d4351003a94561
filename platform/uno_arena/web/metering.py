"""Keep each visitor's expensive pages within their share of the web processes."""

from functools import wraps

from django.http import HttpRequest, HttpResponseBase

from uno_arena.core.rate_limits import metered
from uno_arena.replays.allowance import visitor_of
from uno_arena.web.refusals import Arguments, Request, View, refusal_as_page

GUEST_KEY = "guest"
"""In a visitor's session, the key under which their games by hand are kept."""


def guest_or_visitor(request: HttpRequest, guest: str = "") -> str:
    """As `visitor_of`, but guests who have a cookie count apart, since a room shares an address."""
    guest = guest or request.session.get(GUEST_KEY, "")
    is_guest = guest and not request.user.is_authenticated
    return f"guest {guest}" if is_guest else visitor_of(request, request.user)


def expensive(view: View[Request, Arguments]) -> View[Request, Arguments]:
    """Mark a view whose cost its visitor can choose, by their upload or by their pace."""

    @refusal_as_page("Not so fast")
    @wraps(view)
    def charged(
        request: Request, /, *args: Arguments.args, **kwargs: Arguments.kwargs
    ) -> HttpResponseBase:
        with metered(guest_or_visitor(request)):
            return view(request, *args, **kwargs)

    return charged
