"""Finding what an address names. What the reader may not see answers as if it didn't exist."""

from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from django.urls import reverse

from uno_arena.accounts.models import User
from uno_arena.bots.models import Bot, Version
from uno_arena.leagues.access import is_staff
from uno_arena.leagues.models import League
from uno_arena.matches.models import Match
from uno_arena.matches.profile import seats_with_bots

#: Past any id, and within what both databases can compare.
_LONGEST_NUMBER = 18


def signed_in(request: HttpRequest) -> User:
    """The reader of a view that is behind `login_required`."""
    assert isinstance(request.user, User)
    return request.user


def find_league(request: HttpRequest, slug: str) -> League:
    return get_object_or_404(League.objects.visible_to(request.user), slug=slug)


def find_bot(request: HttpRequest, pk: int) -> Bot:
    bots = Bot.objects.visible_to(request.user)
    return get_object_or_404(bots.select_related("league", "owner"), pk=pk)


def find_version(request: HttpRequest, pk: int) -> Version:
    versions = Version.objects.visible_to(request.user)
    return get_object_or_404(versions.select_related("league", "bot__owner"), pk=pk)


def find_match(request: HttpRequest, pk: int) -> Match:
    matches = Match.objects.visible_to(request.user).select_related("league")
    return get_object_or_404(matches.prefetch_related(seats_with_bots()), pk=pk)


def asked_number(request: HttpRequest, name: str) -> int | None:
    """A whole number from the query string, or None for anything else."""
    text = request.GET.get(name, "")
    return int(text) if text.isdecimal() and len(text) <= _LONGEST_NUMBER else None


def league_context(request: HttpRequest, league: League, tab: str) -> dict[str, object]:
    """What `leagues/frame.html` needs."""
    staff = is_staff(request.user, league)
    tabs = [
        ("ladder", "Ladder", "league"),
        ("matches", "Matches", "league-matches"),
        ("tournaments", "Tournaments", "organise:tournaments"),
        ("rules", "Rules", "league-rules"),
        *([("manage", "Manage", "organise:manage")] if staff else []),
    ]
    return {
        "league": league,
        "is_staff": staff,
        "tab": tab,
        "tabs": [(name, label, reverse(view, args=[league.slug])) for name, label, view in tabs],
    }
