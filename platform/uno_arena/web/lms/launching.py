"""From a click in an LMS to the assignment's page."""

import secrets

from django.contrib import messages
from django.contrib.auth import login
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.http import urlencode
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters

from uno_arena.core.errors import NotAllowedError
from uno_arena.core.text import digest
from uno_arena.lms import entry, launches
from uno_arena.web.accounts.forms import SignInForm
from uno_arena.web.lms.choosing import choice_page
from uno_arena.web.lms.framing import framed
from uno_arena.web.refusals import refusal_as_page
from uno_arena.web.request import public_url

_BROWSER = "lti_browser"
_HINTS = ("login_hint", "lti_message_hint")


@framed
def begin(request: HttpRequest) -> HttpResponse:
    given = (request.POST or request.GET).dict()
    platform = launches.find_platform(given.get("iss", ""), given.get("client_id", ""))
    is_choosing = given.get("target_link_uri", "").endswith(reverse("lti-choose"))
    # A frame may have no cookies, and an LMS may answer only once, so the window comes first.
    if request.headers.get("Sec-Fetch-Dest") in ("iframe", "frame") and not is_choosing:
        return render(request, "lms/open.html", {"again": f"{request.path}?{urlencode(given)}"})
    browser = request.COOKIES.get(_BROWSER) or secrets.token_urlsafe(24)
    hints = {name: given[name] for name in _HINTS if name in given}
    launch_url = public_url(request, "lti-launch")
    response = HttpResponseRedirect(launches.sign_in_url(platform, hints, browser, launch_url))
    secure = request.is_secure()
    # An LMS's POST brings no Lax cookie, so a second launch would otherwise undo the first's.
    response.set_cookie(
        _BROWSER, browser, secure=secure, httponly=True, samesite="None" if secure else "Lax"
    )
    return response


@framed
def launch(request: HttpRequest) -> HttpResponse:
    received, secret = launches.receive(request)
    if launches.message_of(received).choosing:
        return choice_page(request, received, secret)
    entry.find_assignment(received)
    return redirect("lti-enter", secret)  # The site's cookies come with a GET, but not this POST.


@login_not_required
@never_cache
@sensitive_post_parameters()
@refusal_as_page("The assignment can't be opened")
def enter(request: HttpRequest, secret: str) -> HttpResponse:
    received = launches.find_launch(secret)
    # Or a stranger could have someone work in the stranger's account, by sending them this link.
    if received.browser != digest(request.COOKIES.get(_BROWSER, "")):
        raise NotAllowedError("It began in another browser, or cookies are off. Open it again.")
    context, _ = entry.find_assignment(received)
    proved = entry.account_to_prove(received, context)
    if proved and proved != request.user:
        messages.info(request, "You have an account here already. Sign in to it, to go on.")
        return redirect(f"{reverse('signin')}?{urlencode({'next': request.path})}")
    is_new = not proved and not entry.known_account(received)
    # Whoever is signed in may be this person, or the last one to use a shared computer.
    if is_new and request.user.is_authenticated and "new" not in request.POST:
        form = SignInForm(request, request.POST or None, initial={"username": request.user})
        if not form.is_valid():
            page = {"form": form, "platform": received.platform}
            return render(request, "lms/whose.html", page)
        proved = form.get_user()
    user, league = entry.enter(received, proved)
    login(request, user)
    return redirect("league", league.slug)
