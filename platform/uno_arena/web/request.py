"""Read from a request who is asking, what they ask for, and the site's own address."""

from collections.abc import Sequence
from typing import Any

from django.conf import settings
from django.core.paginator import Page, Paginator
from django.db.models import QuerySet
from django.http import HttpRequest, QueryDict
from django.urls import reverse
from django.utils.http import url_has_allowed_host_and_scheme
from django_htmx.middleware import HtmxDetails

from uno_arena.accounts.models import User
from uno_arena.entrants.access import entrant_of
from uno_arena.leagues.models import League

#: Past any id, and within what both databases can compare.
_LONGEST_NUMBER = 18


class HtmxRequest(HttpRequest):
    """A request with django-htmx's flags. `htmx` is true when only a fragment is wanted."""

    htmx: HtmxDetails


def signed_in(request: HttpRequest) -> User:
    """Return the user of a view that is not marked as public."""
    assert isinstance(request.user, User)
    return request.user


def onward_path(request: HttpRequest) -> str:
    """The path in `?next=`, if it is on this site."""
    onward = request.GET.get("next", "")
    is_ours = url_has_allowed_host_and_scheme(onward, None) and onward.startswith("/")
    return onward if is_ours else ""


def own_entrant_id(request: HttpRequest, league: League) -> int | None:
    """The entrant whose bots a league's pages mark as the reader's own."""
    entrant = entrant_of(request.user, league)
    return entrant.pk if entrant else None


def query_number(request: HttpRequest, name: str) -> int | None:
    """A whole number from the query string, or None for anything else."""
    return number_in(request.GET, name)


def number_in(fields: QueryDict, name: str) -> int | None:
    text = fields.get(name, "")
    return int(text) if text.isdecimal() and len(text) <= _LONGEST_NUMBER else None


def paginate(request: HttpRequest, rows: Sequence[Any] | QuerySet[Any], size: int) -> "Page[Any]":
    """Return the page of `rows` that `?page=` asks for, or the nearest that exists."""
    return Paginator(rows, size).get_page(request.GET.get("page"))


def public_url(request: HttpRequest, view: str = "", *args: object) -> str:
    """Make a full address for a mail or the clipboard, under the site's own if it has one."""
    site: str = settings.SITE_URL or request.build_absolute_uri("/")
    return site.rstrip("/") + (reverse(view, args=args) if view else "")
