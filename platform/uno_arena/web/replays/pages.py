"""Watching or reading one game. A page holds a few rounds at most, and replays only those."""

import json
from collections.abc import Sequence
from itertools import islice
from typing import Any

from django.contrib.auth.decorators import login_not_required
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse

from arena.engine.events import End
from sandbox.host.report import Note
from uno_arena.matches.models import Match
from uno_arena.matches.records import load_notes, unpack_notes
from uno_arena.practice.models import Trial
from uno_arena.practice.storing import practice_of
from uno_arena.replays.allowance import visitor_of
from uno_arena.replays.games import Game, games_of
from uno_arena.reviews.queue import reviews_of
from uno_arena.web.practice.finding import find_match_to_watch
from uno_arena.web.refusals import refusal_as_page
from uno_arena.web.rendering import render_live
from uno_arena.web.replays import story
from uno_arena.web.replays.scenes import (
    Step,
    bot_names,
    drawings,
    numbered,
    seat_names,
    table_context,
)
from uno_arena.web.replays.swings import swings_of
from uno_arena.web.request import HtmxRequest, paginate, query_number
from uno_arena.web.reviews.judged import review_context


@login_not_required
@refusal_as_page("This game can't be shown")
def replay_page(request: HtmxRequest, pk: int, game: int) -> HttpResponse:
    match = find_match_to_watch(request, pk)
    context = round_context(request, match, game, query_number(request, "seat"))
    return render_live(request, "replays/replay.html", "replays/round.html", context)


def round_context(
    request: HttpRequest, match: Match, game: int, seat: int | None
) -> dict[str, Any]:
    """Gather the round that the request asks for, as `seat` saw it or with all hands open."""
    opened, names, context = _open(request, match, game)
    plan, rounds = opened.plan, opened.outline.rounds
    seat = _if_seated(seat, opened)
    chooser = _if_seated(query_number(request, "by"), opened) if seat is None else seat
    notes = story.notes_in(opened, seat, _notes(request, match))
    round = _asked_round(request, opened, chooser)
    steps = story.steps_of(opened, round, seat, names, notes)
    moments, more_moments = story.moments_near(opened.outline, round, names, notes)
    review = reviews_of(match).filter(place=game - 1).first()
    context |= table_context(plan.rules, names, seat or 0)
    context |= {
        "seat": seat,
        "view": "" if seat is None else f"&seat={seat}",
        "ahead": "ahead" in request.GET,
        "step": _asked_step(request, steps, chooser),
        "lines": [(step, (), None, ()) for step in steps],
        "drawings": json.dumps(drawings([s.position for s in steps]), separators=(",", ":")),
        "round_before": rounds[round - 2] if round > 1 else None,
        "rounds": [
            ("No one" if each.winner is None else names[each.winner], each.points)
            for each in rounds
        ],
        "ending": story.ending(opened.result.ranks, names),
        "swings": swings_of(opened, names),
        "moments": moments,
        "more_moments": more_moments,
        "review": review,
    }
    if review and review.judged:
        context |= review_context(opened, review.judged, names, steps)
    return context


@login_not_required
@refusal_as_page("This game can't be shown")
def transcript(request: HttpRequest, pk: int, game: int) -> HttpResponse:
    match = find_match_to_watch(request, pk)
    opened, names, context = _open(request, match, game)
    page = paginate(request, range(opened.result.rounds), story.rounds_on_a_page(opened.outline))
    rounds = []
    for played in islice(opened.rounds_from(page[0]), len(page)):
        events = played.events()
        end = events[-1]
        assert isinstance(end, End)
        told = story.sentences(opened, played, events, names)
        scores = zip(names, end.scores, strict=True)
        rounds.append((played.start.checkpoint.round + 1, told, scores))
    context |= {"page": page, "rounds": rounds}
    return render(request, "replays/transcript.html", context)


def _open(
    request: HttpRequest, match: Match, number: int
) -> tuple[Game, list[str], dict[str, Any]]:
    """Return a game, counted from 1, with the names of its seats and its page's heading."""
    games, practice = games_of(match), practice_of(match)
    if not 1 <= number <= match.games:
        raise Http404
    game = games.open(number - 1, visitor_of(request, request.user))
    bots, leg = numbered(practice.names) if practice else bot_names(match), game.result.leg
    near = {"next_game": number + 1}
    if game.plan.repeats_deals:
        near["other_seats"] = number - leg + (leg + 1) % game.plan.legs
    links = {page: (page, number) for page in ("replay", "transcript", "review")}
    links |= {name: ("replay", other) for name, other in near.items() if other <= match.games}
    origin = "trial" if isinstance(practice, Trial) else "practice" if practice else "match"
    heading = {
        "league": match.league,
        "match": match,
        "title": str(practice or match),
        "origin": reverse(origin, args=[(practice or match).pk]),
        "bots": bots,
        "game": number,
        "links": {name: reverse(page, args=[match.pk, n]) for name, (page, n) in links.items()},
    }
    return game, seat_names(bots, game.plan.seating(leg)), heading


def _notes(request: HttpRequest, match: Match) -> list[Note]:
    """What the bots printed and raised, as far as the reader may see it."""
    if isinstance(trial := practice_of(match), Trial):
        return unpack_notes(bytes(trial.notes))
    return [note for seat in match.seats.all() for note in load_notes(request.user, seat)]


def _if_seated(seat: int | None, game: Game) -> int | None:
    return seat if seat in range(game.plan.players) else None


def _asked_round(request: HttpRequest, game: Game, seat: int | None) -> int:
    """The one that holds `?decision=` of this seat, or the nearest to `?round=`."""
    decision = query_number(request, "decision")
    if seat is not None and decision is not None:
        return game.outline.round_of_decision(seat, decision) + 1
    return min(query_number(request, "round") or 1, len(game.outline.rounds))


def _asked_step(request: HttpRequest, steps: Sequence[Step], seat: int | None) -> Step:
    """The one at which this seat made its `?decision=`, or the nearest to `?step=`."""
    decision = seat, query_number(request, "decision")
    first_note = request.GET.get("step") == story.FIRST_NOTE
    for step in steps:
        if decision in step.decisions or (first_note and step.notes):
            return step
    return steps[min(query_number(request, "step") or 1, len(steps)) - 1]
