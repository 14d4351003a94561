"""A game's last round, playing by itself: on the front page, and at the end of a final."""

import json
import math
from collections.abc import Sequence

from django.contrib.auth.decorators import login_not_required
from django.db.models import Avg
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from uno_arena.core.errors import RefusalError
from uno_arena.leagues.models import League
from uno_arena.matches.models import Match
from uno_arena.matches.profile import seats_with_bots
from uno_arena.matches.records import check_may_study
from uno_arena.replays.allowance import visitor_of
from uno_arena.replays.games import Games, games_of
from uno_arena.web.replays import story
from uno_arena.web.replays.scenes import bot_names, drawings, seat_names, table_context

_RECENT_MATCHES = 20
_GAMES_LOOKED_AT = 100


def reel_context(request: HttpRequest, match: Match, games: Games, place: int) -> dict[str, object]:
    """Gather the last round of a game, from 0, for `replays/reel.html`."""
    check_may_study(request.user, match)
    game = games.open(place, visitor_of(request, request.user))
    names = seat_names(bot_names(match), game.plan.seating(game.result.leg))
    steps = story.steps_of(game, game.result.rounds, None, names, [])
    frames = [
        drawing | {"sentence": step.sentence}
        for step, drawing in zip(steps, drawings([s.position for s in steps]), strict=True)
    ]
    return table_context(game.plan.rules, names) | {"frames": json.dumps(frames), "game": place + 1}


@login_not_required
def featured(request: HttpRequest) -> HttpResponse:
    """The closest game in the best-rated of the public ladders' latest matches."""
    if (match := _best_recent_match()) is None:
        return HttpResponse(status=204)
    try:
        games = games_of(match)
        results = games.results(0, _GAMES_LOOKED_AT)
        gaps = [_winning_margin(each.scores) for each in results]
        context = reel_context(request, match, games, gaps.index(min(gaps)))
    except RefusalError:
        return HttpResponse(status=204)
    return render(request, "replays/featured.html", context | {"match": match})


def _winning_margin(scores: Sequence[int]) -> float:
    """A game that nobody scored in was dragged out, and is no close one."""
    best, *others = sorted(set(scores), reverse=True)
    return best - others[0] if others else math.inf


def _best_recent_match() -> Match | None:
    """Of those that no bot failed in, and whose bots all still have a right to be there."""
    public = Match.objects.filter(league__in=League.objects.filter(public=True), rated=True)
    latest = public.filter(status=Match.Status.FINISHED, record__isnull=False).order_by("-pk")
    recent = Match.objects.filter(
        pk__in=list(latest.values_list("pk", flat=True)[:_RECENT_MATCHES])
    )
    rated = recent.annotate(strength=Avg("seats__version__rating__mu", default=0))
    for match in rated.order_by("-strength", "-pk").prefetch_related(seats_with_bots()):
        seats = match.seats.all()
        if not any(s.failure or s.faults or s.version.bot.disqualified for s in seats):
            return match
    return None
