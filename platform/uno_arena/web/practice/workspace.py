"""The workspace: the page on which a bot is written, tried and uploaded."""

import json

from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from arena.rules import Rules
from uno_arena.bots.models import Version
from uno_arena.bots.source import source_files
from uno_arena.entrants.access import deadline_of, entrant_of, team_of, why_not_enter
from uno_arena.leagues.models import League, is_past
from uno_arena.operations.status import why_no_work
from uno_arena.practice.drafts import draft_of
from uno_arena.practice.models import Draft
from uno_arena.practice.staircase import next_to_beat, staircase
from uno_arena.web.bots.forms import UploadForm
from uno_arena.web.practice.reference import REFERENCE, completions
from uno_arena.web.rendering import league_context
from uno_arena.web.request import query_number, signed_in
from uno_workbench.starter import starter_source

VERSIONS_LISTED = 10


def workspace(request: HttpRequest, league: League, refused: UploadForm | None) -> HttpResponse:
    """Open a refused upload, or `?from=` one of the entrant's versions, or else the draft."""
    user = signed_in(request)
    own = league.versions.filter(Q(bot__in=league.bots.owned_by(user)) | Q(uploaded_by=user))
    own = own.filter(erased=False).select_related("bot", "uploaded_by").order_by("-pk")
    draft = draft_of(user, league) or Draft(code=starter_source())
    start = {"name": draft.name, "code": draft.code}
    opened, code = own.filter(pk=query_number(request, "from") or 0).first(), None
    if opened:
        code = _only_file(opened)
        start = {"name": opened.bot.name, "code": draft.code if code is None else code}
    stairs, deadline = staircase(user, league), deadline_of(entrant_of(user, league), league)
    climbed = stairs.index(next_to_beat(stairs) or stairs[-1])
    context = {
        "form": refused or UploadForm(initial=start),
        "draft": draft,
        "starter": starter_source(),
        "opened": opened,
        "is_editable": code is not None,
        "versions": own[:VERSIONS_LISTED],
        "stairs": stairs,
        "open_stair": stairs[max(climbed, draft.lesson)],
        "lessons_hold": league.players == 2 and league.rule_set == Rules(),
        "reference": REFERENCE,
        "completions": json.dumps(completions()),
        "closed": why_not_enter(user, league),
        "deadline": deadline,
        "late": deadline and is_past(deadline),
        "team": team_of(user, league),
        "stalled": why_no_work(),
        "limits": league.sandbox_limits,
        "own_names": league.bots.owned_by(user).values_list("name", flat=True),
    }
    context |= league_context(request, league, "upload")
    return render(request, "practice/workspace.html", context)


def _only_file(version: Version) -> str | None:
    """The editor holds one file, and would silently drop a bundle's others."""
    files = source_files(version)
    return files[0].text if len(files) == 1 else None
