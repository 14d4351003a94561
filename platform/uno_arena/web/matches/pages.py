"""A league's matches, and one match's result, games and log."""

from collections.abc import Sequence
from dataclasses import dataclass
from http import HTTPStatus

from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from arena.evaluation.win_rate import WinRate
from sandbox.host.clock import longest_match
from sandbox.host.report import Note
from uno_arena.accounts.models import Viewer
from uno_arena.core.errors import GoneError, NotAllowedError, RefusalError
from uno_arena.jobs.models import Job
from uno_arena.ladder import challenges
from uno_arena.ladder.history import rating_changes
from uno_arena.ladder.models import RatingChange
from uno_arena.leagues.access import is_teacher
from uno_arena.matches.models import Match, Seat
from uno_arena.matches.profile import seats_with_bots
from uno_arena.matches.records import (
    check_may_study,
    check_replayable,
    load_notes,
    may_read_notes,
    void_reason_for,
)
from uno_arena.operations.status import why_no_work
from uno_arena.replays.allowance import visitor_of
from uno_arena.replays.games import Games, games_of
from uno_arena.replays.logs import log_download
from uno_arena.web.refusals import refusal_as_message, refusal_as_page
from uno_arena.web.rendering import league_context, render_live
from uno_arena.web.replays.playback import Race, playback_of
from uno_arena.web.replays.scenes import bot_names
from uno_arena.web.request import HtmxRequest, paginate, query_number, signed_in
from uno_arena.workflows.lookup import find, find_league, find_match, find_match_to_study

MATCHES_ON_A_PAGE = 30
GAMES_ON_A_PAGE = 120
NOTES_SHOWN = 10


@dataclass(frozen=True)
class SeatResult:
    """One bot's match, with the private parts only if the reader may see them."""

    seat: Seat
    name: str
    rate: WinRate
    change: RatingChange | None
    cause: str
    note_count: int
    notes: list[tuple[Note, str | None]]
    """The first few, faults before prints, each with its address in the replay."""

    @property
    def gain(self) -> float | None:
        return self.change.mu - self.change.mu_before if self.change else None


@dataclass(frozen=True)
class GameSummary:
    """One game in the list of boards. `scores` go by bot, not by seat."""

    number: int
    winner: int | None
    winner_name: str
    scores: list[int]


@login_not_required
def match_list(request: HtmxRequest, slug: str) -> HttpResponse:
    """List a league's matches, paged by id so that nothing has to count them."""
    league = find_league(request.user, slug)
    context = league_context(request, league, "matches")
    matches = league.matches.visible_to(request.user)
    if (version_id := query_number(request, "version")) is not None:
        context["version"] = find(league.versions.visible_to(request.user), pk=version_id)
        matches = matches.with_seat(version=version_id)
    if before := query_number(request, "before"):
        matches = matches.filter(pk__lt=before)
    rows = list(
        matches.prefetch_related(seats_with_bots()).order_by("-pk")[: MATCHES_ON_A_PAGE + 1]
    )
    context |= {
        "matches": rows[:MATCHES_ON_A_PAGE],
        "before": before,
        "older": rows[-2].pk if len(rows) > MATCHES_ON_A_PAGE else None,
    }
    return render_live(request, "matches/list.html", "matches/rows.html", context)


@login_not_required
def match_page(request: HtmxRequest, pk: int) -> HttpResponse:
    match = find_match(request.user, pk)
    queued = match.status == Match.Status.QUEUED
    unrated_yet = match.status == Match.Status.FINISHED and match.rated and not match.rating_order
    context: dict[str, object] = {
        "league": match.league,
        "match": match,
        "is_teacher": is_teacher(request.user, match.league),
        "waiting": queued or unrated_yet or match.status == Match.Status.RUNNING,
        "void_reason": void_reason_for(request.user, match),
        "may_cancel": challenges.may_cancel(request.user, match),
        "stalled": why_no_work() if queued else None,
    }
    if queued or match.status == Match.Status.RUNNING:
        context["job"] = Job.objects.unfinished().of(Job.Kind.MATCH, match.pk).first()
        names = bot_names(match)
        wins = match.wins_so_far or [0] * len(names)
        context["race"] = Race(list(zip(names, wins, strict=True)), match.games)
        context["longest"] = longest_match(match.plan(names), match.sandbox_limits)
    games = None
    if match.played:
        try:
            check_may_study(request.user, match)
            games = games_of(match)
        except (GoneError, NotAllowedError) as refusal:
            context["why_no_games"] = str(refusal)
        results = _seat_results(request.user, match, games)
        context |= {"results": results, "fair_share": 1 / len(results)}
        context["race"] = Race([(each.name, each.seat.wins) for each in results], match.games)
        context |= _who_won(results)
    if games:
        page = paginate(request, range(games.plan.boards), GAMES_ON_A_PAGE // games.plan.legs)
        context |= {"page": page, "boards": _boards(games, page[0], len(page), bot_names(match))}
    return render_live(request, "matches/match.html", "matches/result.html", context)


@login_not_required
def playback(request: HttpRequest, pk: int) -> HttpResponse:
    """With nothing to show, it leaves the match's page as it is."""
    match = find_match(request.user, pk)
    try:
        check_may_study(request.user, match)
        check_replayable(match)
        shown = playback_of(match, visitor_of(request, request.user))
    except RefusalError:
        return HttpResponse(status=HTTPStatus.NO_CONTENT)
    return render(request, "matches/playback.html", {"match": match, "playback": shown})


@require_POST
def cancel_challenge(request: HttpRequest, pk: int) -> HttpResponse:
    match = find_match(request.user, pk)
    with refusal_as_message(request):
        challenges.cancel_challenge(signed_in(request), match)
    return redirect("match", match.pk)


@login_not_required
@refusal_as_page("The log can't be downloaded")
def download_log(request: HttpRequest, pk: int) -> StreamingHttpResponse:
    return log_download(request, request.user, find_match_to_study(request.user, pk))


def _seat_results(viewer: Viewer, match: Match, games: Games | None) -> list[SeatResult]:
    changes = rating_changes(match)
    results = []
    for seat, name in zip(match.seats.all(), bot_names(match), strict=True):
        allowed = may_read_notes(viewer, seat)
        notes = load_notes(viewer, seat) if allowed else []
        notes.sort(key=lambda note: note.kind == "print")
        results.append(
            SeatResult(
                seat,
                name,
                WinRate(seat.wins, seat.games),
                changes.get(seat.version_id) if seat.rated else None,
                cause=seat.cause if allowed and seat.failure else "",
                note_count=len(notes),
                notes=[(note, _replay_url(match, games, note)) for note in notes[:NOTES_SHOWN]],
            )
        )
    return results


def _who_won(results: Sequence[SeatResult]) -> dict[str, object]:
    best, second, *_ = ranked = sorted(results, key=lambda result: -result.seat.wins)
    return {
        "winner": best if best.seat.wins > second.seat.wins else None,
        "ranked": ranked,
        "is_close": best.rate.interval[0] <= 1 / len(results),
    }


def _replay_url(match: Match, games: Games | None, note: Note) -> str | None:
    if games is None or note.game is None or note.decision is None:
        return None
    game = note.game * games.plan.legs + note.leg + 1
    place = {"seat": note.seat, "decision": note.decision}
    return reverse("replay", args=[match.pk, game], query=place)


def _boards(
    games: Games, first: int, count: int, names: Sequence[str]
) -> list[tuple[int, list[GameSummary]]]:
    """Summarise the games of `count` boards, under each board's number."""
    boards: dict[int, list[GameSummary]] = {}
    start, stop = first * games.plan.legs, (first + count) * games.plan.legs
    for number, game in enumerate(games.results(start, stop), start=start + 1):
        seating = games.plan.seating(game.leg)
        seats = [seating.index(bot) for bot in range(len(names))]
        ahead = [bot for bot, seat in enumerate(seats) if game.ranks[seat] == 0]
        winner = ahead[0] if len(ahead) == 1 else None
        name = "Tied" if winner is None else names[winner]
        summary = GameSummary(number, winner, name, [game.scores[seat] for seat in seats])
        boards.setdefault(game.board + 1, []).append(summary)
    return list(boards.items())
