"""A course of two assignments, in the browser alone, on a real site."""

import csv
import io
from datetime import UTC, datetime, timedelta

import pytest
from playwright.sync_api import expect

from arena.house import HOUSE_BOTS
from tests.browser.steps import (
    assert_accessible,
    choose_file,
    download,
    follow,
    press,
    register,
    wait_for,
)
from tests.live_site import LiveSite
from tests.site.factories import SOURCE

PATIENCE_MS = 300_000
PHONE = {"viewport": {"width": 390, "height": 800}}
ROSTER = "Name,Student ID,Section,Team\nAda,1,A,Owls\nBen,2,A,Owls\nCy,3,B,\nDee,4,B,\nEli,5,A,\n"
#: Against `random`, one wins about nine games in ten and the other under five. So no luck brings
#: the first below the target of 70%, or the second above it.
STRONG, WEAK = HOUSE_BOTS["counter"].read_text(), SOURCE
TARGET_POINTS = {"First": 10, "Second": 20}


def rows_of(data):
    return list(csv.reader(io.StringIO(data.decode("utf-8-sig"))))


def open_assignment(page, name):
    page.goto(page.course)
    follow(page, name)


def add_assignment(teacher, name):
    teacher.goto(teacher.course)
    follow(teacher, "Add an assignment")
    teacher.get_by_label("Name", exact=True).fill(name)
    teacher.get_by_label("Description").fill("Beat **random**.")
    teacher.get_by_label("Closes").fill("2099-01-15T18:00")
    if name == "First":
        teacher.get_by_label("Largest team").fill("2")
        teacher.get_by_text("Ladder", exact=True).click()
        for label in ("Games in a match", "Placing games", "Game budget"):
            teacher.get_by_label(label).fill("2")
    else:
        teacher.get_by_label("Keep the teams of").select_option(label="First")
    press(teacher, "Create the assignment")
    follow(teacher, "Set a scheme")
    target = teacher.get_by_role("group", name="Target 1")
    target.get_by_label("Against").select_option(label="random")
    target.get_by_label("Wins at least").fill("70")
    target.get_by_label("Points").fill(str(TARGET_POINTS[name]))
    if name == "First":
        by_hand = teacher.get_by_role("group", name="Line marked by hand 1")
        by_hand.get_by_label("For").fill("Style")
        by_hand.get_by_label("Points").fill("5")
        assert_accessible(teacher)
    press(teacher, "Save the scheme")


def manage(teacher, assignment, section):
    open_assignment(teacher, assignment)
    follow(teacher, "Manage")
    follow(teacher, section)


def join(page, invite, name, course):
    page.goto(invite)
    follow(page, "Create an account")
    register(page, name, "Sign up")
    press(page, f"Join as {name}")
    page.goto(course)
    page.course = course
    return page


def hand_in(page, assignment, source):
    open_assignment(page, assignment)
    follow(page, "Upload a bot")
    page.get_by_label("Bot name").fill("homework")
    choose_file(page, source)
    press(page, "Upload and check")
    expect(page.get_by_text("It passed its check")).to_be_visible(timeout=PATIENCE_MS)
    page.goto(page.course)  # This page doesn't keep asking, which would be an error at the end.


def extend(teacher, until):
    manage(teacher, "First", "Entrants")
    follow(teacher, "Dee")
    follow(teacher, "Extend their deadline")
    teacher.get_by_label("Deadline").fill(f"{until:%Y-%m-%dT%H:%M}")
    press(teacher, "Save the deadline")


def close_and_wait_for_marks(site, teacher, assignment):
    manage(teacher, assignment, "Overview")
    press(teacher, "Close entries now")
    follow(teacher, "Gradebook")
    wait_for(site, teacher, "Release the marks")


def assert_fits_a_phone(page):
    assert page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"]
    assert_accessible(page)


@pytest.mark.timeout(PATIENCE_MS / 200)
def test_a_teacher_runs_a_course_of_two_assignments(tmp_path, open_page):
    with LiveSite(tmp_path, UNO_ARENA_SANDBOX="bubblewrap") as site:
        site.retire_house_bots()
        site.serve(workers=2)
        teacher = open_page(timezone_id="UTC")
        teacher.on("dialog", lambda dialog: dialog.accept())
        teacher.goto(site.admin_link)
        register(teacher, "teacher", "Create the admin")
        teacher.get_by_role("link", name="Leagues").click()
        follow(teacher, "Create a course")
        teacher.get_by_label("Name").fill("Games 101")
        press(teacher, "Create the course")
        teacher.course = teacher.url
        add_assignment(teacher, "First")

        manage(teacher, "First", "Entrants")
        follow(teacher, "Add a roster")
        teacher.get_by_label("Or paste the list").fill(ROSTER)
        press(teacher, "Preview")
        press(teacher, "Update the roster")
        ada, ben, cy, dee, eli = (
            join(open_page(**PHONE), invite, name.lower(), teacher.course)
            for name, _, _, invite, _ in rows_of(download(teacher, "Invites (CSV)"))[1:]
        )
        follow(teacher, "Overview")
        tam = join(open_page(**PHONE), teacher.inner_text("#invite"), "tam", teacher.course)
        follow(teacher, "Staff")
        teacher.get_by_label("Username").fill("tam")
        teacher.get_by_label("As an assistant").check()
        teacher.get_by_label("B", exact=True).check()
        press(teacher, "Add to the staff")

        for student, source in ((ben, STRONG), (cy, WEAK), (eli, STRONG)):
            hand_in(student, "First", source)
        open_assignment(ada, "First")
        expect(ada.get_by_text("Estimated mark: 10 out of 15")).to_be_visible(timeout=PATIENCE_MS)
        assert_fits_a_phone(ada)
        ada.goto(ada.course)
        extend(teacher, datetime(2099, 2, 1, tzinfo=UTC))
        close_and_wait_for_marks(site, teacher, "First")
        style = {"Ada": 4, "Ben": 4, "Cy": 2, "Eli": 5}
        follow(teacher, "Ada")
        for name in ("Ada", "Cy", "Eli"):  # Ben is marked with his team.
            expect(teacher.get_by_role("heading", name=f"{name}:")).to_be_visible()
            expect(teacher.locator(".code")).to_contain_text("def play")
            teacher.get_by_label("Style, out of 5").fill(str(style[name]))
            press(teacher, "Save and go to the next")
        press(teacher, "Release the marks")

        hand_in(dee, "First", STRONG)
        extend(teacher, datetime.now(UTC) + timedelta(minutes=1))

        open_assignment(cy, "First")
        follow(cy, "See yours")
        cy.get_by_text("Ask for a regrade").click()
        cy.get_by_label("What should be looked at").fill("My style is better than that.")
        press(cy, "Send the request")
        open_assignment(tam, "First")
        follow(tam, "Gradebook")
        expect(tam.get_by_role("table")).not_to_contain_text("Ada")
        assert_fits_a_phone(tam)
        follow(tam, "Regrade requests")
        follow(tam, "Cy")
        assert_fits_a_phone(tam)
        tam.get_by_label("Your answer").fill("So it is.")
        press(tam, "Send the answer")
        style["Cy"] = 3.5
        tam.get_by_label("Style, out of 5").fill("3.5")
        press(tam, "Save")
        press(tam, "Make the change")
        cy.reload()
        expect(cy.get_by_role("main")).to_contain_text("3.50 out of 15")
        expect(cy.get_by_text("So it is.")).to_be_visible()

        add_assignment(teacher, "Second")
        for name, team in (("Ben", ""), ("Cy", "Owls")):
            manage(teacher, "Second", "Entrants")
            follow(teacher, name)
            teacher.get_by_label("Team", exact=True).fill(team)
            press(teacher, "Save the team")
        follow(teacher, "Entrants")
        follow(teacher, "Eli")
        press(teacher, "Remove from the course")
        hand_in(cy, "Second", STRONG)
        hand_in(ben, "Second", WEAK)
        close_and_wait_for_marks(site, teacher, "Second")
        press(teacher, "Release the marks")
        dee.goto(dee.course)
        wait_for(site, dee, "10 out of 15")

        follow(teacher, "Whole course")
        assert_accessible(teacher)
        strong = {"First": {"Ada", "Ben", "Dee"}, "Second": {"Ada", "Cy"}}
        expected = []
        for name in ("Ada", "Ben", "Cy", "Dee"):
            first, second = (points * (name in strong[a]) for a, points in TARGET_POINTS.items())
            first += style.get(name, 0)
            expected.append([name, first, second, first + second, 35])
        heading, *rows = rows_of(download(teacher, "In full (CSV)"))
        assert heading[5:] == ["First", "Second", "total", "out_of"]
        assert [[row[0], *map(float, row[5:])] for row in rows] == expected
