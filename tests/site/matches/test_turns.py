"""The order of service. Time here is made up, so nothing depends on the host's speed."""

from collections import Counter
from datetime import timedelta

import pytest
from django.utils import timezone

from tests.site.factories import make_league, make_match, make_user, make_version
from tests.site.matches.simulated import CHECK_SECONDS, Workers
from uno_arena.bots.models import Version
from uno_arena.entrants.models import Entrant
from uno_arena.jobs.kinds.matches import MatchJob
from uno_arena.jobs.models import Worker, process_name
from uno_arena.ladder.challenges import challenge
from uno_arena.ladder.history import skill_of
from uno_arena.ladder.scheduling import placing_progress, schedule
from uno_arena.matches.lanes import SLICE_SECONDS, FairQueue, Lane
from uno_arena.matches.models import Charge, Match
from uno_arena.matches.shares import WINDOW, forget_old_charges, seconds_used

Kind, Pace, Priority = Match.Kind, Match.Pace, Match.Priority
SLEEPY, WHOLE_CLOCK = 4.0, 1.6


def share(user):
    return f"entrant:{Entrant.objects.get(contact=user).pk}"


def measured(league, name, seconds_per_game, owner=None):
    version = make_version(league, owner, name)
    Version.objects.filter(pk=version.pk).update(seconds_per_game=seconds_per_game)
    version.refresh_from_db()
    return version


def queue(versions, **options):
    """A default match for the sake of the first version, which has waited a moment already."""
    options = {"games": 100, "priority": Priority.PROMPT} | options
    match = make_match(versions[0].league, versions, share=versions[0].bot.share, **options)
    Match.objects.filter(pk=match.pk).update(queued_at=timezone.now() - timedelta(seconds=1))
    return match


def is_placed(version):
    return skill_of(version)[1] >= version.league.placing_games


@pytest.fixture
def plain(league):
    return make_version(league, name="plain")


def test_lanes_that_all_have_work_get_time_by_their_weights():
    lanes, turns = FairQueue(), Counter()
    for _ in range(2 * sum(lane.weight for lane in Lane)):
        lane = lanes.choose(set(Lane))
        lanes.charge(lane, SLICE_SECONDS)
        turns[lane] += 1
    assert all(abs(turns[lane] - 2 * lane.weight) <= 1 for lane in Lane)


def test_a_lane_neither_saves_up_idle_time_nor_owes_for_time_that_nobody_wanted():
    lanes, order = FairQueue(), []
    for busy in [{Lane.SLOW}] * 100 + [{Lane.SLOW, Lane.QUICK}] * 10:
        order.append(lanes.choose(busy))
        lanes.charge(order[-1], SLICE_SECONDS)
    assert order[100:103] == [Lane.QUICK] * 3
    assert order[100:].count(Lane.SLOW) == 2


def test_the_most_urgent_goes_first_and_then_the_oldest(league, plain):
    pair = [make_version(league), plain]
    background = queue(pair, priority=Priority.BACKGROUND)
    refining = queue(pair, priority=Priority.NORMAL)
    graded = queue(pair, priority=Priority.NORMAL, kind=Kind.GRADING, rated=False)
    first, second = queue(pair), queue(pair)
    upload = make_version(league, status="checking")
    workers = Workers()
    workers.run()
    assert workers.finished == [upload, first, second, graded, refining, background]


def test_entrants_get_equal_time_however_many_or_long_their_matches(db):
    greedy, modest = make_user(), make_user()
    league = make_league()
    for owner, games in [(greedy, 300), (greedy, 300), (modest, 100)]:
        pair = [make_version(league, owner), make_version(league)]
        for _ in range(10):
            queue(pair, games=games)
    workers = Workers()
    workers.run(18)
    assert workers.by_share == pytest.approx({share(greedy): 9, share(modest): 9})


def test_workers_that_choose_together_serve_different_owners(league, plain):
    versions = [make_version(league) for _ in range(3)]
    for version in versions:
        queue([version, plain]), queue([version, plain])
    workers = Workers(3)
    workers.choose()
    assert [match.share for match in workers.claimed] == [each.bot.share for each in versions]


def test_a_busy_worker_leaves_a_new_job_to_an_idle_one(league, plain):
    slow = queue([measured(league, "slow", SLEEPY), plain])
    workers = Workers(2, speeds={"slow": SLEEPY})
    workers.choose()
    quick = queue([make_version(league), plain])
    Match.objects.filter(pk=quick.pk).update(queued_at=timezone.now() + timedelta(hours=1))
    workers.choose()
    assert [job.row for job in workers.running()] == [slow, quick]


def test_a_bot_that_turns_slow_is_moved_aside_and_its_match_is_played_only_once(league, plain):
    sleeper = measured(league, "sleeper", 0)
    slow, its_next = queue([sleeper, plain], games=20), queue([sleeper, plain], games=20)
    workers = Workers(speeds={"sleeper": SLEEPY})
    workers.run(3)
    quick = queue([make_version(league), plain])
    assert workers.run(until=lambda: quick in workers.finished) == pytest.approx(1)
    its_next.refresh_from_db()
    assert its_next.pace == Pace.SLOW
    workers.run()
    assert (workers.finished, workers.handed_back) == ([quick, slow, its_next], [])
    assert workers.now == pytest.approx(2 * 20 * (SLEEPY + 0.005) + 1)


def test_a_slow_opponent_pays_for_its_own_time(league):
    newcomer, sleeper = make_version(league), make_version(league, name="sleeper")
    match = queue([newcomer, sleeper], games=10)
    workers = Workers(speeds={"sleeper": SLEEPY})
    workers.run()
    match.refresh_from_db()
    used = seconds_used(*Lane)
    assert match.share == sleeper.bot.share
    assert used[share(sleeper.uploaded_by)] == pytest.approx(40, abs=0.1)
    assert used[share(newcomer.uploaded_by)] < 0.1


def test_a_challenger_pays_for_a_slow_opponent_and_cannot_make_it_look_slow(league, owner):
    victim = make_version(league, name="victim")
    challenge(owner, make_version(league, owner), victim)
    Workers(speeds={"victim": 0.1}).run()
    victim.refresh_from_db()
    assert (set(seconds_used(*Lane)), victim.seconds_per_game) == ({share(owner)}, None)


def test_slow_bots_keep_their_part_of_a_worker_that_quick_ones_could_fill(league, plain):
    speeds = {"sleepy": SLEEPY, "thinker": WHOLE_CLOCK}
    slow = [measured(league, name, speed) for name, speed in speeds.items()]
    for version in slow:
        queue([version, plain], games=20)
    pair = [make_version(league), plain]
    for _ in range(20):
        queue(pair, games=400)
    workers = Workers(speeds=speeds)
    workers.run(80)
    assert [workers.by_share[share(each.uploaded_by)] for each in slow] == pytest.approx([8, 8])


def test_a_match_with_no_slot_to_move_to_waits_in_the_queue_and_loses_no_attempt(league, plain):
    speeds = {f"slow{number}": SLEEPY for number in range(Lane.SLOW.slots + 1)}
    matches = [queue([make_version(league, name=name), plain], games=4) for name in speeds]
    workers = Workers(speeds=speeds)
    workers.run()
    assert workers.handed_back == matches[-1:]
    assert set(Match.objects.values_list("status", "attempts")) == {("finished", 0)}


def test_a_bot_that_has_seen_some_games_gets_no_second_try_by_going_slow(league, owner, plain):
    challenge(owner, measured(league, "slow", 1, owner), plain)  # It fills its owner's slot.
    workers = Workers(speeds={"slow": 1, "cunning": 0.1})
    workers.run(1)
    match = queue([make_version(league, owner, "cunning"), plain])
    workers.run(until=lambda: match in workers.finished)
    assert (match in workers.finished, workers.handed_back) == (True, [])


def test_endless_challenges_keep_no_slow_bot_from_its_placing(league, plain):
    for number in range(Lane.LONG.slots + 1):
        version = measured(league, "endless", 100, make_user(f"hog{number}"))
        challenge(version.uploaded_by, version, plain)
    workers = Workers(speeds={"endless": 100, "slow": 1})
    workers.run(10)
    placing = queue([measured(league, "slow", 1), plain], games=20)
    assert workers.run(until=lambda: placing in workers.finished) < 40


def test_a_check_waits_for_at_most_one_of_another_owners_five_slow_loads(league, owner):
    slow = [make_version(league, owner, "slow_load", status="checking") for _ in range(5)]
    workers = Workers(checks={"slow_load": 16})
    workers.run(1)
    other = make_version(league, status="checking")
    assert workers.run(until=lambda: other in workers.finished) <= 1 + CHECK_SECONDS
    workers.run()
    assert workers.finished == [other, *slow]


def test_a_crowd_of_slow_checks_holds_up_no_quick_one(league):
    for _ in range(Lane.SLOW_CHECKS.slots + 2):
        make_version(league, name="slow_load", status="checking")
    workers = Workers(checks={"slow_load": 16})
    workers.run(12)
    quick = make_version(league, status="checking")
    assert workers.run(until=lambda: quick in workers.finished) == CHECK_SECONDS


@pytest.mark.parametrize("count", [1, 2])
def test_a_newcomer_is_placed_nearly_as_soon_beside_slow_bots_as_on_an_idle_site(
    db, monkeypatch, count
):
    # That wait is on the real clock, so it would let the host's speed in.
    monkeypatch.setattr("uno_arena.jobs.turns._IDLE_WORKERS_GO_FIRST", timedelta(days=-1))
    league = make_league(game_budget=600)
    make_version(league, name="plain")
    speeds = {"sleepy": SLEEPY, "thinker": WHOLE_CLOCK}
    workers = Workers(count, speeds=speeds, pairing=True)

    def place_a_newcomer():
        newcomer = make_version(league, status="checking")
        return workers.run(until=lambda: is_placed(newcomer))

    idle = place_a_newcomer()
    sleepy, thinker = (make_version(league, name=name) for name in speeds)
    challenge(sleepy.uploaded_by, sleepy, thinker), challenge(thinker.uploaded_by, thinker, sleepy)
    schedule(league, workers=count)
    workers.run(30)
    # The slow bots may be due one turn meanwhile.
    assert place_a_newcomer() <= min(idle + SLICE_SECONDS, 2 * idle)


def test_a_newcomer_that_meets_a_hidden_sleeper_is_placed_without_those_games(db):
    league = make_league(game_budget=600)
    sleeper, newcomer = make_version(league, name="sleeper"), make_version(league)
    make_version(league)
    queue([newcomer, sleeper])
    workers = Workers(speeds={"sleeper": SLEEPY}, pairing=True)
    assert workers.run(until=lambda: is_placed(newcomer)) < 15
    assert skill_of(sleeper)[1] == 0


def test_slow_bots_are_placed_in_short_matches_about_when_their_pages_say(db):
    league = make_league(placing_games=120, game_budget=120)
    make_version(league, name="plain")
    speeds = {"slow": 0.3, "slower": 1.5}
    slow = [measured(league, name, speed) for name, speed in speeds.items()]
    foretold = [placing_progress(version).seconds for version in slow]
    schedule(league, workers=1)
    workers, waits = Workers(speeds=speeds, pairing=True), []
    for version in slow:
        workers.run(until=lambda: is_placed(version))  # noqa: B023
        waits.append(workers.now)
    # It can't know whom they will meet, and an opponent's time adds up to a quarter here.
    assert waits == pytest.approx(foretold, rel=0.3)
    assert max(Match.objects.values_list("seconds", flat=True)) < 70


def test_use_of_the_workers_is_forgotten(league, plain):
    queue([make_version(league), plain])
    Workers().run()
    assert seconds_used(Lane.QUICK)
    Charge.objects.update(at=timezone.now() - WINDOW * 1.1)
    assert not seconds_used(Lane.QUICK)
    forget_old_charges()
    assert not Charge.objects.exists()


def test_a_worker_without_the_kernel_plays_only_challenges_beside_one_that_has_it(league, owner):
    pair = [make_version(league, owner), make_version(league)]
    rated, unrated = queue(pair), challenge(owner, *pair)
    Worker.objects.create(name=process_name(), revision=1, fit=True, kernel=False)
    assert {each.pk for each in MatchJob.waiting()} == {rated.pk, unrated.pk}
    Worker.objects.create(name="other", revision=1, fit=True)
    assert {each.pk for each in MatchJob.waiting()} == {unrated.pk}


def test_one_owners_many_uploads_do_not_take_every_worker(league, owner):
    first, second = (make_version(league, owner, status="checking") for _ in range(2))
    others = make_version(league, status="checking")
    workers = Workers(4)
    workers.choose()
    assert workers.claimed == [first, others, second]
