"""One visitor's requests can't take the web processes from the others."""

import difflib
from contextlib import contextmanager
from itertools import count
from random import Random
from unittest import mock

import pytest
from django.db import connection
from django.test import Client
from django.utils import timezone

from tests.site.api.conftest import Caller
from tests.site.factories import SOURCE, make_league, make_version
from tests.site.web.reading import at
from uno_arena.bots.house import add_house_bots, house_versions
from uno_arena.bots.source import MOST_LINES_COMPARED, diff
from uno_arena.practice.by_hand import LEFT, end_game, make_move, start_game
from uno_arena.practice.live_game import LiveGame
from uno_arena.practice.models import PracticeGame


@pytest.fixture
def house(league):
    add_house_bots(league)
    return house_versions(league)


@pytest.fixture
def each_costs_a_second(settings, monkeypatch):
    """At 1% of a core, that is 100 s of a visitor's share, and 10 s of all the guests' together."""
    settings.VISITOR_CPU_PERCENT, now = 1, timezone.now()
    monkeypatch.setattr(timezone, "now", lambda: now)
    monkeypatch.setattr("uno_arena.core.rate_limits.thread_time", count().__next__)


@pytest.mark.parametrize(
    "route", ["version", "version-changes", "version-download", "diff", "game"]
)
def test_an_expensive_page_is_refused_past_ones_share_and_others_are_not(
    league, owner, staff, house, route, request
):
    old, new = (make_version(league, owner, "magpie") for _ in range(2))
    games = {
        user: start_game(user, league, [house["random"].pk], visitor="") for user in (owner, staff)
    }
    request.getfixturevalue("each_costs_a_second")

    def ask(user):
        client = Caller(user).client
        client.force_login(user)
        in_api = {"diff": f"versions/{new.pk}/diff/{old.pk}", "game": f"practice/{games[user].pk}"}
        return client.get(f"/api/v1/{in_api[route]}" if route in in_api else at(route, new.pk))

    assert [ask(user).status_code for user in (owner, owner, staff)] == [200, 429, 200]
    assert ask(owner)["Retry-After"] == "80"


def test_a_refused_move_is_not_made_and_new_cookies_gain_little(league, house, request):
    guests = [Client() for _ in range(4)]
    for guest in guests:
        guest.post(at("play", "main"), {"seat1": house["random"].pk})
    games = list(PracticeGame.objects.order_by("pk"))
    request.getfixturevalue("each_costs_a_second")
    answers = [
        guest.post(at("practice-moves", game.pk), {"move": LiveGame(game).view().moves[0]})
        for guest, game in zip(guests, games, strict=True)
    ]
    made = [answer.status_code == 200 for answer in answers]
    assert made == [True, True, True, False]
    assert [game.turn == 1 for game in PracticeGame.objects.order_by("pk")] == made


def test_no_game_is_played_inside_a_transaction(league, owner, house, monkeypatch):
    depths, outside = set(), len(connection.atomic_blocks)

    def noting(method):
        return lambda *args: (depths.add(len(connection.atomic_blocks)), method(*args))[1]

    for name in ("__init__", "play_bots", "finished_part"):
        monkeypatch.setattr(LiveGame, name, noting(getattr(LiveGame, name)))
    game = start_game(owner, league, [house["master"].pk], visitor="user 1")
    make_move(game, LiveGame(game).view().moves[0])
    end_game(game, LEFT)
    assert depths == {outside}


@contextmanager
def woken():
    leagues = []
    with mock.patch("uno_arena.jobs.middleware.send", lambda _, __, *ids: leagues.extend(ids)):
        yield leagues


def test_a_write_wakes_only_the_league_that_it_changed(league, owner, house, monkeypatch):
    monkeypatch.setattr("uno_arena.jobs.middleware._has_room", lambda: True)
    make_league()
    with woken() as leagues:
        assert Caller(owner).upload().status_code == 201
        assert Client().post(at("play", "main"), {"seat1": house["random"].pk}).status_code == 302
    assert leagues == [league.pk]


def two_versions(league, owner, old, new):
    texts = ["".join(f"{line}\n" for line in lines) for lines in (old, new)]
    return [make_version(league, owner, "magpie", source=text) for text in texts]


@pytest.mark.parametrize("seed", range(4))
def test_an_ordinary_change_is_shown_as_difflib_shows_it(league, owner, seed):
    rng, old = Random(seed), [*SOURCE.splitlines(), *(f"x = {n % 700}" for n in range(1500))]
    new = list(old)
    for number in range(40):
        at_line = rng.randrange(len(new))
        new[at_line : at_line + rng.randrange(3)] = [f"y = {number}"] * rng.randrange(3)
    expected = difflib.unified_diff(old, new, "v1/bot.py", "v2/bot.py", lineterm="")
    assert diff(*two_versions(league, owner, old, new)).splitlines() == list(expected)


def test_a_change_made_to_be_slow_is_compared_with_bounded_work_and_is_still_right(league, owner):
    old = [f"x = {n}" for n in range(MOST_LINES_COMPARED)]
    new = [line if n % 2 else f"y = {n}" for n, line in enumerate(old)]
    search = difflib.SequenceMatcher.find_longest_match
    with mock.patch.object(
        difflib.SequenceMatcher, "find_longest_match", autospec=True, side_effect=search
    ) as searches:
        lines = diff(*two_versions(league, owner, old, new)).splitlines()[3:]
    assert searches.call_count < 50
    assert [line[1:] for line in lines if line[0] in " -"] == old
    assert [line[1:] for line in lines if line[0] in " +"] == new
