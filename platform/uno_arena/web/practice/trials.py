"""Trying the editor's bot: how it did, and its games beside the code."""

from http import HTTPStatus

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.csrf import csrf_exempt, csrf_protect
from django.views.decorators.http import require_GET, require_http_methods, require_POST
from django.views.decorators.vary import vary_on_headers
from django_htmx.http import trigger_client_event

from arena.engine.choices import Mistake
from arena.evaluation.win_rate import WinRate
from arena.records.record import Record, winners
from sandbox.host.report import Note
from uno_arena.core.errors import RefusalError
from uno_arena.leagues.models import League
from uno_arena.matches.models import Match
from uno_arena.matches.records import load_record, unpack_notes
from uno_arena.operations.status import why_no_work
from uno_arena.practice.models import Trial
from uno_arena.practice.trials import start_trial
from uno_arena.reviews.queue import ask_for_reviews, reviews_of
from uno_arena.web.bots.forms import SourceForm
from uno_arena.web.bots.upload import refuse_if_too_large
from uno_arena.web.metering import guest_or_visitor
from uno_arena.web.practice.finding import own_trials
from uno_arena.web.refusals import refusal_as_page
from uno_arena.web.rendering import league_context, render_live
from uno_arena.web.replays.pages import round_context
from uno_arena.web.request import HtmxRequest, signed_in
from uno_arena.workflows.lookup import find, find_league

OUTPUT_SHOWN = 4000
MISTAKES_SHOWN = 6


@csrf_exempt
@require_POST
def try_bot(request: HtmxRequest, slug: str) -> HttpResponse:
    league = find_league(request.user, slug)
    return refuse_if_too_large(request, league) or _try_bot(request, league)


@csrf_protect
def _try_bot(request: HtmxRequest, league: League) -> HttpResponse:
    form = SourceForm(request.POST, request.FILES)
    try:
        form.check()
        opponent = request.POST.get("opponent", "")
        trial = start_trial(signed_in(request), league, opponent, *form.source())
    except RefusalError as refusal:
        # htmx shows only an answer that says that all is well.
        status = 200 if request.htmx else refusal.status
        page = "practice/trial_result.html" if request.htmx else "practice/trial.html"
        context = league_context(request, league, "upload") | {"refusal": refusal}
        return render(request, page, context, status=status)
    return redirect("trial", trial.pk)


def trial_page(request: HtmxRequest, pk: int) -> HttpResponse:
    trial = find(own_trials(request).select_related("league").defer("packed_bundle"), pk=pk)
    waiting = trial.status == Trial.Status.WAITING
    context = league_context(request, trial.league, "upload") | {
        "trial": trial,
        "waiting": waiting,
        "stalled": why_no_work() if waiting else None,
    }
    if trial.match:
        context |= _results(trial, load_record(trial.match))
    return render_live(request, "practice/trial.html", "practice/trial_result.html", context)


@require_GET
@vary_on_headers("HX-Request")
@refusal_as_page("This game can't be shown")
def game_beside_code(request: HtmxRequest, pk: int, game: int) -> HttpResponse:
    """One round for the workspace, as the bot saw it. Opened by itself, it is the full replay."""
    trial, match = _played_trial(request, pk, game)
    seat = trial.plan.seating((game - 1) % trial.plan.legs).index(0)
    if not request.htmx:
        query = request.GET.dict() | {"seat": seat}
        return redirect(reverse("replay", args=[match.pk, game], query=query))
    context = round_context(request, match, game, seat)
    context.update(trial=trial, here=request.path, broken=_is_broken(load_record(match)))
    if judged := context.get("judged"):
        own = [mistake for mistake in judged.mistakes if mistake.seat == seat]
        context["own_mistakes"] = own[:MISTAKES_SHOWN]
    return render(request, "practice/round.html", context)


@require_http_methods(["GET", "POST"])
def review_game(request: HttpRequest, pk: int, game: int) -> HttpResponse:
    """A POST asks for it. The workspace then polls here, and is sent an event when it has come."""
    trial, match = _played_trial(request, pk, game)
    context: dict[str, object] = {"trial": trial, "game": game}
    if request.method == "POST":
        try:
            ask_for_reviews(match, [game - 1], guest_or_visitor(request))
        except RefusalError as refusal:
            context["refusal"] = refusal
    review = context["review"] = reviews_of(match).filter(place=game - 1).first()
    if review and review.is_pending and request.method == "GET":
        return HttpResponse(status=HTTPStatus.NO_CONTENT)
    response = render(request, "practice/reviewing.html", context)
    return trigger_client_event(response, "reviewed") if review and review.done else response


def _played_trial(request: HttpRequest, pk: int, game: int) -> tuple[Trial, Match]:
    trial = find(own_trials(request).select_related("match__league"), pk=pk)
    if trial.match is None or not 1 <= game <= trial.match.games:
        raise Http404
    return trial, trial.match


def _results(trial: Trial, record: Record) -> dict[str, object]:
    won = [0 in winners(record.match, game) for game in record.games]
    fair_share, broken = 1 / len(trial.names), _is_broken(record)
    low, high = WinRate(sum(won), len(won)).interval
    notes = unpack_notes(bytes(trial.notes))
    # Games are played together, so their lines come mixed.
    printed = sorted(notes, key=lambda note: (note.leg, note.game or 0))
    output = "".join(note.text for note in printed if note.kind == "print")
    games = [
        (number, each, reverse("trial-game", args=[trial.pk, number]))
        for number, each in enumerate(won, start=1)
    ]
    first_loss = next((address for _, each, address in games if not each), None)
    return {
        "broken": broken,
        "wins": sum(won),
        "games": games,
        "fair_share": fair_share * len(won),
        "ahead": sum(won) > fair_share * len(won),
        "clear": not low <= fair_share <= high,
        "first_loss": first_loss,
        "to_watch": _first_fault(trial, notes) if broken else first_loss or games[0][2],
        "output": output[:OUTPUT_SHOWN],
        "more_output": len(output) > OUTPUT_SHOWN,
    }


def _is_broken(record: Record) -> bool:
    """Whether the bot faulted or failed. Its wins then say little of how it plays."""
    totals = record.totals()[0]
    return bool(totals.faults or totals.forfeits)


def _first_fault(trial: Trial, notes: list[Note]) -> str | None:
    """The address of the position that the trial's error came from, if it came from one."""
    fault = next((note for note in notes if note.kind in tuple(Mistake)), None)
    if fault is None or fault.game is None or fault.decision is None:
        return None
    game = fault.game * trial.plan.legs + fault.leg + 1
    return reverse("trial-game", args=[trial.pk, game], query={"decision": fault.decision})
