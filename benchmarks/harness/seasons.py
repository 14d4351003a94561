"""Plays a league out on a running site. Import this only inside `scratch_data`.

It watches the database directly, so that its polling is not counted as the site's own work.
"""

import secrets
from typing import NamedTuple, Unpack

from django.db.models import Min, Sum
from django.utils import timezone

from arena.house import HOUSE_BOTS
from sandbox.errors import HostError
from uno_arena.accounts.tokens import issue_token
from uno_arena.accounts.users import create_user
from uno_arena.bots.lifecycle import withdraw
from uno_arena.bots.models import Version
from uno_arena.ladder.models import Rating
from uno_arena.leagues.models import League
from uno_arena.leagues.setup import Terms, create_league
from uno_arena.matches.models import Match, Seat
from uno_workbench.bench.server import Server
from uno_workbench.remote.client import Client


class Season(NamedTuple):
    """A league played until the site went idle."""

    seconds: float
    matches: int
    games: int
    rounds: int


def retire_everyone() -> None:
    """Takes the house bots off the ladder, so that only the benchmark makes work."""
    withdraw(Version.objects.all(), "Out of the benchmark's way.")


def play_season(server: Server, bots: int, games_each: int, games_per_match: int = 100) -> Season:
    """Uploads copies of `random`. Timed from the first match queued to the last one rated."""
    league = _new_league(
        placing_games=games_each, game_budget=games_each, games_per_match=games_per_match
    )
    versions = [_upload(_new_author(server), league, "random") for _ in range(bots)]
    server.wait_until(lambda: _have_played(versions, games_each) and _is_idle(league))
    end = timezone.now()
    if Seat.objects.filter(match__league=league).exclude(failure="").exists():
        raise HostError("A bot failed on the benchmark's site. Run: uno-arena doctor")
    played = league.matches.filter(status=Match.Status.FINISHED)
    totals = played.aggregate(start=Min("queued_at"), games=Sum("games"), rounds=Sum("rounds"))
    seconds = (end - totals["start"]).total_seconds()
    return Season(seconds, played.count(), totals["games"], totals["rounds"])


def _new_league(**terms: Unpack[Terms]) -> League:
    """Makes a league with no house bots."""
    slug = terms["name"] = _new_name()
    return create_league(create_user(slug, admin=True), slug=slug, **terms)


def _new_author(server: Server) -> Client:
    return Client(server.url, issue_token(create_user(_new_name()))[1])


def _upload(author: Client, league: League, house_bot: str) -> int:
    return author.upload(league.slug, "mine", "bot.py", HOUSE_BOTS[house_bot].read_bytes()).id


def _have_played(versions: list[int], games: int) -> bool:
    if Rating.objects.filter(version__in=versions, games__gte=games).count() == len(versions):
        return True
    out = (Version.Status.REJECTED, Version.Status.RETIRED)
    if version := Version.objects.filter(pk__in=versions, status__in=out).first():
        raise HostError(f"The benchmark's bot is out: {version.retired_reason or version.message}")
    return False


def _is_idle(league: League) -> bool:
    return not (league.matches.pending().exists() or league.matches.awaiting_rating().exists())


def _new_name() -> str:
    return f"bench-{secrets.token_hex(4)}"
