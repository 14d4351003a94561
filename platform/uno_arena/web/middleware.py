"""Refusal of oversized requests, before any of the body is read."""

from contextlib import suppress
from http import HTTPStatus

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.urls import Resolver404, ResolverMatch, resolve
from django.utils.deprecation import MiddlewareMixin

from sandbox.limits import KIB, MIB
from uno_arena.core.http import FORM_LIMIT, JSON_LIMIT, declared_size
from uno_arena.core.text import storable
from uno_arena.leagues.models import League
from uno_arena.web.errors import error_page

#: The routes that take a bot. They apply their league's own limit.
_UPLOADS = {"upload", "try", "api:upload_bot", "api:list_bots"}


class BodyLimit(MiddlewareMixin):
    """Caps every other request's size, as Django would spool a file of any size to disk."""

    def process_view(self, request: HttpRequest, *_: object) -> HttpResponse | None:
        route = request.resolver_match
        if declared_size(request) <= FORM_LIMIT or route is None or route.view_name in _UPLOADS:
            return None
        status = HTTPStatus.REQUEST_ENTITY_TOO_LARGE
        advice = f"This request may be at most {FORM_LIMIT // MIB} MiB. Send less."
        if route.namespace == "api":
            advice += f" A JSON body may be at most {JSON_LIMIT // KIB} KiB."
            return JsonResponse({"detail": advice}, status=status)
        return error_page(None, status, "That is too large", advice)


def largest_body(path: str) -> int:
    """A size past which the site is sure to refuse a request to this path without reading it."""
    with suppress(Resolver404):
        if league := _league_uploaded_to(resolve(path)):
            return max(FORM_LIMIT, (league.sandbox_limits.upload_mib + 1) * MIB)
    return FORM_LIMIT


def _league_uploaded_to(route: ResolverMatch) -> League | None:
    slug = route.kwargs.get("slug") or route.kwargs.get("league", "")
    return (
        League.objects.filter(slug=storable(slug)).first() if route.view_name in _UPLOADS else None
    )
