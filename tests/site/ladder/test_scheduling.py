from collections import Counter
from datetime import timedelta

import pytest
from django.utils import timezone

from arena.rules.reading import make_rules
from tests.site.factories import job_of, make_league, make_match, make_user, make_version
from tests.site.ladder.scripted import finish, ratings, run_until_idle
from uno_arena.bots.house import add_house_bots, house_versions
from uno_arena.bots.lifecycle import withdraw
from uno_arena.jobs.models import Job
from uno_arena.ladder.history import skill_of
from uno_arena.ladder.results import apply_results
from uno_arena.ladder.scheduling import placing_progress, schedule
from uno_arena.ladder.standings import standings
from uno_arena.matches.pacing import ladder_games
from uno_arena.workflows.rulings import extend_deadline

SMALL = {"games_per_match": 10, "placing_games": 30, "game_budget": 60}
HOUR = timedelta(hours=1)


def with_house(**terms):
    league = make_league(**{**SMALL, **terms})
    add_house_bots(league)
    return league


@pytest.fixture
def league(db):
    return with_house()


def names(match):
    return [seat.version.bot.name for seat in match.seats.all()]


def close(league):
    league.closes_at = timezone.now() - HOUR
    league.save()


def test_by_default_a_newcomer_gets_600_games_in_matches_of_100(db):
    league = make_league()
    newcomer = make_version(league, name="new")
    make_version(league, name="old")
    run_until_idle(league, {"new": 10})
    assert [match.games for match in league.matches.all()] == [100] * 6
    assert skill_of(newcomer)[1] == 600


def test_the_ladder_goes_idle_with_everyone_placed(league):
    make_version(league)
    run_until_idle(league)
    assert not any(row.provisional for row in standings(league).items)
    assert schedule(league, workers=2) == []


def test_a_settled_ladder_is_checked_without_a_write(league, django_assert_max_num_queries):
    run_until_idle(league)
    with django_assert_max_num_queries(4) as asked:
        schedule(league, workers=2)
    assert all(query["sql"].startswith("SELECT") for query in asked.captured_queries)


def test_a_newcomer_fills_every_worker_with_varied_cheap_opponents(league):
    run_until_idle(league)
    make_version(league, name="new")
    queued = schedule(league, workers=2)
    assert [names(match)[0] for match in queued] == ["new"] * 3
    first, prompt = Job.Priority.FIRST, Job.Priority.PROMPT
    assert [job_of(match).priority for match in queued] == [first, prompt, prompt]
    opponents = {names(match)[1] for match in queued}
    assert len(opponents) > 1
    assert "search" not in opponents


def test_a_second_scheduler_adds_nothing(league):
    assert schedule(league, workers=2)
    assert schedule(league, workers=2) == []


def test_a_newcomer_does_not_wait_for_room_behind_the_house_bots(league):
    schedule(league, workers=2)
    make_version(league, name="new")
    assert [names(match)[0] for match in schedule(league, workers=2)] == ["new"] * 3


def test_the_costly_house_bot_plays_only_in_the_background(league):
    run_until_idle(league)
    priorities = {job_of(m).priority for m in league.matches.all() if "search" in names(m)}
    assert priorities == {Job.Priority.BACKGROUND}


def test_a_league_with_no_entry_starts_on_all_six_house_bots_at_once(league):
    queued = schedule(league, workers=2)
    assert {name for match in queued for name in names(match)} == house_versions(league).keys()


def test_with_one_worker_each_costly_house_bot_is_ranked_before_either_plays_again(league):
    run_until_idle(league, workers=1)
    slow = league.matches.with_job(queue="slow").order_by("pk")
    assert {names(match)[0] for match in slow[:2]} == {"search", "master"}


def test_once_there_is_an_entry_the_costly_house_bots_leave_a_worker_free(league):
    make_version(league)
    background = league.matches.pending().with_job(priority=Job.Priority.BACKGROUND)
    most = 0
    while schedule(league, workers=2) or league.matches.pending().exists():
        most = max(most, background.count())
        finish(league.matches.pending().earliest("pk"))
        apply_results(league)
    assert most == 1


def test_an_upload_found_to_be_slow_gets_short_matches_and_takes_no_room_from_a_quick_one(db):
    league = with_house(games_per_match=100, placing_games=600, game_budget=600)
    slow = make_version(league, name="slow")
    trial = make_match(league, [slow, make_version(league, status="retired")])
    finish(trial, cpu_seconds={"slow": 8.5})
    own = [match for match in schedule(league, workers=2) if "slow" in names(match)]
    assert [(match.games, job_of(match).queue) for match in own] == [(30, "slow")] * 2
    make_version(league, name="new")
    queued = schedule(league, workers=2)
    assert [(names(match)[0], match.games) for match in queued] == [("new", 100)] * 3
    assert not any("slow" in names(match) for match in queued)


def test_an_owner_with_three_bots_gets_no_more_than_an_owner_with_one(db):
    # With less to play, a bot that is twice picked as an opponent would need no match of its own.
    league = with_house(placing_games=600, game_budget=600)
    greedy, modest = make_user(), make_user()
    for owner in (greedy, greedy, greedy, modest):
        make_version(league, owner)
    queued = schedule(league, workers=3)
    assert Counter(job_of(match).share for match in queued if job_of(match).share != "site") == {
        league.bots.owned_by(user).first().share: 2 for user in (greedy, modest)
    }


@pytest.mark.parametrize("players", [2, 3, 10])
def test_two_bots_of_one_owner_never_meet(db, players):
    league = with_house(players=players, game_budget=30)
    for owner in (make_user(), make_user()) * 2:
        make_version(league, owner)
    run_until_idle(league)
    for match in league.matches.all():
        owners = [s.version.bot.entrant_id for s in match.seats.filter(version__bot__house=False)]
        assert len(owners) == len(set(owners))
        assert match.seats.count() == players


def test_spare_seats_get_unrated_copies_of_a_house_bot(db):
    match = schedule(with_house(players=10), workers=1)[0]
    seats = Counter((seat.version.bot.name, seat.rated) for seat in match.seats.all())
    assert seats.pop(("offensive", False)) == 6
    assert list(seats.values()) == [1] * 4


def test_a_partners_league_seats_two_sides(db):
    league = with_house(players=4, rules=make_rules({"partners": True}))
    assert {match.seats.count() for match in schedule(league, workers=1)} == {2}


def test_a_lone_owner_with_no_opponent_waits(db, owner):
    league = make_league()
    make_version(league, owner), make_version(league, owner)
    assert schedule(league, workers=2) == []


def test_progress_tells_the_place_in_line_and_then_the_games(league):
    versions = [make_version(league) for _ in range(3)]
    assert [placing_progress(version).ahead for version in versions] == [0, 1, 2]
    run_until_idle(league)
    progress = placing_progress(versions[2])
    assert progress.ahead is None
    assert progress.games >= progress.needed == 30


def test_a_closed_league_places_its_last_entries_and_is_then_sealed(league):
    entry = make_version(league)
    close(league)
    run_until_idle(league)
    assert skill_of(entry)[1] >= 30
    assert league.sealed_at
    assert not league.matches.pending().exists()


def test_a_league_is_not_sealed_while_an_upload_is_being_checked(league):
    make_version(league, status="checking")
    close(league)
    run_until_idle(league)
    assert league.sealed_at is None


def test_a_league_is_not_sealed_before_its_last_extension_ends(league, staff, owner):
    close(league)
    extend_deadline(staff, league, owner, timezone.now() + HOUR)
    run_until_idle(league)
    assert league.sealed_at is None


def test_the_costly_house_bot_does_not_keep_a_season_open(league):
    make_version(league)
    while not league.matches.with_job(priority=Job.Priority.BACKGROUND).exists():
        for match in league.matches.pending():
            finish(match)
        apply_results(league)
        schedule(league, workers=1)
    close(league)
    schedule(league, workers=1)
    league.refresh_from_db()
    assert league.sealed_at
    assert skill_of(house_versions(league)["search"])[1] == 0


def test_the_record_keeps_a_version_that_is_withdrawn_afterwards(league):
    entry = make_version(league)
    close(league)
    run_until_idle(league)
    record, numbers = [row.version for row in standings(league).items], ratings(league)
    withdraw(entry.bot.versions.all(), "Its owner's account was deleted.")
    run_until_idle(league)
    assert [row.version for row in standings(league).items] == record
    assert ratings(league) == numbers


def test_an_extension_reopens_a_sealed_league(league, staff, owner):
    close(league)
    run_until_idle(league)
    extend_deadline(staff, league, owner, timezone.now() + HOUR)
    late = make_version(league, owner)
    run_until_idle(league)
    assert late in [row.version for row in standings(league).items if not row.provisional]


@pytest.mark.parametrize(("players", "games"), [(2, 100), (3, 150), (4, 200), (7, 301), (10, 600)])
def test_a_larger_table_has_longer_matches(db, players, games):
    league = make_league(players=players)
    assert ladder_games(league, [0] * players) == games


def test_long_matches_leave_room_for_a_bot_that_is_only_a_little_slow(league):
    plain = house_versions(league)["random"]
    for _ in range(4):
        hog = make_version(league)
        make_match(league, [hog, plain], priority=Job.Priority.PROMPT, share=hog.bot.share)
    Job.objects.update(queue="slow")
    league.versions.filter(bot__house=False).update(seconds_per_game=30)
    little = make_version(league, name="little")
    league.versions.filter(pk=little.pk).update(seconds_per_game=0.1)
    assert "little" in [names(match)[0] for match in schedule(league, workers=1)]
