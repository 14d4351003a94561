"""Watching or reading one game. A page holds a few rounds at most, and replays only those."""

import json
from collections.abc import Sequence
from itertools import islice

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render

from arena.engine.cards import COLOR_NAMES
from arena.engine.events import End
from uno_arena.matches.models import Match
from uno_arena.matches.records import load_notes
from uno_arena.replays.allowance import visitor_of
from uno_arena.replays.games import Game, games_of
from uno_arena.web import story
from uno_arena.web.refusals import refusal_as_page
from uno_arena.web.rendering import render_live
from uno_arena.web.request import HtmxRequest, paginate, query_number
from uno_arena.web.scenes import Step, drawings, seat_names, table_sides
from uno_arena.workflows.lookup import find_match


@refusal_as_page("This game can't be shown")
def replay_page(request: HtmxRequest, pk: int, game: int) -> HttpResponse:
    match, opened, names = _open(request, pk, game)
    result, plan, rounds = opened.result, opened.plan, opened.outline.rounds
    seat = query_number(request, "seat")
    seat = seat if seat in range(plan.players) else None
    readable = (note for each in match.seats.all() for note in load_notes(request.user, each))
    notes = story.notes_in(opened, seat, readable)
    round = _asked_round(request, opened, seat)
    steps = story.steps_of(opened, round, seat, names, notes)
    moments, more_moments = story.moments_near(opened.outline, round, names, notes)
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
        "edition": plan.rules.edition,
        "step": _asked_step(request, steps, seat),
        "steps": steps,
        "drawings": json.dumps(drawings(steps), separators=(",", ":")),
        "round_before": rounds[round - 2] if round > 1 else None,
        "rounds": [
            ("No one" if each.winner is None else names[each.winner], each.points)
            for each in rounds
        ],
        "moments": moments,
        "more_moments": more_moments,
    }
    return render_live(request, "matches/replay.html", "matches/round.html", context)


@refusal_as_page("This game can't be shown")
def transcript(request: HttpRequest, pk: int, game: int) -> HttpResponse:
    match, opened, names = _open(request, pk, game)
    page = paginate(request, range(opened.result.rounds), story.rounds_on_a_page(opened.outline))
    rounds = []
    for played in islice(opened.rounds_from(page[0]), len(page)):
        events = played.events()
        end = events[-1]
        assert isinstance(end, End)
        told = story.sentences(opened, played, events, names)
        scores = zip(names, end.scores, strict=True)
        rounds.append((played.start.checkpoint.round + 1, told, scores))
    context = {"league": match.league, "match": match, "game": game, "page": page, "rounds": rounds}
    return render(request, "matches/transcript.html", context)


def _open(request: HttpRequest, pk: int, number: int) -> tuple[Match, Game, list[str]]:
    match = find_match(request.user, pk)
    if not 1 <= number <= match.games:
        raise Http404
    game = games_of(match).open(number - 1, visitor_of(request, request.user))
    return match, game, seat_names(match, game.plan.seating(game.result.leg))


def _asked_round(request: HttpRequest, game: Game, seat: int | None) -> int:
    """The one that holds `?decision=` of this seat, or the nearest to `?round=`."""
    decision = query_number(request, "decision")
    if seat is not None and decision is not None:
        return game.outline.round_of_decision(seat, decision) + 1
    return min(query_number(request, "round") or 1, len(game.outline.rounds))


def _asked_step(request: HttpRequest, steps: Sequence[Step], seat: int | None) -> Step:
    """The one that follows `?decision=` of this seat, or the nearest to `?step=`."""
    decision = seat, query_number(request, "decision")
    first_note = request.GET.get("step") == story.FIRST_NOTE
    for step in steps:
        if decision in step.position.decisions or (first_note and step.notes):
            return step
    return steps[min(query_number(request, "step") or 1, len(steps)) - 1]
