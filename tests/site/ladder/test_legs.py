"""Which ladder matches have only one leg, and what such a match is allowed."""

import pytest

from arena.records.log import log_lines
from arena.records.verify import read_log
from arena.rules import Rules
from sandbox.backends import open_backend
from sandbox.limits import Limits
from tests.site.factories import make_league, make_match, make_version, play
from tests.site.jobs import do_all
from tests.site.ladder.scripted import run_until_idle
from tests.site.web.reading import at, text_of
from uno_arena.bots.house import add_house_bots
from uno_arena.jobs.models import Job
from uno_arena.ladder.challenges import challenge
from uno_arena.ladder.scheduling import schedule
from uno_arena.matches.records import load_record

pytestmark = pytest.mark.django_db


def first_match(entries, seconds_per_game=0, **terms):
    league = make_league(**terms)
    for _ in range(entries):
        make_version(league, seconds_per_game=seconds_per_game)
    return schedule(league, workers=1)[0]


@pytest.mark.parametrize(
    ("players", "seconds_per_game", "repeats_deals"),
    [(2, 0, False), (2, 0.02, True), (4, 0.002, False), (10, 0.02, False), (4, 1.5, True)],
)
def test_deals_are_repeated_only_if_the_games_cost_more_than_the_sandboxes(
    players, seconds_per_game, repeats_deals
):
    assert first_match(players, seconds_per_game, players=players).repeats_deals == repeats_deals


def test_house_bots_need_no_sandbox_so_they_repeat_their_deals():
    league = make_league(players=4)
    add_house_bots(league)
    assert {match.repeats_deals for match in schedule(league, workers=2)} == {True}


def test_two_rivals_that_are_too_close_to_call_repeat_their_deals():
    league = make_league(games_per_match=2, placing_games=4, game_budget=8)
    make_version(league), make_version(league)
    run_until_idle(league, workers=1)
    repeated = league.matches.order_by("pk").values_list("repeats_deals", flat=True)
    assert list(repeated) == [False, False, True, True]


def test_a_challenge_repeats_its_deals(league, owner):
    match = challenge(owner, make_version(league, owner), make_version(league))
    assert (match.repeats_deals, match.sandbox_limits) == (True, league.sandbox_limits)


@pytest.mark.parametrize(
    ("terms", "legs"),
    [({}, 2), ({"players": 10}, 10), ({"players": 4, "rules": Rules(partners=True)}, 2)],
)
def test_one_leg_has_the_time_of_all_that_it_replaces(terms, legs):
    match = first_match(legs, limits=Limits(), **terms)
    assert not match.repeats_deals
    summed = Limits(cpu_seconds=5 * legs, silence_seconds=10 * legs, output_kib=64 * legs)
    assert match.sandbox_limits == summed


def test_a_clock_too_large_to_add_up_keeps_every_leg():
    match = first_match(2, limits=Limits(cpu_seconds=301))
    assert (match.repeats_deals, match.sandbox_limits.cpu_seconds) == (True, 301)


def test_other_limits_stop_at_their_bounds():
    limits = first_match(2, limits=Limits(silence_seconds=600, output_kib=1024)).sandbox_limits
    assert (limits.silence_seconds, limits.output_kib) == (600, 1024)


def test_a_worker_starts_one_sandbox_for_each_bot_and_stores_a_log_that_verifies(client):
    league = make_league(players=3, rules=Rules(rounds=1), limits=Limits())
    match = make_match(league, games=6, repeats_deals=False)
    backend, started = open_backend("bubblewrap"), []
    start = backend.start
    backend.start = lambda capacity: started.append(capacity) or start(capacity)
    do_all(Job.Kind.MATCH, backend)
    assert len(started) == 3
    match.refresh_from_db()
    record = load_record(match)
    assert read_log(log_lines(record)) == record
    assert match.game_ranks() == record.ranks()
    assert client.get(f"/api/v1/matches/{match.pk}").json()["repeats_deals"] is False
    games = client.get(f"/api/v1/matches/{match.pk}/games").json()["items"]
    drawn = list(record.match.seating(0))
    assert [(game["board"], game["seating"]) for game in games] == [(n, drawn) for n in range(6)]


def test_its_pages_claim_no_deal_with_the_seats_swapped(client, league):
    match = play(make_match(league, games=4, repeats_deals=False))
    replay = client.get(at("replay", match.pk, 3))
    assert replay.status_code == 200
    assert 'id="other-leg"' not in replay.text
    shown = text_of(client.get(at("match", match.pk)))
    assert "Every game has a deal of its own" in shown
    assert "seats swapped" not in shown
