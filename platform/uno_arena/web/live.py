"""Pages with a part that htmx refreshes in place."""

from collections.abc import Mapping

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.cache import patch_vary_headers


def is_refresh(request: HttpRequest) -> bool:
    """Whether htmx is asking for the live part of a page that the reader already has."""
    return request.headers.get("HX-Request") == "true"


def render_live(
    request: HttpRequest, page: str, fragment: str, context: Mapping[str, object]
) -> HttpResponse:
    """Render the page, or only its fragment for htmx. A cache never takes one for the other."""
    response = render(request, fragment if is_refresh(request) else page, context)
    patch_vary_headers(response, ["HX-Request"])
    return response
