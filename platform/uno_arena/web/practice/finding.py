"""Find the reader's own practice, which nobody else can see."""

from django.db.models import QuerySet
from django.http import HttpRequest

from uno_arena.leagues.models import League
from uno_arena.matches.models import Match
from uno_arena.practice.by_hand import games_of_person
from uno_arena.practice.models import PracticeGame, Trial
from uno_arena.replays.allowance import visitor_of
from uno_arena.workflows.lookup import find_match_to_study

GUEST_KEY = "guest"
"""In a visitor's session, the key under which their games by hand are kept."""


def guest_or_visitor(request: HttpRequest, guest: str = "") -> str:
    """As `visitor_of`, but guests who have a cookie count apart, since a room shares an address."""
    guest = guest or request.session.get(GUEST_KEY, "")
    is_guest = guest and not request.user.is_authenticated
    return f"guest {guest}" if is_guest else visitor_of(request, request.user)


def own_games(request: HttpRequest) -> QuerySet[PracticeGame]:
    return games_of_person(request.user, request.session.get(GUEST_KEY, ""))


def own_trials(request: HttpRequest) -> QuerySet[Trial]:
    leagues = League.objects.visible_to(request.user)
    return Trial.objects.filter(user=request.user.pk or 0, league__in=leagues)


def find_match_to_watch(request: HttpRequest, pk: int) -> Match:
    """A match that the reader may study, or the one that holds some of their own practice."""
    matches = Match.objects.filter(pk=pk).select_related("league")
    own = matches.filter(practicegame__in=own_games(request))
    own |= matches.filter(trial__in=own_trials(request))
    return own.first() or find_match_to_study(request.user, pk)
