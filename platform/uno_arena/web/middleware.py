"""Refusal of oversized requests, before any of the body is read."""

from collections.abc import Callable
from http import HTTPStatus

from django.http import HttpRequest, HttpResponse
from django.utils.deprecation import MiddlewareMixin

from sandbox.limits import MIB
from uno_arena.core.http import declared_size
from uno_arena.web.errors import error_page

FORM_LIMIT = 4 * MIB


class BodyLimit(MiddlewareMixin):
    """Caps every form's size, as Django would spool a file of any size to disk.

    The body is first read by the CSRF check. Views exempt from it, which are the upload page and
    the API, apply their league's own limit instead.
    """

    def process_view(
        self, request: HttpRequest, view: Callable[..., HttpResponse], *_: object
    ) -> HttpResponse | None:
        if declared_size(request) <= FORM_LIMIT or getattr(view, "csrf_exempt", False):
            return None
        advice = f"This form takes at most {FORM_LIMIT // MIB} MiB. Go back and send less."
        return error_page(None, HTTPStatus.REQUEST_ENTITY_TOO_LARGE, "That is too large", advice)
