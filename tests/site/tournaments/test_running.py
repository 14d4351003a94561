from collections import Counter
from datetime import timedelta

import pytest
from django.contrib.auth.models import AnonymousUser
from django.utils import timezone

from arena.evaluation.win_rate import WinRate
from arena.rules.reading import make_rules
from tests.site.factories import make_league, make_match, make_version, play
from tests.site.ladder.scripted import finish, ratings
from tests.site.tournaments.contest import beat, entries, run_to_end, started
from uno_arena.bots.entries import choose_final_entry
from uno_arena.bots.house import add_house_bots, house_versions
from uno_arena.classroom.runs import plan_grading, start_run
from uno_arena.core.errors import ConflictError, InvalidError, NotAllowedError
from uno_arena.ladder.results import apply_results
from uno_arena.matches.models import Match
from uno_arena.matches.results import void_match
from uno_arena.tournaments.models import Tournament
from uno_arena.tournaments.planning import estimate, plan_tournament, start
from uno_arena.tournaments.running import MAX_REPLAYS
from uno_arena.tournaments.standings import standings_of
from uno_arena.workflows.rulings import disqualify, void_result
from uno_arena.workflows.tournaments import advance, cancel

FORMATS = ["round-robin", "swiss", "single-elimination", "double-elimination"]


def order(tournament):
    return "".join(row.version.bot.name for row in standings_of(tournament).rows)


def plan(actor, league, format_="swiss", **options):
    return plan_tournament(actor, league, name="Final", format=format_, **{"games": 4, **options})


@pytest.mark.parametrize("format_", FORMATS)
def test_the_strongest_wins_from_the_last_seed_and_the_ladder_is_untouched(league, staff, format_):
    a, *_, e = entries(league, "abcde")
    beat(a, e)
    before = ratings(league)
    tournament = run_to_end(started(staff, league, format_), {"e": 100})
    assert (tournament.status, order(tournament)[0]) == ("finished", "e")
    assert apply_results(league) == 0
    assert ratings(league) == before


@pytest.mark.parametrize(("players", "partners"), [(3, False), (4, False), (4, True), (10, False)])
def test_duels_are_played_at_any_table(admin, players, partners):
    league = make_league(players=players, rules=make_rules({"partners": partners}))
    add_house_bots(league)
    entries(league, "abc")
    strength = {"offensive": 300, "c": 200, "b": 100}
    assert order(run_to_end(started(admin, league, "round-robin"), strength)) == "cba"


def test_at_an_odd_table_each_entrant_sits_before_the_other_for_half_the_games(admin):
    league = make_league(players=3)
    add_house_bots(league)
    entries(league, "ab")
    started(admin, league, "round-robin", games=12)
    tables = [(m.games, [s.version.bot.name for s in m.seats.all()]) for m in advance(workers=1)]
    assert tables == [(6, ["a", "b", "offensive"]), (6, ["b", "a", "offensive"])]


def test_entrants_are_the_final_entries_seeded_from_the_ladder(league, staff):
    a, b, c = entries(league, "abc")
    beat(c, b)
    beat(a, c)
    newer = make_version(league, a.uploaded_by, "other")
    assert plan(staff, league).entrants == [c, b, newer]
    choose_final_entry(a.uploaded_by, a)
    assert plan(staff, league, top=2).entrants == [a, c]


def test_versions_are_frozen_at_the_start(league, staff):
    a, b = entries(league, "ab")
    started(staff, league, "swiss")
    make_version(league, a.uploaded_by, "a")
    (match,) = advance(workers=1)
    assert [seat.version for seat in match.seats.all()] == [a, b]


def test_advancing_again_changes_nothing_and_the_queue_stays_short(league, staff):
    entries(league, "abcdef")
    started(staff, league, "round-robin")
    assert (len(advance(workers=2)), advance(workers=2)) == (3, [])


def test_a_failing_bot_loses_its_duel(league, staff):
    entries(league, "ab")
    tournament = started(staff, league, "single-elimination")
    play(advance(workers=1)[0], failing={0: "crash"})
    assert order(run_to_end(tournament)) == "ba"


LEVEL = [(0, 1), (0, 1), (1, 0), (1, 0)]


def test_a_level_knock_out_duel_plays_on_until_someone_leads(league, staff):
    entries(league, "ab")
    tournament = started(staff, league, "single-elimination")
    finish(advance(workers=1)[0], ranks=LEVEL)
    assert order(run_to_end(tournament, {"b": 100})) == "ba"
    duel = tournament.duels.get()
    assert (duel.first_games, duel.second_games) == (2, 6)


@pytest.mark.parametrize(("format_", "sets"), [("double-elimination", 4), ("round-robin", 1)])
def test_a_duel_that_stays_level_ends_after_a_bounded_number_of_sets(league, staff, format_, sets):
    entries(league, "ab")
    tournament = started(staff, league, format_)
    for _ in range(sets):
        finish(advance(workers=1)[0], ranks=LEVEL)
    advance(workers=1)
    duel = tournament.duels.earliest("pk")
    assert (duel.state, duel.first_games, duel.second_games) == ("played", 2 * sets, 2 * sets)


def test_a_failing_tournament_does_not_stop_the_others(league, staff, caplog):
    entries(league, "ab")
    broken, sound = (started(staff, league, kind) for kind in ("swiss", "round-robin"))
    broken.entries.all().delete()
    assert run_to_end(sound).status == "finished"
    assert {record.tournament for record in caplog.records if record.exc_info} == {broken.pk}


def test_a_void_match_is_played_again(league, staff):
    entries(league, "ab")
    tournament = started(staff, league, "single-elimination")
    void_result(staff, advance(workers=1)[0], "The host was overloaded.")
    assert order(run_to_end(tournament, {"b": 100})) == "ba"


def test_a_duel_that_is_void_again_and_again_is_given_up(league, staff):
    entries(league, "ab")
    tournament = started(staff, league, "single-elimination")
    for _ in range(MAX_REPLAYS + 1):
        void_match(advance(workers=1)[0], "The hosts failed.")
    assert order(run_to_end(tournament, {"b": 100})) == "ab"
    assert tournament.duels.get().state == "abandoned"


def test_a_played_duel_cannot_be_voided(league, staff):
    entries(league, "ab")
    run_to_end(started(staff, league, "swiss"))
    with pytest.raises(ConflictError, match="results stand"):
        void_result(staff, league.matches.get(), "No.")


@pytest.mark.parametrize("format_", FORMATS)
def test_a_disqualified_entrant_loses_its_remaining_duels(league, staff, format_):
    a, *_ = entries(league, "abcd")
    tournament = started(staff, league, format_)
    advance(workers=1)
    disqualify(staff, a.bot, "Copied.")
    run_to_end(tournament, {"a": 100})
    (row,) = [row for row in standings_of(tournament).rows if row.version == a]
    assert (tournament.status, row.won, row.rate) == ("finished", 0, WinRate())


def test_cancelling_stops_its_matches_and_keeps_what_was_played(league, staff, outsider):
    entries(league, "abcd")
    tournament = started(staff, league, "round-robin")
    finish(advance(workers=1)[0])
    with pytest.raises(NotAllowedError):
        cancel(outsider, tournament)
    cancel(staff, tournament)
    assert advance(workers=1) == []
    assert Counter(match.status for match in league.matches.all()) == {"finished": 1, "void": 1}
    assert len(standings_of(tournament).results) == 1
    with pytest.raises(ConflictError, match="already cancelled"):
        cancel(staff, tournament)


def test_an_impossible_plan_is_refused_with_the_reason(league, staff, outsider):
    with pytest.raises(ConflictError, match="two entrants"):
        plan(staff, league)
    entries(league, "abcd")
    with pytest.raises(NotAllowedError):
        plan(outsider, league)
    with pytest.raises(InvalidError, match="from 1 to 2 Swiss rounds"):
        plan(staff, league, rounds=3)
    with pytest.raises(InvalidError, match="games"):
        plan(staff, league, games=10**9)


def test_a_final_waits_for_uploads_that_came_in_time(league, staff):
    entries(league, "ab")
    make_version(league, status="checking")
    league.closes_at = timezone.now()
    with pytest.raises(ConflictError, match="still being checked"):
        start(plan(staff, league))


def test_the_estimate_follows_the_leagues_matches_its_bots_and_the_workers(league, staff):
    a, b, c, d = entries(league, "abcd")
    round_robin = plan(staff, league, "round-robin", games=8)
    assert estimate(round_robin, workers=1) is None
    finish(make_match(league, [a, b], games=8))
    assert estimate(round_robin, workers=1) == timedelta(seconds=6)
    assert estimate(round_robin, workers=3) == timedelta(seconds=2)
    finish(make_match(league, [a, b], games=8), cpu_seconds={"a": 20})
    finish(make_match(league, [c, d], games=8))
    assert estimate(round_robin, workers=1) == timedelta(seconds=6 + 3 * 10)


@pytest.fixture
def grading(league, staff):
    add_house_bots(league)
    entries(league, "ab")
    baselines = [house_versions(league)[name] for name in ("random", "counter")]
    return start_run(plan_grading(staff, league, name="Marks", baselines=baselines, games=10))


def test_grading_plays_every_entry_against_every_baseline_on_the_same_boards(league, grading):
    run_to_end(grading, {"a": 100, "b": 300, "counter": 200})
    assert league.matches.count() == 4
    assert len({(match.seed, match.commitment) for match in league.matches.all()}) == 1
    assert [(row.version.bot.name, row.against) for row in standings_of(grading).rows] == [
        ("b", [WinRate(10, 10), WinRate(10, 10)]),
        ("a", [WinRate(10, 10), WinRate(0, 10)]),
    ]


def test_the_boards_stay_secret_even_when_the_run_has_ended(grading):
    match = finish(advance(workers=1)[0])
    advance(workers=1)
    owner = match.seats.first().version.uploaded_by
    run_to_end(grading)
    assert not Match.objects.visible_to(owner).exists()


def test_grades_are_for_the_staff_alone(grading, staff, outsider):
    viewers = (staff, outsider, AnonymousUser())
    assert [Tournament.objects.visible_to(v).count() for v in viewers] == [1, 0, 0]


def test_a_baseline_is_a_house_bot_or_the_staffs_own(league, staff):
    a, _ = entries(league, "ab")
    answer = make_version(league, staff, "answer")
    graded = plan_grading(staff, league, name="Marks", baselines=[answer])
    assert (len(graded.entrants), graded.tournament.games) == (2, 2000)
    with pytest.raises(InvalidError):
        plan_grading(staff, league, name="Marks", baselines=[a])
