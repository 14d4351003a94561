"""What an organiser does for a benchmark's site. Import this only inside `running_site`."""

from collections.abc import Sequence
from typing import Any

from django.conf import settings
from django.db import transaction
from django.test import Client

from uno_arena.accounts.tokens import issue_token
from uno_arena.accounts.users import create_user
from uno_arena.bots.house import add_house_bots
from uno_arena.bots.lifecycle import restore, withdraw
from uno_arena.bots.models import Version
from uno_arena.classroom.runs import plan_grading, start_run
from uno_arena.leagues.models import League
from uno_arena.leagues.setup import create_league


def add_users(names: list[str]) -> list[str]:
    """Returns their API tokens."""
    return [issue_token(create_user(name))[1] for name in names]


def sign_in_crowd(size: int) -> list[str]:
    """Returns a Cookie header for each of so many new accounts."""
    cookies = []
    for number in range(size):
        client = Client()
        client.force_login(create_user(f"spectator-{number}"))
        session = client.cookies[settings.SESSION_COOKIE_NAME]
        cookies.append(f"{session.key}={session.value}")
    return cookies


def open_league(slug: str, terms: dict[str, Any], entrants: int) -> list[str]:
    """Opens it empty, and empties every other ladder, so that only the benchmark makes work.

    Returns the tokens of its organiser, and then of so many new accounts.
    """
    withdraw(Version.objects.all(), "Out of the benchmark's way.")
    organiser = create_user(f"{slug}-organiser", admin=True)
    create_league(organiser, slug=slug, **{"name": slug, **terms})
    return [issue_token(organiser)[1], *add_users([f"{slug}-{n}" for n in range(entrants)])]


@transaction.atomic
def fill_ladder(slug: str, house_bots: Sequence[str]) -> None:
    """Puts these house bots and all the uploads on the ladder, at one instant."""
    league = League.objects.get(slug=slug)
    assert league.created_by
    add_house_bots(league)
    house = league.versions.filter(bot__house=True)
    withdraw(house.exclude(bot__name__in=house_bots), "Out of the benchmark's way.")
    for version in league.versions.filter(bot__house=False):
        restore(league.created_by, version)


def start_grading(slug: str, baseline: str, games: int) -> int:
    league = League.objects.get(slug=slug)
    baselines = list(league.versions.filter(bot__house=True, bot__name=baseline))
    assert league.created_by
    plan = plan_grading(league.created_by, league, name="Marks", baselines=baselines, games=games)
    return start_run(plan).pk
