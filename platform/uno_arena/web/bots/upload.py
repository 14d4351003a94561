"""Uploading a bot, as a file or from the editor."""

from http import HTTPStatus

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.csrf import csrf_exempt, csrf_protect

from sandbox.limits import MIB
from uno_arena.bots import uploads
from uno_arena.bots.source import LARGEST_SHOWN
from uno_arena.core.errors import RefusalError
from uno_arena.core.http import declared_size
from uno_arena.entrants.access import why_not_enter
from uno_arena.leagues.models import League
from uno_arena.web.bots.forms import UploadForm
from uno_arena.web.classroom.assignment import estimate_context
from uno_arena.web.errors import error_page
from uno_arena.web.practice.workspace import workspace
from uno_arena.web.refusals import refusal_in_form
from uno_arena.web.request import HtmxRequest, signed_in
from uno_arena.workflows.lookup import find_league

#: Beside the file, a request carries the editor's text and the form's other fields.
_ROOM_FOR_FIELDS = 2 * LARGEST_SHOWN


@csrf_exempt
@login_required(login_url="signup")
def upload(request: HtmxRequest, slug: str) -> HttpResponse:
    league = find_league(request.user, slug)
    return refuse_if_too_large(request, league) or _upload(request, league)


def refuse_if_too_large(request: HttpRequest, league: League) -> HttpResponse | None:
    """Call it before the CSRF check, which reads the whole body."""
    limit = league.sandbox_limits.upload_mib
    if declared_size(request) > limit * MIB + _ROOM_FOR_FIELDS:
        advice = f"An upload may be at most {limit} MiB. Go back and choose a smaller file."
        return error_page(request, HTTPStatus.REQUEST_ENTITY_TOO_LARGE, "That is too large", advice)
    return None


@csrf_protect
def _upload(request: HtmxRequest, league: League) -> HttpResponse:
    user = signed_in(request)
    if request.method != "POST":
        return workspace(request, league, None)
    form = UploadForm(request.POST, request.FILES)
    if request.htmx:
        return _upload_in_place(request, league, form)
    if form.is_valid() and not why_not_enter(user, league):
        with refusal_in_form(form):
            version, new = uploads.upload(user, league, form.cleaned_data["name"], *form.source())
            if not new:
                messages.info(request, f"This is the same as version {version.number}.")
            return redirect("version", version.pk)
    return workspace(request, league, form)


def _upload_in_place(request: HttpRequest, league: League, form: UploadForm) -> HttpResponse:
    """Answer with the verdict alone, for the workspace's console."""
    try:
        form.check()
        name = form.cleaned_data["name"]
        version, new = uploads.upload(signed_in(request), league, name, *form.source())
    except RefusalError as refusal:
        return render(request, "practice/trial_result.html", {"refusal": refusal})
    context = estimate_context(version) | {"version": version, "new": new}
    return render(request, "practice/uploaded.html", context)
