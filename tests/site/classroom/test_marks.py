import csv
import io
from datetime import timedelta
from decimal import Decimal

import pytest
from django.urls import reverse
from django.utils import timezone
from openpyxl import load_workbook

from tests.site.classroom.conftest import NO_LINES_BY_HAND
from tests.site.factories import add_student, make_version
from tests.site.ladder.scripted import finish
from tests.site.tournaments.contest import run_to_end
from uno_arena.bots.models import Upload
from uno_arena.classroom import grading, marking
from uno_arena.classroom.marks import baselines_of, marks_of
from uno_arena.classroom.runs import plan_grading, start_run
from uno_arena.core.errors import ConflictError, NotAllowedError
from uno_arena.matches.models import Match
from uno_arena.workflows.accounts import delete_account, erase_record
from uno_arena.workflows.leagues import change_league
from uno_arena.workflows.rulings import extend_deadline
from uno_arena.workflows.tournaments import advance

HOUR = timedelta(hours=1)


def marks(run):
    return {row.person.name: row.mark.value for row in marks_of(run).rows}


def page(name, *args):
    return reverse(name, args=args)


def rows_of(response):
    return list(csv.reader(io.StringIO(response.getvalue().decode("utf-8-sig"))))


@pytest.fixture
def run(course):
    course.hand_in()
    return course.grade()


def test_everyone_on_the_roster_has_a_mark_and_a_team_shares_one(course, run):
    add_student(course.league, "Never Joined")
    expected = {"Ada Reed": 10, "Ben Reed": 10, "Cy Reed": 6, "Dee Reed": 0, "Never Joined": 0}
    assert marks(run) == expected


def test_late_work_loses_a_share_for_each_day_begun_unless_extended(course):
    league, closed = course.league, timezone.now() - 25 * HOUR
    change_league(course.staff, league, closes_at=closed, late_hours=26, late_penalty=15)
    make_version(league, course.ada, "pair", received_at=closed)
    make_version(league, course.cy, "solo")
    with pytest.raises(NotAllowedError, match="Entries closed"):
        make_version(league, course.dee, received_at=closed + 27 * HOUR)
    run = course.grade()
    assert (marks(run)["Ben Reed"], marks(run)["Cy Reed"]) == (10, Decimal("4.20"))
    extend_deadline(course.staff, league, course.cy, closed + 2 * HOUR)
    assert marks(run)["Cy Reed"] == Decimal("5.10")


def test_staff_set_a_scheme_and_override_a_mark_in_the_pages(course, run, visit):
    staff = visit(course.staff)
    lines = {"form-TOTAL_FORMS": 3, "form-INITIAL_FORMS": 2, **NO_LINES_BY_HAND}
    random, counter = baselines_of(run)
    lines |= {"form-0-baseline": random.pk, "form-0-win_percent": "99.5", "form-0-points": "2.5"}
    lines |= {"form-1-baseline": counter.pk, "form-1-win_percent": "50", "form-1-points": ""}
    assert staff.post(page("scheme", run.pk), lines).status_code == 302
    given = {"mark": "9", "comment": "<i>Neat", "whole_team": "on"}
    asked = staff.post(page("adjust", run.pk, course.ben.pk), given)
    staff.post(page("adjust", run.pk, course.ben.pk), dict(asked.context["fields"]))
    assert list(marks(run).values()) == [9, 9, Decimal("2.5"), 0]
    staff.post(page("release", run.pk))
    own = visit(course.ada).get(reverse("own-mark", args=[run.pk])).text
    assert "9 out of 2.50" in own
    assert "&lt;i&gt;Neat" in own


def test_more_games_are_played_on_new_deals_only_where_luck_could_change_a_mark(course, run):
    with pytest.raises(ConflictError, match="No mark is close"):
        grading.play_close_calls(course.staff, run)
    run.duels.filter(first=1, round=1).update(first_games=19, second_games=21)
    random, counter = baselines_of(run)
    run.marks.filter(user=course.cy).update(results={random.pk: [40, 40], counter.pk: [19, 40]})
    assert [row.close for row in marks_of(run).rows] == [False, False, True, False]
    assert grading.play_close_calls(course.staff, run) == 1
    (match,) = advance(workers=1)
    assert [seat.version.bot.name for seat in match.seats.all()] == ["solo", "counter"]
    assert match.seed != run.seed
    finish(match, ranks=(0, 1))
    solo = marks_of(run_to_end(run)).of(course.cy)
    assert (solo.attempts[1].rate.wins, solo.attempts[1].rate.games) == (59, 80)
    assert (solo.mark.value, solo.close) == (10, False)
    change = solo.mark.changes.get()
    assert (change.by, change.before, change.reason) == (course.staff, 6, "More games were played.")


def test_a_student_sees_only_their_own_result_and_only_once_it_is_released(course, run, visit):
    pairs_match = Match.objects.with_seat(version__bot__name="pair").first()
    readers = [visit(user) for user in (course.ada, course.ben, course.cy, course.outsider)]

    def answers(address):
        return [reader.get(address).status_code for reader in readers]

    own = [reverse("own-mark", args=[run.pk]), f"/api/v1/tournaments/{run.pk}/mark"]
    match = [reverse("match", args=[pairs_match.pk]), f"/api/v1/matches/{pairs_match.pk}"]
    assert [answers(address) for address in own + match] == [[404] * 4] * 4
    marking.set_released(course.staff, run, released=True)
    assert [answers(address) for address in own] == [[200, 200, 200, 404]] * 2
    assert [answers(address) for address in match] == [[200, 200, 404, 404]] * 2
    assert readers[2].get(own[1]).json()["mark"] == 6
    assert readers[2].get("/api/v1/leagues/cs1/matches").json()["count"] == 2
    assert "Ada" not in readers[2].get(own[0]).text
    assert own[0] in readers[2].get(reverse("league", args=["cs1"])).text
    marking.set_released(course.staff, run, released=False)
    assert [answers(address) for address in own + match] == [[404] * 4] * 4


def test_the_staffs_pages_and_routes_are_theirs_alone_even_after_release(course, run, visit):
    marking.set_released(course.staff, run, released=True)
    api = f"/api/v1/tournaments/{run.pk}"
    reads = [page("marks", run.pk), page("scheme", run.pk), page("adjust", run.pk, course.ada.pk)]
    reads += [page("gradebook", run.pk, "moodle", "csv"), page("tournament-xlsx", run.pk)]
    reads += [
        f"{api}/marks",
        f"{api}/history",
        page("mark-history", run.pk),
        f"{api}/gradebook",
        f"{api}/export?format=xlsx",
    ]
    writes = [
        ("put", "scheme"),
        ("put", "marks/ada"),
        ("put", "release"),
        ("post", "more-games"),
        ("post", "regrade"),
    ]
    body = {"lines": [], "released": False, "mark": 1, "usernames": ["ada"]}
    assert {visit(course.staff).get(address).status_code for address in reads} == {200}
    for user in (course.ada, course.ben, course.cy, course.outsider):
        client = visit(user)
        assert {client.get(address).status_code for address in reads} == {404}
        for method, route in writes:
            sent = getattr(client, method)(f"{api}/{route}", body, "application/json")
            assert sent.status_code == 404


def test_a_script_grades_marks_and_releases(course, run, visit):
    staff = visit(course.staff)

    def send(method, route, **body):
        return getattr(staff, method)(f"/api/v1/{route}", body, "application/json")

    baseline = course.league.versions.get(bot__name="counter")
    pk = send("post", "leagues/cs1/grading-runs", baseline_ids=[baseline.pk], games=4).json()["id"]
    assert send("put", f"tournaments/{pk}/release", released=True).status_code == 409
    run_to_end(course.league.tournaments.get(pk=pk), {"pair": 100, "solo": -100})
    line = {"baseline": 0, "win_percent": 62.5, "points": 7}
    assert (
        send("put", f"tournaments/{pk}/scheme", lines=[line | {"baseline": 1}]).status_code == 422
    )
    send("put", f"tournaments/{pk}/scheme", lines=[line])
    send("put", f"tournaments/{pk}/marks/dee", mark=0.5, comment="Ill.")
    listed = staff.get(f"/api/v1/tournaments/{pk}/marks").json()["items"]
    assert [each["mark"] for each in listed] == [7, 7, 0, 0.5]
    assert send("put", f"tournaments/{pk}/release", released=True).status_code == 204


def test_canvas_and_moodle_get_their_own_columns_and_exact_ids(course, run, visit):
    staff = visit(course.staff)
    assert rows_of(staff.get(page("gradebook", run.pk, "canvas", "csv")))[:3] == [
        ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", "Bot"],
        ["    Points Possible", "", "", "", "", "10"],
        ["Ada Reed", "5101", "001", "ada", "A", "10"],
    ]
    moodle = rows_of(staff.get(page("gradebook", run.pk, "moodle", "csv")))
    assert (moodle[0][1], moodle[3][1], moodle[3][4]) == ("ID number", "003", "6")


@pytest.mark.parametrize("student_id", ["00429", "202400012345", "2024-0001"])
def test_every_export_keeps_an_id_exact_and_a_formula_text(course, run, visit, student_id):
    add_student(course.league, "=1+1", student_id=student_id)
    add_student(course.league, "Sly", student_id="=2+2")
    staff = visit(course.staff)
    for address in (page("ladder-csv", "cs1"), page("invites-csv", "cs1")):
        *_, exact, sly = rows_of(staff.get(address))
        assert (exact[0], exact[2], sly[2]) == ("'=1+1", student_id, "'=2+2")
    for address in (page("ladder-xlsx", "cs1"), page("gradebook", run.pk, "marks", "xlsx")):
        *_, exact, _ = load_workbook(io.BytesIO(staff.get(address).getvalue())).active.rows
        assert [(exact[at].value, exact[at].data_type) for at in (0, 2)] == [
            ("=1+1", "s"),
            (student_id, "s"),
        ]


def test_a_class_keeps_the_work_of_deleted_accounts_until_its_staff_erase_it(course, visit):
    pair, solo = course.hand_in()
    warning = visit(course.cy).get(reverse("delete-account")).text
    assert "The staff of Cs1 keep your name" in warning
    for user in (course.ada, course.cy, course.dee):
        delete_account(user)
    run = course.grade()
    assert marks(run) == {"Ada Reed": 10, "Ben Reed": 10, "Cy Reed": 6}
    assert course.league.versions.active().filter(bot__entrant__contact=course.ben).get() == pair
    assert visit(course.staff).get(f"/api/v1/versions/{solo.pk}/source").status_code == 200

    erase_record(course.staff, course.league, course.cy)
    assert "Cy Reed" not in marks(run)
    assert not Upload.objects.get(version=solo).data


def test_a_second_request_for_the_same_run_starts_nothing(course):
    course.hand_in()
    answer = make_version(course.league, course.staff)
    first, second, other = (
        plan_grading(course.staff, course.league, name=name, baselines=[answer], games=2)
        for name in ("Lab 1", "Lab 1", "Lab 2")
    )
    start_run(first)
    with pytest.raises(ConflictError, match='"Lab 1" has started already'):
        start_run(second)
    start_run(other)
    assert course.league.tournaments.count() == 2
