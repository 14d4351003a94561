"""The files for Canvas and Moodle, which those systems must take as they are."""

import csv
import html
import io
import re

import pytest
from django.urls import reverse

from tests.site.factories import add_student, make_user, make_version
from uno_arena.classroom import marking
from uno_arena.classroom.marks import marks_of


def download(client, run, layout):
    address = reverse("gradebook", args=[run.pk, layout, "csv"])
    return client.get(address).getvalue().decode("utf-8-sig")


def rows_of(text, **dialect):
    return list(csv.reader(io.StringIO(text, newline=""), **dialect))


def test_staff_get_no_mark_and_a_student_with_no_id_is_left_out_and_named(course, visit):
    course.hand_in()
    make_version(course.league, course.staff, "answer")
    make_version(course.league, make_user("unlisted"))
    add_student(course.league, "Login Only", login="only")
    run, staff = course.grade(games=2), visit(course.staff)
    assert course.staff not in [row.person.user for row in marks_of(run).rows]
    assert not run.entries.filter(version__bot__name="answer").exists()
    reeds = ["Ada Reed", "Ben Reed", "Cy Reed", "Dee Reed"]
    assert [row[0] for row in rows_of(download(staff, run, "moodle"))[1:]] == reeds
    assert [row[0] for row in rows_of(download(staff, run, "canvas"))[2:]] == [*reeds, "Login Only"]
    shown = staff.get(reverse("marks", args=[run.pk])).text
    assert re.findall(r"left out of the file for (\w+): (.*?)\. <a", shown) == [
        ("Canvas", "unlisted"),
        ("Moodle", "Login Only; unlisted"),
    ]
    course.league.cohort.roster.filter(login="only").update(student_id="77")
    shown = staff.get(reverse("marks", args=[run.pk])).text
    assert re.findall(r"are left out of (.*?)\. <a", shown) == ["both gradebook files: unlisted"]


def test_a_class_with_no_student_ids_is_matched_by_what_it_has(course, visit):
    course.hand_in()
    course.league.cohort.roster.exclude(user=course.ada).update(student_id="")
    run, staff = course.grade(games=2), visit(course.staff)
    assert len(rows_of(download(staff, run, "moodle"))) == 5
    assert "by “Username”" in staff.get(reverse("marks", args=[run.pk])).text


def test_a_comment_reads_as_typed_in_moodle_and_is_harmless_in_a_spreadsheet(course, visit):
    course.hand_in()
    run, staff = course.grade(games=2), visit(course.staff)
    plain = ["8/10", "- good work", "-2 for style", "Notes:\n- one\n- two", "x < y & z", "1 May"]
    risky = ["=1+1", "-2+3+cmd|' /C calc'!A0", "@SUM(A1)", "a;=1", "--x(", '"=1', "List<int>=&lt;"]
    for comment in plain + risky:
        marking.adjust(course.staff, run, [course.ada], None, comment)
        text = download(staff, run, "moodle")
        feedback = rows_of(text)[1][-1]
        assert (html.unescape(feedback), feedback == comment) == (comment, comment in plain)
        cells = [cell for mark in ",;" for row in rows_of(text, delimiter=mark) for cell in row]
        formulas = [cell for cell in cells if re.match(r"\s*([=+@]|-.*[(|])", cell)]
        assert (formulas, re.search(r"<\w", feedback)) == ([], None)


@pytest.mark.parametrize(
    ("name", "heading"),
    [
        ("Final Grade", "Final-Grade"),
        ("Uno: Current Score", "Uno: Current-Score"),
        ("Section", "Section mark"),
        ("Uno (2026)", "Uno (2026) mark"),
        ("Final project", "Final project"),
    ],
)
def test_canvas_gets_a_column_name_that_it_takes_for_an_assignment(course, visit, name, heading):
    course.hand_in()
    run = course.grade(games=2)
    run.name = name
    run.save()
    assert rows_of(download(visit(course.staff), run, "canvas"))[0][-1] == heading
