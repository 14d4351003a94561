"""What a student sees of an assignment: their deadline and entry, and the targets that it meets."""

from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from uno_arena.bots.access import may_inspect
from uno_arena.bots.models import Version
from uno_arena.classroom.estimates import estimate_of
from uno_arena.classroom.marks import scheme_for
from uno_arena.classroom.models import course_of
from uno_arena.leagues.models import League, Membership
from uno_arena.web.request import signed_in
from uno_arena.workflows.agenda import assignment_for
from uno_arena.workflows.lookup import find_version


def assignment_context(request: HttpRequest, league: League) -> dict[str, object]:
    """Gather what comes before the ladder, for `leagues/league.html`."""
    scheme = scheme_for(league)
    context: dict[str, object] = {"scheme": scheme}
    role = Membership.Role.ENTRANT
    if league.memberships.filter(user=request.user.pk or 0, role=role).exists():
        context["marked"] = league.tournaments.exclude(released_at=None)
        if scheme.lines or course_of(league):
            context["own"] = own = assignment_for(signed_in(request), league, role)
            context |= estimate_context(own.entry) if own.entry else {}
    return context


def estimate_context(version: Version) -> dict[str, object]:
    """Gather `classroom/estimate.html`. Once a season is over, no more games are played for one."""
    wanted = version.status != Version.Status.REJECTED and not version.league.sealed_at
    return {"estimated": version, "estimate": estimate_of(version) if wanted else None}


def estimate(request: HttpRequest, pk: int) -> HttpResponse:
    """The part of a page that refreshes itself until the estimate is ready."""
    version = find_version(request.user, pk)
    if not may_inspect(request.user, version):
        raise PermissionDenied("An estimate is for the bot's entrant and the league's staff.")
    return render(request, "classroom/estimate.html", estimate_context(version))
