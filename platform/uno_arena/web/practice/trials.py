"""Trying the editor's bot, and how it did."""

from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.csrf import csrf_exempt, csrf_protect
from django.views.decorators.http import require_POST

from arena.records.record import Record, winners
from uno_arena.core.errors import InvalidError, RefusalError
from uno_arena.leagues.models import League
from uno_arena.matches.records import load_record, unpack_notes
from uno_arena.operations.status import why_no_work
from uno_arena.practice.models import Trial
from uno_arena.practice.trials import start_trial
from uno_arena.web.bots.forms import SourceForm
from uno_arena.web.bots.upload import refuse_if_too_large
from uno_arena.web.practice.finding import own_trials
from uno_arena.web.rendering import league_context, render_live
from uno_arena.web.request import HtmxRequest, signed_in
from uno_arena.workflows.lookup import find, find_league

OUTPUT_SHOWN = 4000


@csrf_exempt
@require_POST
def try_bot(request: HtmxRequest, slug: str) -> HttpResponse:
    league = find_league(request.user, slug)
    return refuse_if_too_large(request, league) or _try_bot(request, league)


@csrf_protect
def _try_bot(request: HtmxRequest, league: League) -> HttpResponse:
    form = SourceForm(request.POST, request.FILES)
    try:
        if not form.is_valid():
            raise InvalidError(str(next(iter(form.errors.values()))[0]))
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


def _results(trial: Trial, record: Record) -> dict[str, object]:
    won = [0 in winners(record.match, game) for game in record.games]
    # Games are played together, so their lines come mixed.
    notes = sorted(unpack_notes(bytes(trial.notes)), key=lambda note: (note.leg, note.game or 0))
    output = "".join(note.text for note in notes if note.kind == "print")
    games = [
        (number, each, reverse("replay", args=[trial.match_id, number]))
        for number, each in enumerate(won, start=1)
    ]
    return {
        "wins": sum(won),
        "games": games,
        "fair_share": len(won) / len(trial.names),
        "first_loss": next((address for _, each, address in games if not each), None),
        "output": output[:OUTPUT_SHOWN],
        "more_output": len(output) > OUTPUT_SHOWN,
    }
