"""A finished tournament, presented for a projector: its duels, its deciding game and its podium."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from uno_arena.bots.models import Version
from uno_arena.core.errors import ConflictError, NotAllowedError, RefusalError
from uno_arena.leagues.access import is_teacher
from uno_arena.matches.profile import seats_with_bots
from uno_arena.replays.games import games_of
from uno_arena.tournaments import showing
from uno_arena.tournaments.formats.base import Stage
from uno_arena.tournaments.models import Duel, Sitting, Tournament
from uno_arena.tournaments.standings import Standings, standings_of
from uno_arena.web.refusals import refusal_as_message, refusal_as_page
from uno_arena.web.replays.reel import reel_context
from uno_arena.web.request import signed_in
from uno_arena.web.staff import find_own_tournament
from uno_arena.workflows.lookup import find, find_standings

#: Only the duels among this many of the best are shown, or a large field would take all night.
ENTRANTS_SHOWN = 8
_LAST_ROUNDS = ("The final", "A semi-final", "A quarter-final")


@dataclass(frozen=True)
class Slide:
    title: str
    sides: Sequence[tuple[Version, int, bool]]
    """Each entrant, its games, and whether it won."""
    note: str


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
    seeds = [row.seed for row in placed[:ENTRANTS_SHOWN]]
    duels = [
        duel
        for duel in standings.duels
        if duel.state == Duel.State.PLAYED and {duel.first, duel.second} <= set(seeds)
    ]
    deciding = _deciding_duel(duels, seeds)
    context = {
        "tournament": tournament,
        "slides": [_slide(standings, duel) for duel in duels if duel != deciding],
        "last_slide": deciding and _slide(standings, deciding),
        "reel": deciding and _deciding_game(request, deciding, seeds[0]),
        "podium": [row for row in placed[:ENTRANTS_SHOWN] if row.place <= 3],
    }
    return render(request, "tournaments/final.html", context | reader)


def _deciding_duel(duels: Sequence[Duel], seeds: Sequence[int]) -> Duel | None:
    """The champion's last duel with the runner-up, or failing that with anyone."""
    own = [duel for duel in duels if seeds[0] in (duel.first, duel.second)]
    between = [duel for duel in own if seeds[1] in (duel.first, duel.second)]
    return next(reversed(between or own), None)


def _slide(standings: Standings, duel: Duel) -> Slide:
    rules = standings.tournament.format_rules
    title = f"Round {duel.round + 1}"
    if duel.stage != Stage.MAIN:
        title = "The grand final" if duel.stage == Stage.FINAL else f"Losers' side, {title.lower()}"
    elif standings.tournament.format == Tournament.Kind.SINGLE_ELIMINATION:
        left = max(each.round for each in standings.duels) - duel.round
        title = _LAST_ROUNDS[left] if left < len(_LAST_ROUNDS) else title
    level = duel.first_games == duel.second_games
    sides = [
        (standings.versions[seed], won, won > lost or (level and rules.knock_out and seed < other))
        for seed, other, won, lost in duel.result.sides()
        if other is not None
    ]
    return Slide(title, sides, "Won on seed" if level and rules.knock_out else "Level" * level)


def _deciding_game(request: HttpRequest, duel: Duel, champion: int) -> dict[str, object] | None:
    """The game in which the champion passed its rival's total, unless it never did."""
    first = duel.first == champion
    own, rivals = (duel.first_games, duel.second_games)[:: 1 if first else -1]
    if own <= rivals:
        return None
    sittings = Sitting.objects.filter(duel=duel).select_related("match").order_by("pk")
    wins = [
        (sitting.match, place)
        for sitting in sittings.prefetch_related(seats_with_bots("match__seats"))
        for place, ranks in enumerate(sitting.match.game_ranks() if sitting.match.played else ())
        if (lead := ranks[sitting.second_position] - ranks[sitting.first_position])
        and (lead > 0) == first
    ]
    if not wins:
        return None
    match, place = wins[: rivals + 1][-1]
    try:
        return reel_context(request, match, games_of(match), place)
    except RefusalError:
        return None
