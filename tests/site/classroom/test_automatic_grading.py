"""Grading that starts by itself, takes late work, and plays only the games that a mark needs."""

from datetime import UTC, datetime, timedelta
from decimal import Decimal
from itertools import cycle, islice

import pytest
from django.utils import timezone

from arena.evaluation.win_rate import WinRate
from tests.site.factories import make_version
from tests.site.ladder.scripted import finish
from uno_arena.bots.lifecycle import restore
from uno_arena.classroom import marking
from uno_arena.classroom.gradebooks import counted_run
from uno_arena.classroom.history import history_of
from uno_arena.classroom.marks import marks_of
from uno_arena.classroom.runs import plan_grading, start_run
from uno_arena.classroom.stopping import STAGES, games_to_add
from uno_arena.entrants.teams import assign_team
from uno_arena.leagues.models import League
from uno_arena.workflows.leagues import change_league
from uno_arena.workflows.rulings import extend_deadline
from uno_arena.workflows.tournaments import advance, cancel

HOUR = timedelta(hours=1)
#: The percentage of games that each bot wins against `random`, and against `counter`.
WINS = {"pair": (90, 70), "solo": (90, 20), "better": (90, 70), "worse": (10, 10), "edge": (90, 50)}


class Clock:
    """The deadline is an hour away, and the late window then lasts ten more."""

    def __init__(self, course, monkeypatch):
        self.now, self.league = datetime(2020, 3, 2, 12, 0, 30, tzinfo=UTC), course.league
        monkeypatch.setattr(timezone, "now", lambda: self.now)
        self.deadline = self.now + HOUR
        terms = {"closes_at": self.deadline, "late_hours": 10, "late_penalty": 20}
        change_league(course.staff, course.league, **terms)

    def go_to(self, hours):
        """Move to this long after the deadline, do what is due, and return the latest run."""
        self.now = self.deadline + hours * HOUR
        while advance(workers=9) or self.league.matches.pending():
            for match in self.league.matches.pending():
                entry, baseline = (seat.version.bot.name for seat in match.seats.all())
                wins = WINS[entry][baseline == "counter"] // 10
                ten = [(0, 1)] * wins + [(1, 0)] * (10 - wins)
                finish(match, ranks=list(islice(cycle(ten), match.games)))
        return self.league.tournaments.order_by("pk").last()


@pytest.fixture
def clock(course, monkeypatch):
    course.set_scheme()
    return Clock(course, monkeypatch)


def marks(run):
    return {row.person.user.username: row.value for row in marks_of(run).rows}


def games(run, user):
    return [attempt.rate.games for attempt in marks_of(run).of(user).attempts]


def history(run):
    return [(c.mark.user.username, c.by.username, c.before, c.after) for c in history_of(run)]


def test_grading_starts_at_the_deadline_once_and_releases_nothing(course, clock):
    course.hand_in()
    assert clock.go_to(-0.1) is None
    run = clock.go_to(0.1)
    assert marks(run) == {"ada": 10, "ben": 10, "cy": 6, "dee": 0}
    assert (run.status, run.released_at, run.name, history(run)) == ("finished", None, "Cs1", [])
    assert (clock.go_to(11), history(run)) == (run, [])


def test_it_does_not_start_if_turned_off_or_once_it_has_been_cancelled(course, clock):
    course.hand_in()
    change_league(course.staff, course.league, grades_at_deadline=False)
    assert clock.go_to(1) is None
    change_league(course.staff, course.league, grades_at_deadline=True)
    advance(workers=1)
    cancel(course.staff, run := course.league.tournaments.get())
    assert (clock.go_to(2), run.status) == (run, "cancelled")


def test_it_waits_for_the_check_of_an_upload_that_was_in_time_but_not_of_a_late_one(course, clock):
    course.hand_in()
    in_time = make_version(course.league, course.dee, "better", status="checking")
    assert clock.go_to(0.1) is None
    make_version(course.league, course.cy, "better", status="checking")
    course.league.versions.filter(pk=in_time.pk).update(status="active")
    assert marks(clock.go_to(0.2))["dee"] == 10


def test_late_work_is_graded_once_it_is_final_on_new_deals_and_never_lowers_a_mark(course, clock):
    course.hand_in()
    run = clock.go_to(0.1)
    marking.set_released(course.staff, run, released=True)
    read = set(course.league.matches.values_list("seed", flat=True))
    for user, name in ((course.ada, "worse"), (course.cy, "better"), (course.dee, "solo")):
        make_version(course.league, user, name)
    assert marks(clock.go_to(9)) == {"ada": 10, "ben": 10, "cy": 6, "dee": 0}
    assert marks(clock.go_to(10.1)) == {"ada": 10, "ben": 10, "cy": 8, "dee": Decimal("4.8")}
    assert marks_of(run).of(course.ada).mark.version.bot.name == "pair"
    late = course.league.matches.with_seat(
        version__bot__house=False, version__received_at__gt=clock.deadline
    )
    assert (len(late), read.isdisjoint(match.seed for match in late)) == (6, True)
    assert ("cy", "house", 6, 8) in history(run)
    assert not any(row.has_other_entry for row in marks_of(run).rows)

    change_league(course.staff, course.league, late_penalty=50)
    course.set_scheme()
    assert (marks(run)["cy"], marks_of(run).of(course.cy).mark.days_late) == (6, 0)
    extend_deadline(course.staff, course.league, course.cy, clock.deadline + HOUR)
    assert marks(run)["cy"] == 10


def test_a_run_that_starts_after_a_late_upload_finds_the_entry_that_was_on_time(course, clock):
    change_league(course.staff, course.league, grades_at_deadline=False)
    first, _ = (make_version(course.league, course.cy, "solo") for _ in range(2))
    first.refresh_from_db()
    restore(course.cy, first)
    clock.go_to(1)
    late = make_version(course.league, course.cy, "solo")
    start_run(plan_grading(course.staff, course.league, name="Marks"))
    mark = marks_of(clock.go_to(2)).of(course.cy).mark
    assert (mark.value, mark.version_ids) == (6, [first.pk, late.pk])


def test_an_extended_entry_is_graded_at_its_own_deadline_with_no_penalty(course, clock):
    course.hand_in()
    extend_deadline(course.staff, course.league, course.cy, clock.deadline + 50 * HOUR)
    run = clock.go_to(0.1)
    marking.set_released(course.staff, run, released=True)
    assert marks(clock.go_to(20)) == {"ada": 10, "ben": 10, "cy": None, "dee": 0}
    make_version(course.league, course.cy, "better")
    assert marks(clock.go_to(49))["cy"] is None
    assert marks(clock.go_to(50.1))["cy"] == 10


def test_a_withdrawn_extension_leaves_nobody_waiting(course, clock):
    course.hand_in()
    for user in (course.cy, course.dee):
        extend_deadline(course.staff, course.league, user, clock.deadline + 50 * HOUR)
    clock.go_to(20)
    for user in (course.cy, course.dee):
        extend_deadline(course.staff, course.league, user, None)
    assert marks(clock.go_to(21)) == {"ada": 10, "ben": 10, "cy": 6, "dee": 0}


def test_an_extension_given_after_the_season_has_ended_is_graded_too(course, clock):
    course.hand_in()
    run = clock.go_to(11)
    League.objects.update(sealed_at=clock.now)
    clock.go_to(12)
    extend_deadline(course.staff, course.league, course.dee, clock.deadline + 30 * HOUR)
    make_version(course.league, course.dee, "better")
    assert (clock.go_to(31), marks(run)["dee"]) == (run, 10)


def test_a_move_to_another_team_is_not_taken_for_late_work(course, clock):
    change_league(course.staff, course.league, largest_team=3)
    course.hand_in()
    run = clock.go_to(0.1)
    assign_team(course.staff, course.league, course.dee, "Wildcats")
    assign_team(course.staff, course.league, course.ada, "")
    assert (marks(clock.go_to(11)), history(run)) == ({"ada": 10, "ben": 10, "cy": 6, "dee": 0}, [])


def test_a_run_from_before_the_deadline_stays_a_snapshot(course, clock):
    course.hand_in()
    early = start_run(plan_grading(course.staff, course.league, name="Halfway"))
    clock.go_to(-0.5)
    marking.set_released(course.staff, early, released=True)
    make_version(course.league, course.cy, "better")
    final = clock.go_to(11)
    assert (marks(final)["cy"], marks(early)["cy"], counted_run(course.league)) == (10, 6, final)


def test_a_stored_run_takes_no_late_work_and_a_new_scheme_starts_no_second_one(course, clock):
    course.hand_in()
    run = clock.go_to(0.1)
    course.league.tournaments.update(graded_until=None, follows_scheme=False)
    make_version(course.league, course.cy, "better")
    assert (clock.go_to(11), marks(run)["cy"]) == (run, 6)


def test_a_clear_result_stops_early_and_a_close_one_plays_on(course, clock):
    course.hand_in()
    make_version(course.league, course.dee, "edge")
    run = clock.go_to(0.1)
    assert (games(run, course.cy), games(run, course.dee)) == ([100, 100], [100, STAGES[-1]])
    assert history(run) == []


def test_a_changed_scheme_resumes_what_stopped_early_and_plays_a_new_baseline(course, clock):
    course.set_scheme(counter=None)
    course.hand_in()
    run = clock.go_to(0.1)
    course.set_scheme(random=87)
    assert marks(clock.go_to(0.2)) == {"ada": 10, "ben": 10, "cy": 6, "dee": 0}
    run.refresh_from_db()
    assert games(run, course.ada) == [800, 100]
    assert [(c.before, c.after, c.reason) for c in history_of(run)] == [
        (6, 10, "More games were played.")
    ] * 2


def test_a_number_of_games_that_staff_give_is_played_in_full(course, clock):
    course.hand_in()
    make_version(course.league, course.dee, "edge")
    run = start_run(plan_grading(course.staff, course.league, name="Marks", games=300))
    clock.go_to(-0.5)
    assert games(run, course.cy) == games(run, course.dee) == [300, 300]


@pytest.mark.parametrize(
    ("wins", "played", "targets", "more"),
    [
        (0, 0, [], 100),
        (50, 100, [], 0),
        (60, 100, [0.5], 100),
        (62, 100, [0.5], 0),
        (62, 100, [0.5, 0.7], 100),
        (0, 100, [0], 0),
        (99, 100, [1], 0),
        (100, 100, [1], 100),
        (1200, 2400, [0.5], 0),
    ],
)
def test_a_pairing_stops_once_it_is_clear_of_every_target(wins, played, targets, more):
    assert games_to_add(WinRate(wins, played), targets) == more
