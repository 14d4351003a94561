"""Watching or reading one game. The page holds one round, so its size has a bound."""

import json
from collections.abc import Sequence

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render

from arena.engine.cards import COLOR_NAMES
from arena.records.record import Record
from uno_arena.matches.models import Match
from uno_arena.matches.records import load_notes, load_record
from uno_arena.web.refusals import refusal_as_page
from uno_arena.web.rendering import render_live
from uno_arena.web.request import HtmxRequest, query_number
from uno_arena.web.scenes import Step, drawings, rounds_of, seat_names, table_sides
from uno_arena.workflows.lookup import find_match


@refusal_as_page("This game can't be shown")
def replay_page(request: HtmxRequest, pk: int, game: int) -> HttpResponse:
    match, record, names = _open(request, pk, game)
    result, plan = record.games[game - 1], record.match
    seat = query_number(request, "seat")
    seat = seat if seat in range(plan.players) else None
    notes = [note for each in match.seats.all() for note in load_notes(request.user, each)]
    rounds = rounds_of(record, game - 1, seat, names, notes)
    step = _asked_step(request, rounds, seat)
    steps = rounds[step.round - 1]
    sides = table_sides(plan.players, seat or 0)
    context = {
        "league": match.league,
        "match": match,
        "game": game,
        "board": result.board + 1,
        "leg": result.leg + 1,
        "next_leg": game - result.leg + (result.leg + 1) % plan.legs,
        "names": names,
        "seat": seat,
        "view": "" if seat is None else f"&seat={seat}",
        "sides": {side: [(n, names[n]) for n in seats] for side, seats in sides.items()},
        "colors": COLOR_NAMES,
        "faces": dict.fromkeys(plan.rules.deck),
        "step": step,
        "steps": steps,
        "drawings": json.dumps(drawings(steps), separators=(",", ":")),
        "step_before": rounds[step.round - 2][-1] if step.round > 1 else None,
        "rounds": [(each[-1], _who_went_out(each, names)) for each in rounds],
        "moments": [moment for each in rounds for moment in _moments(each)],
    }
    return render_live(request, "matches/replay.html", "matches/round.html", context)


@refusal_as_page("This game can't be shown")
def transcript(request: HttpRequest, pk: int, game: int) -> HttpResponse:
    match, record, names = _open(request, pk, game)
    context = {
        "league": match.league,
        "match": match,
        "game": game,
        "rounds": [
            (steps, zip(names, steps[-1].position.scores, strict=True))
            for steps in rounds_of(record, game - 1, None, names)
        ],
    }
    return render(request, "matches/transcript.html", context)


def _open(request: HttpRequest, pk: int, game: int) -> tuple[Match, Record, list[str]]:
    match = find_match(request.user, pk)
    if not 1 <= game <= match.games:
        raise Http404
    record = load_record(match)
    return match, record, seat_names(match, record.match.seating(record.games[game - 1].leg))


def _asked_step(request: HttpRequest, rounds: Sequence[Sequence[Step]], seat: int | None) -> Step:
    """The one that follows `?decision=` of this seat, or the nearest to `?round=&step=`."""
    decision = seat, query_number(request, "decision")
    for steps in rounds:
        for step in steps:
            if decision in step.position.decisions:
                return step
    steps = rounds[min(query_number(request, "round") or 1, len(rounds)) - 1]
    return steps[min(query_number(request, "step") or 1, len(steps)) - 1]


def _moments(steps: Sequence[Step]) -> list[Step]:
    """Of a round's notes only the first counts, since a bot may print at every decision."""
    first_note = next((step for step in steps if step.notes), None)
    return [step for step in steps if step.moment or step is first_note]


def _who_went_out(steps: Sequence[Step], names: Sequence[str]) -> str:
    seat = steps[-1].position.event["seat"]
    return "No one" if seat is None else str(names[seat])
