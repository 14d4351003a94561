"""A class from a Canvas roster to its marks and next term, in the browser alone, on a real site."""

import csv
import io
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.browser.steps import choose_file, download, follow, press, register
from tests.live_site import LiveSite
from tests.site.factories import SOURCE

PATIENCE_MS = 300_000
CANVAS = (Path(__file__).parents[1] / "site/classroom/rosters/canvas.csv").read_text()
ROSTER = CANVAS + '"Hale, Cy",5103,00429,chale,CS1,,\n"Lund, Dee",5104,700000004,dlund,CS1,,\n'


def rows_of(data):
    return list(csv.reader(io.StringIO(data.decode("utf-8-sig"))))


def create_class(page, site):
    page.goto(site.admin_link)
    register(page, "teacher", "Create the admin")
    page.get_by_role("link", name="Leagues").click()
    follow(page, "Create a league")
    page.get_by_label("Name", exact=True).fill("Été 1")
    expect(page.get_by_label("Address")).to_have_value("ete-1")
    page.get_by_label("Description").fill("Beat **random**.")
    page.get_by_label("Closes").fill("2099-01-15T18:00")
    for label, value in {"Largest team": 2, "Late window": 24, "Late penalty": 20}.items():
        page.get_by_label(label).fill(str(value))
    page.get_by_text("Ladder", exact=True).click()
    for label in ("Games in a match", "Placing games", "Game budget"):
        page.get_by_label(label).fill("4")
    page.get_by_text("Rule options", exact=True).click()
    page.get_by_label("Preset").select_option("no-mercy")
    expect(page.get_by_label("Target")).to_have_attribute("placeholder", "1000")
    expect(page.get_by_label("Partners")).to_be_hidden()
    page.get_by_label("Preset").select_option("classic")
    press(page, "Create the league")


def add_roster(page):
    follow(page, "Entrants")
    follow(page, "Add a roster")
    choose_file(page, ROSTER, "canvas.csv")
    press(page, "Preview")
    expect(page.get_by_text("4 to add")).to_be_visible()
    press(page, "Update the roster")
    return [row[3] for row in rows_of(download(page, "Invites (CSV)"))[1:]]


def join(page, invite, name):
    page.goto(invite)
    follow(page, "Create an account")
    register(page, name, "Sign up")
    press(page, f"Join as {name}")
    return page


def hand_in(page):
    follow(page, "Upload a bot")
    page.get_by_label("Bot name").fill("homework")
    choose_file(page, SOURCE)
    press(page, "Upload and check")
    expect(page.get_by_text("It passed its check")).to_be_visible(timeout=PATIENCE_MS)


def grade(page):
    follow(page, "Tournaments")
    follow(page, "New grading run")
    page.get_by_label("random (house)").check()
    page.get_by_label("Games against each baseline").fill("4")
    press(page, "See the plan")
    press(page, "Start")
    expect(page.locator("#scoreboard h2")).to_contain_text("Finished", timeout=PATIENCE_MS)
    follow(page, "Marks")
    follow(page, "Set a scheme")
    # Any entry meets this, whatever its luck.
    page.get_by_label("Wins at least").first.fill("0")
    press(page, "Save the scheme")


@pytest.mark.timeout(PATIENCE_MS / 250)
def test_a_teacher_takes_a_class_from_its_roster_to_its_marks(tmp_path, open_page):
    with LiveSite(tmp_path) as site:
        site.retire_house_bots()
        site.serve(workers=1)
        teacher = open_page()
        teacher.on("dialog", lambda dialog: dialog.accept())
        create_class(teacher, site)
        invites = zip(add_roster(teacher), ("ada", "ben", "cy"), strict=False)
        ada, ben, cy = (join(open_page(), invite, name) for invite, name in invites)
        expect(ada.locator("[data-countdown]").first).to_contain_text("left")

        follow(ada, "Team")
        ada.get_by_label("Team name").fill("Wildcats")
        press(ada, "Create the team")
        ben.goto(ada.locator("#invite").inner_text())
        press(ben, "Join the team")
        hand_in(ben)
        follow(teacher, "Overview")
        press(teacher, "Close entries now")
        expect(teacher.get_by_text("Entries are closed")).to_be_visible()
        hand_in(cy)

        grade(teacher)
        follow(teacher, "Moss, Ben")
        teacher.get_by_label("Override the mark").fill("7.5")
        teacher.get_by_label("Comment").fill("Ada wrote most of it.")
        press(teacher, "Save")
        press(teacher, "Release the marks")
        assert rows_of(download(teacher, "For Canvas")) == [
            ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", "Grading"],
            ["    Points Possible", "", "", "", "", "10"],
            ["Reed, Ada", "5101", "700000001", "areed", "CS1", "10"],
            ["Moss, Ben", "5102", "700000002", "bmoss", "CS1", "7.5"],
            ["Hale, Cy", "5103", "00429", "chale", "CS1", "8"],
            ["Lund, Dee", "5104", "700000004", "dlund", "CS1", "0"],
        ]
        cy.get_by_role("link", name="Uno Arena").click()
        follow(cy, "See your mark")
        expect(cy.get_by_text("1 day late")).to_be_visible()

        follow(teacher, "Manage")
        follow(teacher, "Next term")
        teacher.get_by_label("The copy's name").fill("Été 2")
        press(teacher, "Copy the league")
        expect(teacher.get_by_label("Largest team")).to_have_value("2")
        assert "/leagues/ete-2/" in teacher.url
