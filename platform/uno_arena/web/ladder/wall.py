"""A league's screen for the wall: a recent match playing, the top of the ladder, and the news.

A room reads it, whoever is signed in at the projector. So it shows only what any of the league's
readers may see, and one copy of each part serves them all.
"""

from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.models import AnonymousUser
from django.core.cache import cache
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.template.loader import render_to_string

from uno_arena.bots.reader import Reader
from uno_arena.core.errors import RefusalError
from uno_arena.ladder.news import news_of
from uno_arena.ladder.standings import standings
from uno_arena.ladder.yardstick import yardstick_of
from uno_arena.leagues.models import League
from uno_arena.matches.models import Match, Seat
from uno_arena.matches.profile import seats_with_bots
from uno_arena.replays.allowance import visitor_of
from uno_arena.web.replays.playback import playback_of
from uno_arena.web.request import query_number
from uno_arena.workflows.lookup import find_league

LADDER_ROWS = 8
MATCHES_IN_TURN = 3
_BOARD_SECONDS = 3
#: However fast matches finish, each web process replays only a few in this time.
_PROGRAMME_SECONDS = 30
_ANYONE = AnonymousUser()


@login_not_required
def wall(request: HttpRequest, slug: str) -> HttpResponse:
    league = find_league(request.user, slug)
    return render(request, "ladder/wall_page.html", {"league": league, "board": board_of(league)})


@login_not_required
def board(request: HttpRequest, slug: str) -> HttpResponse:
    return HttpResponse(board_of(find_league(request.user, slug)))


@login_not_required
def showing(request: HttpRequest, slug: str) -> HttpResponse:
    """The match to play `?after=` the one that has just been shown."""
    league = find_league(request.user, slug)
    context: dict[str, object] = {"league": league, "reader": Reader(_ANYONE)}
    if match := _next_match(league, query_number(request, "after") or 0):
        context["match"] = match
        try:
            context["playback"] = playback_of(match, visitor_of(request, request.user))
        except RefusalError:  # The wall goes on to the next match.
            context["playback"] = None
    return HttpResponse(render_to_string("ladder/showing.html", context))


def board_of(league: League) -> str:
    """Render the top of the ladder and the news."""

    def render_board() -> str:
        context = {
            "league": league,
            "reader": Reader(_ANYONE),
            "rows": [row for row in standings(league, limit=LADDER_ROWS).items if row.ranked],
            "yardstick": yardstick_of(league),
            "news": news_of(league),
        }
        return render_to_string("ladder/board.html", context)

    return cache.get_or_set(f"board:{league.pk}", render_board, _BOARD_SECONDS) or ""


def _next_match(league: League, after: int) -> Match | None:
    """The latest few take turns, newest first. Each is checked again before it is shown."""
    key, showable = f"programme:{league.pk}", _showable(league)
    if not (programme := cache.get(key)):
        programme = list(showable.values_list("pk", flat=True)[:MATCHES_IN_TURN])
        cache.set(key, programme, _PROGRAMME_SECONDS)
    matches = showable.filter(pk__in=programme).prefetch_related(seats_with_bots())
    return min(matches, key=lambda match: match.pk >= after, default=None)


def _showable(league: League) -> QuerySet[Match]:
    """Rated matches in which no bot failed, and whose bots all still have a right to be there."""
    spoilt = Seat.objects.filter(
        ~Q(failure="") | Q(faults__gt=0) | Q(version__bot__disqualified_at__isnull=False),
        match=OuterRef("pk"),
    )
    rated = league.matches.filter(status=Match.Status.FINISHED, rated=True, staff_only=False)
    return rated.filter(~Exists(spoilt), record__isnull=False).open_to(_ANYONE).order_by("-pk")
