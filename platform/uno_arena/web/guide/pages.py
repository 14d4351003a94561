"""The pages that belong to no league: the guide, the manual, the authors' kit and the icon."""

from django.contrib.auth.decorators import login_not_required
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.loader import render_to_string
from django.templatetags.static import static
from django.utils.html import escape
from django.views.decorators.http import require_safe

from uno_arena.web import manual
from uno_arena.web.guide import kit
from uno_arena.web.request import public_url

_EXAMPLE_CARDS = ("R5", "Y9", "GS", "BR", "Y+2", "W", "W+4")
# Where the authors' pages of the manual name a site, they give this one.
_ANY_SITE = "http://127.0.0.1:8000"


@login_not_required
def guide(request: HttpRequest) -> HttpResponse:
    """Show what a first bot needs, in sections quoted from the manual."""
    context = {"examples": _EXAMPLE_CARDS, "site": public_url(request), "pages": manual.contents()}
    return _naming_this_site(request, render_to_string("guide/guide.html", context, request))


@login_not_required
def manual_page(request: HttpRequest, name: str) -> HttpResponse:
    if name not in manual.PAGES:
        raise Http404
    opening, *sections = manual.sections(name)
    context = {"name": name, "opening": opening, "sections": sections, "pages": manual.contents()}
    page = render_to_string("guide/manual.html", context, request)
    for_authors = manual.PAGES[name].parent.name == "authors"
    return _naming_this_site(request, page) if for_authors else HttpResponse(page)


@login_not_required
@require_safe
def download_kit(request: HttpRequest) -> HttpResponse:
    """Its address is the same in every release, so no cache may keep it."""
    headers = {"Cache-Control": "no-store", "Content-Disposition": "attachment"}
    return HttpResponse(kit.archive(), content_type="application/gzip", headers=headers)


@login_not_required
def icon(request: HttpRequest) -> HttpResponse:
    """Browsers ask for this on pages that name no icon, such as the admin's."""
    return redirect(static("web/mark.svg"))


def _naming_this_site(request: HttpRequest, page: str) -> HttpResponse:
    return HttpResponse(page.replace(_ANY_SITE, escape(public_url(request))))
