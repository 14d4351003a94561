"""Uploading a bot, as a file or from the editor."""

from http import HTTPStatus

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.csrf import csrf_exempt, csrf_protect

from sandbox.limits import MIB
from uno_arena.accounts.models import User
from uno_arena.bots import uploads
from uno_arena.bots.source import LARGEST_SHOWN, source_files
from uno_arena.core.http import declared_size
from uno_arena.entrants.access import deadline_of, entrant_of, team_of, why_not_enter
from uno_arena.leagues.models import League, is_past
from uno_arena.operations.status import why_no_work
from uno_arena.practice.staircase import next_to_beat, staircase
from uno_arena.web.bots.forms import UploadForm
from uno_arena.web.errors import error_page
from uno_arena.web.refusals import refusal_in_form
from uno_arena.web.rendering import league_context
from uno_arena.web.request import query_number, signed_in
from uno_arena.workflows.lookup import find_league
from uno_workbench.starter import starter_source

#: Beside the file, a request carries the editor's text and the form's other fields.
_ROOM_FOR_FIELDS = 2 * LARGEST_SHOWN


@csrf_exempt
@login_required(login_url="signup")
def upload(request: HttpRequest, slug: str) -> HttpResponse:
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
def _upload(request: HttpRequest, league: League) -> HttpResponse:
    user = signed_in(request)
    if request.method == "POST":
        form = UploadForm(request.POST, request.FILES)
    else:
        form = UploadForm(initial=_starting_point(request, user, league))
    closed, deadline = why_not_enter(user, league), deadline_of(entrant_of(user, league), league)
    if form.is_valid() and not closed:
        with refusal_in_form(form):
            version, new = uploads.upload(user, league, form.cleaned_data["name"], *form.source())
            if not new:
                messages.info(request, f"This is the same as version {version.number}.")
            return redirect("version", version.pk)
    stairs = staircase(user, league)
    context = {
        "stairs": stairs,
        "next_stair": next_to_beat(stairs),
        "form": form,
        "closed": closed,
        "deadline": deadline,
        "late": deadline and is_past(deadline),
        "team": team_of(user, league),
        "stalled": why_no_work(),
        "limits": league.sandbox_limits,
        "own_names": league.bots.owned_by(user).values_list("name", flat=True),
    }
    return render(request, "bots/upload.html", league_context(request, league, "upload") | context)


def _starting_point(request: HttpRequest, user: User, league: League) -> dict[str, str]:
    """Fill the editor with the starter bot, or with `?from=` one of the author's versions."""
    own = league.versions.filter(Q(bot__in=league.bots.owned_by(user)) | Q(uploaded_by=user))
    version = own.filter(pk=query_number(request, "from") or 0).first()
    if version is None:
        return {"code": starter_source()}
    files = source_files(version)
    # The editor holds one file, and would silently drop a bundle's others.
    return {"name": version.bot.name, "code": (files[0].text or "") if len(files) == 1 else ""}
