"""The order of service. Time here is made up, so nothing depends on the host's speed."""

from datetime import timedelta

import pytest
from django.utils import timezone

from arena.rules import REVISION
from tests.site.dispatching.simulated import CHECK_SECONDS, Site
from tests.site.factories import job_of, make_league, make_match, make_user, make_version
from uno_arena.bots.models import Version
from uno_arena.jobs import tasks
from uno_arena.jobs.capacity import Capacity
from uno_arena.jobs.dispatcher import PATIENCE, WINDOW, seconds_used
from uno_arena.jobs.models import Job, rules_revision
from uno_arena.ladder.challenges import challenge
from uno_arena.ladder.history import skill_of
from uno_arena.ladder.scheduling import placing_progress, schedule
from uno_arena.matches.models import Match

Priority = Job.Priority
SLEEPY, WHOLE_CLOCK = 4.0, 1.6


@pytest.fixture
def site(db, monkeypatch, settings):
    settings.LEASE_SECONDS = 3600  # No worker here sends a heartbeat.
    site = Site()
    monkeypatch.setattr("uno_arena.jobs.work.time", site)
    return site


@pytest.fixture
def plain(league):
    return make_version(league, name="plain")


@pytest.fixture
def measured(site):
    def measured(league, name, seconds_per_game, owner=None):
        site.speeds[name] = seconds_per_game
        return make_version(league, owner, name, seconds_per_game=seconds_per_game)

    return measured


def queue(versions, games=100, **options):
    """A match for the sake of the first version."""
    league, share = versions[0].league, versions[0].bot.share
    return make_match(league, versions, games=games, share=share, **options)


def is_placed(version):
    return skill_of(version)[1] >= version.league.placing_games


def test_the_most_urgent_goes_first_and_then_the_oldest(site, league, plain):
    pair = [make_version(league), plain]
    background = queue(pair, priority=Priority.BACKGROUND)
    refining = queue(pair, priority=Priority.NORMAL)
    first, second = queue(pair), queue(pair)
    site.add_worker()
    site.run()
    assert site.finished == [first, second, refining, background]


def test_a_job_that_has_waited_long_is_not_starved_by_urgent_ones(site, league, plain):
    background = queue([make_version(league), plain], priority=Priority.BACKGROUND)
    urgent = queue([make_version(league), plain])
    waited = timezone.now() - PATIENCE - timedelta(seconds=1)
    Job.objects.filter(pk=job_of(background).pk).update(added_at=waited)
    site.add_worker()
    site.run()
    assert site.finished == [background, urgent]


def test_entrants_get_equal_time_however_many_or_long_their_matches(site, league, plain):
    greedy, modest = make_version(league), make_version(league)
    for version, games in [(greedy, 300), (greedy, 300), (modest, 100)]:
        for _ in range(10):
            queue([version, plain], games)
    site.add_worker()
    site.run(18)
    assert site.by_share == pytest.approx({greedy.bot.share: 9, modest.bot.share: 9})


def test_slots_that_are_free_together_go_to_different_entrants(site, league, plain):
    versions = [make_version(league) for _ in range(3)]
    for version in versions:
        queue([version, plain]), queue([version, plain])
    site.add_worker(cores=3)
    site.dispatch()
    assert [job_of(match).share for match in site.started] == [v.bot.share for v in versions]


def test_slow_bots_alone_use_every_core_in_even_shares(site, league, plain, measured):
    slow = [measured(league, f"slow{n}", speed) for n, speed in enumerate([0.5, 1, 2])]
    for version in slow:
        for _ in range(30):
            queue([version, plain], games=20)
    site.add_worker(cores=2)
    site.run(300)
    assert sum(site.by_share.values()) == pytest.approx(600)
    assert list(site.by_share.values()) == pytest.approx([200] * 3, abs=40)


@pytest.mark.parametrize(
    ("cores", "slots", "expected"),
    [
        (1, 4, {"slow": 1, "matches": 1, "interactive": 2}),
        (2, 4, {"slow": 2, "matches": 1, "interactive": 1}),
        (2, 6, {"slow": 2, "matches": 2, "interactive": 2}),
    ],
)
def test_slow_work_that_came_first_leaves_a_slot_for_each_other_queue(
    site, league, plain, measured, cores, slots, expected
):
    site.add_worker(cores, slots=slots)
    for add in (
        lambda: queue([measured(league, "slow", SLEEPY), plain]),
        lambda: queue([make_version(league), plain]),
        lambda: make_version(league, status="checking"),
    ):
        for _ in range(slots):
            add()
        site.dispatch()
    assert site.running() == expected


@pytest.mark.parametrize(("priority", "slow"), [(Priority.PROMPT, 2), (Priority.NORMAL, 4)])
def test_slow_matches_leave_half_the_cores_to_urgent_quick_ones(
    site, league, plain, measured, priority, slow
):
    site.add_worker(cores=4)
    for _ in range(4):
        queue([measured(league, "slow", SLEEPY), plain])
        queue([make_version(league), plain], priority=priority)
    site.dispatch()
    assert site.running() == {"matches": 4, "slow": slow}


def test_a_slow_uploads_first_match_may_take_a_core_that_its_later_ones_may_not(
    site, league, plain, measured
):
    site.add_worker(cores=2)
    queue([make_version(league), plain]), queue([measured(league, "slow", SLEEPY), plain])
    site.dispatch()
    first = queue([measured(league, "new", SLEEPY), plain], priority=Priority.FIRST)
    later = queue([measured(league, "older", SLEEPY), plain])
    site.dispatch()
    assert [job_of(match).state for match in (first, later)] == ["running", "waiting"]


def test_a_crowd_of_checks_leaves_a_slot_for_each_kind_of_match(site, league):
    site.add_worker(cores=2)
    for _ in range(6):
        make_version(league, status="checking")
    site.dispatch()
    assert site.running() == {"interactive": 4}


def test_slow_matches_are_spread_over_the_workers(site, league, plain, measured):
    names = [site.add_worker() for _ in range(3)]
    matches = [queue([measured(league, "slow", SLEEPY), plain]) for _ in range(4)]
    site.dispatch()
    assert [job_of(match).worker for match in matches] == [*names, ""]


def test_a_worker_gets_only_the_queues_that_it_serves(site, league, plain, measured):
    slow = [queue([measured(league, "slow", SLEEPY), plain]) for _ in range(3)]
    quick = queue([make_version(league), plain])
    site.add_worker(cores=2, slots=2, queues=["slow"])
    site.dispatch()
    assert (site.started, job_of(quick).state) == (slow[:2], "waiting")


def test_a_match_that_proves_slow_starts_again_on_the_same_deals(site, league, plain):
    sleeper, site.speeds["sleeper"] = make_version(league, name="sleeper"), SLEEPY
    slow, its_next = queue([sleeper, plain], games=20), queue([sleeper, plain], games=20)
    site.add_worker()
    site.run(2)
    quick = queue([make_version(league), plain])
    assert site.run(until=lambda: quick in site.finished) == pytest.approx(1)
    site.run()
    assert (site.finished, site.restarted) == ([quick, slow, its_next], [slow])
    played = Match.objects.get(pk=slow.pk)
    assert (played.public_seed, played.games, job_of(slow).attempts) == (slow.seed, 20, 0)


@pytest.mark.parametrize("kind", [Match.Kind.LADDER, Match.Kind.TOURNAMENT])
def test_a_bot_gets_only_one_second_try_by_going_slow(site, league, plain, kind):
    cunning = make_version(league, name="cunning")
    site.add_worker()
    matches = []
    for speed in (0.1, 0.001, 0.1):
        site.speeds["cunning"] = speed
        cunning.refresh_from_db()
        matches.append(queue([cunning, plain], kind=kind, rated=kind == Match.Kind.LADDER))
        site.run()
    assert (site.finished, site.restarted) == (matches, matches[:1])
    assert Version.objects.get(stays_slow=True) == cunning


def test_a_bot_that_was_only_slow_in_its_check_is_quick_once_a_match_shows_it(
    site, league, plain, measured
):
    version = measured(league, "warmed", 0.1)
    site.speeds["warmed"] = 0.001
    site.add_worker()
    first = queue([version, plain])
    site.run()
    version.refresh_from_db()
    assert [job_of(each).queue for each in (first, queue([version, plain]))] == ["slow", "matches"]


def test_a_slow_opponent_pays_for_the_match(site, league):
    newcomer, sleeper = make_version(league), make_version(league, name="sleeper")
    site.speeds["sleeper"] = SLEEPY
    queue([newcomer, sleeper], games=10)
    site.add_worker()
    site.run()
    assert seconds_used("matches", "slow") == pytest.approx({sleeper.bot.share: 41}, abs=0.1)


def test_a_challenger_pays_for_a_slow_opponent_and_cannot_make_it_look_slow(site, league, owner):
    own, victim = make_version(league, owner), make_version(league, name="victim")
    site.speeds["victim"] = 0.1
    match = challenge(owner, own, victim)
    site.add_worker()
    site.run()
    victim.refresh_from_db()
    assert (site.restarted, set(seconds_used("slow"))) == ([match], {own.bot.share})
    assert (victim.seconds_per_game, victim.stays_slow) == (None, False)


def test_a_challenger_whose_own_bot_turns_slow_stays_slow(site, league, owner, plain):
    own, site.speeds["own"] = make_version(league, owner, "own"), 0.1
    challenge(owner, own, plain)
    site.add_worker()
    site.run()
    assert Version.objects.get(stays_slow=True) == own


def test_endless_challenges_keep_no_slow_bot_from_its_placing(site, league, plain, measured):
    for number in range(4):
        version = measured(league, "endless", 100, make_user(f"hog{number}"))
        challenge(version.uploaded_by, version, plain)
    site.add_worker(cores=2)
    site.run(2 * PATIENCE.seconds)
    assert site.running() == {"slow": 2}
    placing = queue([measured(league, "slow", 1), plain], games=20)
    assert site.run(until=lambda: placing in site.finished) < 100


def test_one_entrant_with_every_slow_slot_keeps_no_other_out(site, league, plain, measured):
    hog = measured(league, "endless", 100)
    for _ in range(3):
        queue([hog, plain])
    site.add_worker(cores=2)
    site.run(1)
    other = queue([measured(league, "slow", 1), plain], games=20)
    assert site.run(until=lambda: other in site.finished) < 100


def test_a_check_does_not_wait_for_another_entrants_five_slow_loads(site, league, owner):
    slow = [make_version(league, owner, "slow_load", status="checking") for _ in range(5)]
    site.checks["slow_load"] = 16
    site.add_worker()
    site.run(5)
    other = make_version(league, status="checking")
    assert site.run(until=lambda: other in site.finished) == CHECK_SECONDS
    site.run()
    assert (site.finished, site.restarted) == ([other, *slow], [])


def test_a_crowd_of_slow_checks_gives_way_to_a_quick_one_and_is_still_checked(site, league):
    slow = [make_version(league, name="slow_load", status="checking") for _ in range(2)]
    site.checks["slow_load"] = 16
    site.add_worker()
    site.run(5)
    assert site.running() == {"interactive": 2}
    quick = make_version(league, status="checking")
    assert site.run(until=lambda: quick in site.finished) == 1 + CHECK_SECONDS
    site.run()
    assert set(site.finished) == {quick, *slow}


@pytest.mark.parametrize("cores", [1, 2])
def test_a_newcomer_keeps_its_slots_beside_slow_bots(site, cores):
    league = make_league(game_budget=600)
    make_version(league, name="plain")
    site.speeds, site.pairing = {"sleepy": SLEEPY, "thinker": WHOLE_CLOCK}, True
    site.add_worker(cores)

    def place_a_newcomer():
        newcomer = make_version(league, status="checking")
        return site.run(until=lambda: is_placed(newcomer))

    idle = place_a_newcomer()
    sleepy, thinker = (make_version(league, name=name) for name in site.speeds)
    challenge(sleepy.uploaded_by, sleepy, thinker), challenge(thinker.uploaded_by, thinker, sleepy)
    schedule(league, workers=cores)
    site.run(30)
    assert site.running() == {"slow": cores}
    assert place_a_newcomer() <= idle


def test_a_newcomer_that_meets_a_hidden_sleeper_is_placed_without_those_games(site):
    league = make_league(game_budget=600)
    sleeper, newcomer = make_version(league, name="sleeper"), make_version(league)
    make_version(league)
    queue([newcomer, sleeper])
    site.speeds, site.pairing = {"sleeper": SLEEPY}, True
    site.add_worker()
    assert site.run(until=lambda: is_placed(newcomer)) < 15
    assert skill_of(sleeper)[1] == 0


@pytest.mark.parametrize(("used", "ranked_at_once"), [(30, True), (90, False)])
def test_an_uploads_first_match_goes_ahead_of_a_rush_unless_its_entrant_has_had_plenty(
    site, owner, used, ranked_at_once
):
    league = make_league(games_per_match=10, placing_games=60, game_budget=60)
    old = make_version(league, owner, "again")
    site.add_worker()
    site.pairing = True
    for _ in range(4):
        make_version(league)
    schedule(league, workers=1)
    site.run(until=lambda: len(site.finished) == 5)
    Job.objects.filter(pk=job_of(old).pk).update(queue="matches", seconds=used)
    again = make_version(league, owner, "again")
    schedule(league, workers=1)
    site.run(until=lambda: len(site.finished) == 6)
    assert (skill_of(again)[1] > 0) == ranked_at_once


def test_slow_bots_are_placed_in_short_matches_about_when_their_pages_say(site, measured):
    league = make_league(placing_games=120, game_budget=120)
    make_version(league, name="plain")
    slow = [measured(league, "slow", 0.3), measured(league, "slower", 1.5)]
    site.add_worker()
    foretold = [placing_progress(version).seconds for version in slow]
    schedule(league, workers=1)
    site.pairing, waits = True, []
    for version in slow:
        site.run(until=lambda: is_placed(version))  # noqa: B023
        waits.append(site.now)
    # It can't know whom they will meet, nor that a match under way keeps its slot for a minute.
    assert waits == pytest.approx(foretold, abs=70)
    assert max(Match.objects.values_list("seconds", flat=True)) < 70


def test_use_of_the_workers_is_forgotten(site, league, plain):
    queue([make_version(league), plain])
    site.add_worker()
    site.run()
    assert seconds_used("matches")
    Job.objects.update(ended_at=timezone.now() - WINDOW - timedelta(minutes=1))
    assert not seconds_used("matches")
    tasks.tidy_up.run()
    assert not Job.objects.exists()


def test_a_worker_without_the_kernel_plays_only_challenges_beside_one_that_has_it(
    site, league, owner
):
    pair = [make_version(league, owner), make_version(league)]
    jobs = [job_of(queue(pair)), job_of(challenge(owner, *pair))]
    without = site.add_worker(kernel=False)
    assert [Capacity().suits(job, without) for job in jobs] == [True, True]
    site.add_worker()
    assert [Capacity().suits(job, without) for job in jobs] == [False, True]


def test_a_match_of_a_later_revision_waits_for_a_newer_worker_and_blocks_no_other(
    site, league, plain
):
    foreign, own = (queue([make_version(league), plain]) for _ in range(2))
    Job.objects.of(Job.Kind.MATCH, foreign.pk).update(needs=[rules_revision(REVISION + 1)])
    site.add_worker()
    site.run()
    assert (site.finished, job_of(foreign).attempts) == ([own], 0)
    newer = site.add_worker(revision=REVISION + 1)
    site.run()
    assert (site.finished, job_of(foreign).worker) == ([own, foreign], newer)


@pytest.mark.parametrize("trouble", [{"fit": False}, {"seen_at": "2001-01-01T00:00Z"}])
def test_nothing_is_sent_for_a_worker_that_is_unfit_or_silent(site, league, trouble):
    upload = make_version(league, status="checking")
    site.add_worker(**trouble)
    site.dispatch()
    assert job_of(upload).state == "waiting"
