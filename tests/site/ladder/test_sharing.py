"""Leagues with the same rules and limits share their house bots' matches."""

from datetime import timedelta

import pytest
from django.utils import timezone

from arena.rules import Rules
from sandbox.limits import Limits
from tests.site.factories import make_league, make_match, make_version
from tests.site.ladder.scripted import finish, ratings, run_until_idle
from uno_arena.bots.house import add_house_bots, house_versions
from uno_arena.bots.lifecycle import withdraw
from uno_arena.classroom.models import Course
from uno_arena.jobs import tasks
from uno_arena.ladder.results import apply_results, rebuild
from uno_arena.ladder.sharing import copy_house_matches
from uno_arena.ladder.standings import standings
from uno_arena.matches.models import Match, StoredRecord
from uno_arena.matches.records import load_record
from uno_arena.workflows.leagues import change_league, delete_league, set_archived
from uno_arena.workflows.rulings import void_result

pytestmark = pytest.mark.django_db

SMALL = {"games_per_match": 4, "placing_games": 4, "game_budget": 8}


def new_league(**terms):
    league = make_league(**SMALL | terms)
    add_house_bots(league)
    return league


def play_one(league, names=("search", "counter"), **options):
    house = house_versions(league)
    return finish(make_match(league, [house[name] for name in names], **options))


@pytest.mark.parametrize("players", [2, 7])
def test_a_new_league_is_placed_without_playing(players):
    terms = {"players": players, "game_budget": 4}
    first = new_league(**terms)
    run_until_idle(first)
    second = new_league(public=False, **terms)
    tasks.advance_leagues.run(second.pk)
    rows = standings(second).items
    assert [row.provisional for row in rows] == [False] * 6
    assert all(row.wins + row.losses == row.games for row in rows)
    assert not second.matches.with_job(queue="slow").exists()


def test_a_copy_has_the_games_and_the_measured_speed_under_the_leagues_own_versions():
    first, second = new_league(), new_league()
    house = house_versions(first)
    original = finish(
        make_match(first, [house["search"], house["random"]]), cpu_seconds={"search": 2.5}
    )
    assert copy_house_matches(second) == 1
    match, own = second.matches.get(), house_versions(second)
    assert [seat.version for seat in match.seats.all()] == [own["search"], own["random"]]
    assert load_record(match) == load_record(original)
    assert own["search"].seconds_per_game == 0.5
    assert [seat.version.league for seat in original.seats.all()] == [first, first]


def test_no_match_is_copied_twice_or_back_even_if_it_is_voided():
    first, second, third = (new_league(placing_games=8) for _ in range(3))
    play_one(first)
    assert [copy_house_matches(each) for each in (second, third, second, first)] == [1, 1, 0, 0]
    void_result(second.created_by, second.matches.get(), "A test.")
    assert copy_house_matches(second) == 0


def test_copying_stops_at_the_leagues_budget():
    first = new_league()
    for _ in range(3):
        play_one(first)
    assert copy_house_matches(new_league()) == 2


def test_what_happens_to_the_source_changes_no_rating():
    first, second = new_league(), new_league()
    original = play_one(first)
    copy_house_matches(second), apply_results(second)
    before = ratings(second)
    void_result(first.created_by, original, "A test.")
    set_archived(first.created_by, first, archived=True)
    delete_league(first.created_by, first)
    apply_results(second)
    assert ratings(second) == before != {}
    assert load_record(second.matches.get()).games
    assert copy_house_matches(new_league()) == 1


def test_copies_survive_a_rebuild_and_the_end_of_the_season():
    play_one(new_league())
    league = new_league()
    copy_house_matches(league), apply_results(league)
    before = ratings(league)
    rebuild(league)
    assert ratings(league) == before != {}
    change_league(league.created_by, league, closes_at=timezone.now() - timedelta(seconds=1))
    run_until_idle(league)
    league.refresh_from_db()
    assert league.sealed_at
    assert {row.games for row in standings(league).items if row.version.bot.name == "search"} == {4}


def test_an_ended_season_lends_its_results_after_their_games_expire_but_takes_none():
    ended, other = new_league(), new_league()
    play_one(ended), play_one(other, ("master", "random"))
    ended.closes_at = ended.sealed_at = timezone.now() - timedelta(days=1)
    ended.save()
    StoredRecord.objects.all().delete()
    assert (copy_house_matches(other), copy_house_matches(ended)) == (1, 0)


@pytest.mark.parametrize(
    "terms",
    [{"rules": Rules(target=200)}, {"players": 3}, {"limits": Limits(cpu_ms_per_decision=1)}],
)
def test_other_rules_seats_or_limits_share_nothing(terms):
    play_one(new_league(**terms), ("search", "counter", "random")[: terms.get("players", 2)])
    assert copy_house_matches(new_league()) == 0


def test_a_league_that_changes_its_rules_takes_the_matches_of_the_new_ones():
    short = Rules(target=200)
    play_one(new_league())
    wanted = play_one(new_league(rules=short))
    league = new_league()
    copy_house_matches(league)
    change_league(league.created_by, league, rules=short)
    copy_house_matches(league)
    assert league.matches.get(status="finished").seed == wanted.seed


@pytest.mark.parametrize(
    "spoil",
    [
        lambda match: match.league.versions.filter(bot__name="search").update(sha256="older"),
        lambda match: match.league.bots.filter(name="counter").update(house=False),
        lambda match: match.seats.filter(position=1).update(failure="crash"),
        lambda match: void_result(match.league.created_by, match, "A test."),
        lambda match: Match.objects.update(kind=Match.Kind.TOURNAMENT),
        lambda match: Match.objects.update(staff_only=True),
    ],
    ids=["another version", "an upload of the same file", "failure", "void", "final", "hidden"],
)
def test_only_sound_ladder_matches_of_the_same_house_versions_are_copied(spoil):
    spoil(play_one(new_league()))
    assert copy_house_matches(new_league()) == 0


def test_a_retired_house_bot_gets_no_matches():
    play_one(new_league())
    league = new_league()
    withdraw(league.versions.filter(bot__name="counter"), "A test.")
    assert copy_house_matches(league) == 0


def test_an_entrants_match_is_never_copied():
    first = new_league()
    finish(make_match(first, [house_versions(first)["search"], make_version(first)]))
    assert copy_house_matches(new_league()) == 0


def test_a_private_league_lends_only_to_private_assignments_of_its_course():
    first = new_league(public=False)
    course = Course.objects.create(cohort=first.cohort, slug="course", name="Course")
    play_one(first)
    teaching = {"organiser": first.created_by, "course": course}
    others = [new_league(), new_league(public=False), new_league(**teaching)]
    assert [copy_house_matches(league) for league in others] == [0, 0, 0]
    assert copy_house_matches(new_league(public=False, **teaching)) == 1


def test_a_league_whose_house_bots_are_placed_costs_one_query(django_assert_num_queries):
    league = new_league(game_budget=4)
    run_until_idle(league)
    with django_assert_num_queries(1):
        copy_house_matches(league)
