"""Measurements on a running site. Import it only inside `scratch_data`."""

import re
import secrets
from pathlib import Path
from time import perf_counter
from typing import NamedTuple, Unpack

from django.db import connection
from django.db.models import Min, Sum
from django.utils import timezone

from arena.house import HOUSE_BOTS
from sandbox.errors import HostError
from uno_arena.accounts.tokens import issue_token
from uno_arena.accounts.users import create_user
from uno_arena.bench.scratch import Server
from uno_arena.bots.house import add_house_bots
from uno_arena.bots.lifecycle import withdraw
from uno_arena.bots.models import Version
from uno_arena.jobs.broker import Wake, wake
from uno_arena.jobs.models import Worker
from uno_arena.ladder.field import Field
from uno_arena.ladder.models import Rating
from uno_arena.leagues.models import League
from uno_arena.leagues.setup import Terms, create_league
from uno_arena.matches.models import Match, Seat
from uno_arena.workbench.client import Client


class Season(NamedTuple):
    """A league played until the site went idle."""

    seconds: float
    matches: int
    games: int
    rounds: int


def retire_everyone() -> None:
    withdraw(Version.objects.all(), "Out of the benchmark's way.")


def new_league(**terms: Unpack[Terms]) -> League:
    """One with no house bots."""
    slug = terms["name"] = _new_name()
    return create_league(create_user(slug, admin=True), slug=slug, **terms)


def new_author(server: Server) -> Client:
    return Client(server.url, issue_token(create_user(_new_name()))[1])


def play_season(server: Server, bots: int, games_each: int, games_per_match: int = 100) -> Season:
    """Uploads copies of `random`. Timed from the first match queued to the last one rated."""
    league = new_league(
        placing_games=games_each, game_budget=games_each, games_per_match=games_per_match
    )
    versions = [_upload(new_author(server), league, "random") for _ in range(bots)]
    server.wait_until(lambda: _have_played(versions, games_each) and _is_idle(league))
    end = timezone.now()
    if Seat.objects.filter(match__league=league).exclude(failure="").exists():
        raise HostError("A bot failed on the benchmark's site. Run: uno-arena doctor")
    played = league.matches.filter(status=Match.Status.FINISHED)
    totals = played.aggregate(start=Min("queued_at"), games=Sum("games"), rounds=Sum("rounds"))
    seconds = (end - totals["start"]).total_seconds()
    return Season(seconds, played.count(), totals["games"], totals["rounds"])


def settled_league(server: Server, **terms: Unpack[Terms]) -> League:
    """A league whose house bots have played until the site went idle."""
    league = new_league(**terms)
    add_house_bots(league)
    wake(Wake.LEAGUES)
    await_idleness(server, league)
    return league


def await_idleness(server: Server, league: League) -> None:
    server.wait_until(lambda: _is_idle(league) and not Field(league).line())


def seconds_to_place(server: Server, league: League) -> float:
    """From the start of an upload until its rank is no longer provisional. Then it retires."""
    author = new_author(server)
    start = perf_counter()
    version = _upload(author, league, "random")
    server.wait_until(lambda: _have_played([version], league.placing_games))
    seconds = perf_counter() - start
    withdraw(Version.objects.filter(pk=version), "Measured.")
    await_idleness(server, league)
    return seconds


def stored_bytes() -> int:
    """SQLite's pages in use, which hold the indexes too."""
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT (page_count - freelist_count) * page_size "
            "FROM pragma_page_count, pragma_freelist_count, pragma_page_size"
        )
        return int(cursor.fetchone()[0])


def peak_memory_mib() -> float:
    """The most that any worker has held since it started. Only Linux tells."""
    peaks: list[int] = []
    for name in Worker.objects.alive().referees().values_list("name", flat=True):
        _, pid, _ = name.rsplit(":", 2)
        status = Path("/proc", pid, "status").read_text()
        peaks += map(int, re.findall(r"VmHWM:\s+(\d+) kB", status))
    return max(peaks) / 1024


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
