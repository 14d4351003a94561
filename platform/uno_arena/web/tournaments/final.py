"""A finished tournament, presented for a projector: its entrants, its duels and its podium."""

from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from uno_arena.core.errors import ConflictError, NotAllowedError
from uno_arena.leagues.access import is_teacher
from uno_arena.replays.allowance import visitor_of
from uno_arena.tournaments import showing
from uno_arena.tournaments.models import Tournament
from uno_arena.tournaments.standings import Standings, standings_of
from uno_arena.web.refusals import refusal_as_message, refusal_as_page
from uno_arena.web.request import signed_in
from uno_arena.web.staff import find_own_tournament
from uno_arena.web.tournaments.slides import rounds_of, slides_of
from uno_arena.workflows.lookup import find, find_standings

#: Only the duels among this many of the best are shown, or a large field would take all night.
ENTRANTS_SHOWN = 8


@login_not_required
@refusal_as_page("This final can't be shown yet")
def present(request: HttpRequest, pk: int) -> HttpResponse:
    standings = find_standings(request.user, pk)
    teaches = is_teacher(request.user, standings.tournament.league)
    return _presentation(request, standings, {"is_member": True, "is_teacher": teaches})


@login_not_required
@refusal_as_page("This final can't be shown yet")
def present_to_guest(request: HttpRequest, code: str) -> HttpResponse:
    """The link opens this one page, which links to nothing."""
    tournament = find(Tournament.objects.select_related("league"), guest_code=code)
    if tournament.hidden:
        raise NotAllowedError("Its results have not been published. Keep this link, and try later.")
    return _presentation(request, standings_of(tournament), {})


@require_POST
def set_hidden(request: HttpRequest, pk: int, hidden: bool) -> HttpResponse:
    with refusal_as_message(request):
        showing.set_hidden(signed_in(request), find_own_tournament(request, pk), hidden=hidden)
    return redirect("tournament", pk)


@require_POST
def set_guest_link(request: HttpRequest, pk: int, shared: bool) -> HttpResponse:
    with refusal_as_message(request):
        showing.set_guest_link(signed_in(request), find_own_tournament(request, pk), shared=shared)
    return redirect("tournament", pk)


def _presentation(
    request: HttpRequest, standings: Standings, reader: dict[str, bool]
) -> HttpResponse:
    tournament = standings.tournament
    if tournament.is_grading or tournament.status != Tournament.Status.FINISHED:
        raise ConflictError("A tournament can be presented once all its duels have been played.")
    placed = [row for row in standings.rows if not row.disqualified]
    shown = placed[:ENTRANTS_SHOWN]
    visitor = visitor_of(request, request.user)
    slides = slides_of(standings, [row.seed for row in shown], request.user, visitor)
    context = {
        "tournament": tournament,
        "entrants": sorted(shown, key=lambda row: row.seed),
        "slides": slides,
        "rounds": rounds_of(tournament, slides),
        "podium": [row for row in shown if row.place <= 3],
    }
    return render(request, "tournaments/final.html", context | reader)
