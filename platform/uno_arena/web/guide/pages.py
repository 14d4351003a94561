"""The pages that belong to no league: the guide, the manual and the icon."""

from django.contrib.auth.decorators import login_not_required
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.templatetags.static import static

from uno_arena.web import manual
from uno_arena.web.request import public_url

_EXAMPLE_CARDS = ("R5", "Y9", "GS", "BR", "Y+2", "W", "W+4")


@login_not_required
def guide(request: HttpRequest) -> HttpResponse:
    """Show what a first bot needs, in sections quoted from the manual."""
    context = {"examples": _EXAMPLE_CARDS, "site": public_url(request), "pages": manual.contents()}
    return render(request, "guide/guide.html", context)


@login_not_required
def manual_page(request: HttpRequest, name: str) -> HttpResponse:
    if name not in manual.PAGES:
        raise Http404
    opening, *sections = manual.sections(name)
    context = {"name": name, "opening": opening, "sections": sections, "pages": manual.contents()}
    return render(request, "guide/manual.html", context)


@login_not_required
def icon(request: HttpRequest) -> HttpResponse:
    """Browsers ask for this on pages that name no icon, such as the admin's."""
    return redirect(static("web/mark.svg"))
