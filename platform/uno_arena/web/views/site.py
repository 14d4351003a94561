"""The pages that belong to no league: the guide, the manual, the icon and the health check."""

from django.db import Error
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.templatetags.static import static
from django.views.decorators.cache import never_cache

from uno_arena.leagues.models import League
from uno_arena.web import manual
from uno_arena.web.request import public_url

_EXAMPLE_CARDS = ("R5", "Y9", "GS", "BR", "Y+2", "W", "W+4")


def guide(request: HttpRequest) -> HttpResponse:
    """Show what a first bot needs, in sections quoted from the manual."""
    context = {"examples": _EXAMPLE_CARDS, "site": public_url(request), "pages": manual.contents()}
    return render(request, "guide/guide.html", context)


def manual_page(request: HttpRequest, name: str) -> HttpResponse:
    if name not in manual.PAGES:
        raise Http404
    opening, *sections = manual.sections(name)
    context = {"name": name, "opening": opening, "sections": sections, "pages": manual.contents()}
    return render(request, "guide/manual.html", context)


def icon(request: HttpRequest) -> HttpResponse:
    """Browsers ask for this on pages that name no icon, such as the admin's."""
    return redirect(static("web/mark.svg"))


@never_cache
def health(request: HttpRequest) -> HttpResponse:
    """Answer 200 only if the database is up and has the site's tables."""
    try:
        League.objects.exists()
    except Error:
        return HttpResponse("The database is not ready.\n", "text/plain", status=503)
    return HttpResponse("ok\n", "text/plain")
