"""What belongs to no league: the bot guide, the icon and the health check."""

from django.db import Error
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.templatetags.static import static
from django.views.decorators.cache import never_cache

from sandbox.limits import Limits
from uno_arena.leagues.models import League
from uno_arena.web.request import public_url


def guide(request: HttpRequest) -> HttpResponse:
    context = {
        "examples": ["R5", "Y9", "GS", "BR", "Y+2", "W", "W+4"],
        "limits": Limits(),
        "site_url": public_url(request),
    }
    return render(request, "guide.html", context)


def icon(request: HttpRequest) -> HttpResponse:
    """Browsers ask for this on pages that name no icon, such as the admin's."""
    return redirect(static("web/mark.svg"))


@never_cache
def health(request: HttpRequest) -> HttpResponse:
    """200 only if the database answers and has the site's tables."""
    try:
        League.objects.exists()
    except Error:
        return HttpResponse("The database is not ready.\n", "text/plain", status=503)
    return HttpResponse("ok\n", "text/plain")
