"""Find the reader's own practice, which nobody else can see."""

from django.db.models import QuerySet
from django.http import HttpRequest

from uno_arena.leagues.models import League
from uno_arena.matches.models import Match
from uno_arena.practice.by_hand import games_of_person
from uno_arena.practice.models import PracticeGame, Trial
from uno_arena.web.metering import GUEST_KEY
from uno_arena.workflows.lookup import find_match_to_study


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
