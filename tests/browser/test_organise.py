"""A whole contest, in the browser alone, on a real site with real sandboxes.

`CONTEST_ENTRANTS=30 scripts/test tests/browser/test_organise.py` runs it at full size, with the
default numbers of games.
"""

import csv
import io
import os
import re
import zipfile
from collections import Counter

import pytest
from playwright.sync_api import expect

from tests.browser.steps import choose_file, download, follow, press, register
from tests.live_site import LiveSite

ENTRANTS = int(os.environ.get("CONTEST_ENTRANTS", "5"))
FULL_SIZE = ENTRANTS > 5
PATIENCE_MS = 1000 * (900 if FULL_SIZE else 300)
# Of every fifteen entrants, these few go wrong.
OUTCOMES = {1: "broken", 2: "late", 3: "extended", 8: "crashing", 9: "late", 12: "absent"}
SOURCES = {
    "broken": "def play(view)\n    return view.moves[0]\n",
    "crashing": "def play(view):\n    return view.hand[99]\n",
}
STATUSES = {
    "broken": "rejected",
    "crashing": "rejected",
    "late": "no upload",
    "absent": "not joined",
}
WORKING = """\
def play(view):
    plays = [move for move in view.moves if move.card and not move.bluff]
    if view.rng.random() < {random_share}:
        return view.rng.choice(plays or view.moves[:1])
    return view.moves[0]
"""


def csv_rows(data):
    return list(csv.DictReader(io.StringIO(data.decode("utf-8-sig"))))


class Student:
    def __init__(self, number, page):
        self.name, self.page = f"student{number}", page
        self.outcome = OUTCOMES.get(number % 15, "on time")
        self.source = SOURCES.get(self.outcome, WORKING.format(random_share=number / ENTRANTS))

    def join_and_prepare_upload(self, invite):
        self.page.goto(invite)
        follow(self.page, "Create an account")
        register(self.page, self.name, "Sign up")
        press(self.page, f"Join as {self.name}")
        follow(self.page, "Upload a bot")
        self.page.get_by_label("Bot name").fill(f"bot-{self.name}")
        choose_file(self.page, self.source)

    def upload(self):
        press(self.page, "Upload and check")

    def sees(self, text):
        expect(self.page.get_by_text(text).first).to_be_visible(timeout=PATIENCE_MS)


@pytest.fixture
def site(tmp_path):
    with LiveSite(tmp_path) as site:
        site.retire_house_bots()
        site.serve(workers=2)
        yield site


def create_league(page, site):
    page.goto(site.admin_link)
    register(page, "teacher", "Create the admin")
    page.get_by_role("link", name="Leagues").click()
    follow(page, "Create a league")
    page.get_by_label("Name", exact=True).fill("Autumn class")
    page.get_by_label("Address").fill("autumn")
    page.get_by_label("Closes").fill("2099-01-15T18:00")
    if not FULL_SIZE:
        page.get_by_text("Ladder", exact=True).click()
        for label in ("Games in a match", "Placing games", "Game budget"):
            page.get_by_label(label).fill("4")
    press(page, "Create the league")
    # Typed and shown in the organiser's own zone, and stored in UTC.
    closes = page.locator("time").first
    expect(closes).to_have_attribute("datetime", "2099-01-15T09:00:00+00:00")
    expect(closes).to_contain_text("18:00")
    follow(page, "Settings")
    expect(page.get_by_label("Closes")).to_have_value("2099-01-15T18:00")


def add_roster(page):
    follow(page, "Entrants")
    follow(page, "Add a roster")
    lines = [f"Student Nº {number}\t{number:04}" for number in range(ENTRANTS)]
    page.get_by_label("Or paste the list").fill("\n".join(["Name\tID", *lines]))
    press(page, "Preview")
    press(page, "Update the roster")
    return [row["invite"] for row in csv_rows(download(page, "Invites (CSV)"))]


def set_deadline(page, student, deadline):
    follow(page, "Entrants")
    row = page.get_by_role("row").filter(has_text=re.compile(rf"{student.name}\b"))
    row.get_by_role("link", name="Extend").click()
    page.get_by_label("Deadline").fill(deadline)
    press(page, "Save the deadline")


def run_tournament(page):
    press(page, "See the plan")
    expect(page.locator("#plan")).to_contain_text(re.compile(r"About \d+ \w+ on 2 workers"))
    press(page, "Start")
    expect(page.locator("#scoreboard h2")).to_contain_text("Finished", timeout=PATIENCE_MS)
    return csv_rows(download(page, "Results (CSV)"))


@pytest.mark.timeout(PATIENCE_MS / 250)
def test_an_organiser_runs_a_class_from_the_roster_to_the_export(site, open_page):
    teacher = open_page(timezone_id="Asia/Tokyo")
    teacher.on("dialog", lambda dialog: dialog.accept())
    create_league(teacher, site)
    students = [Student(number, open_page()) for number in range(ENTRANTS)]
    for student, invite in zip(students, add_roster(teacher), strict=True):
        if student.outcome != "absent":
            student.join_and_prepare_upload(invite)
        if student.outcome in ("on time", "broken", "crashing"):
            student.upload()
            student.sees("It passed its check" if student.outcome == "on time" else "was rejected")
            student.page.close()

    follow(teacher, "Overview")
    press(teacher, "Close entries now")
    expect(teacher.get_by_text("Entries are closed")).to_be_visible()
    for student in students:
        if student.outcome == "late":
            student.upload()
            student.sees("Entries closed at")
        elif student.outcome == "extended":
            set_deadline(teacher, student, "2099-01-01T00:00")
            student.upload()
            student.sees("It passed its check")
            set_deadline(teacher, student, "")
    follow(teacher, "Overview")
    expect(teacher.get_by_text("The season ended")).to_be_visible(timeout=PATIENCE_MS)
    expected = [STATUSES.get(student.outcome, "entered") for student in students]
    ladder = csv_rows(download(teacher, "Results (CSV)"))
    assert [row["status"] for row in ladder] == expected
    placing = 600 if FULL_SIZE else 4
    assert all(int(row["games"]) >= placing for row in ladder if row["status"] == "entered")

    follow(teacher, "final")
    teacher.get_by_label("Format").select_option("Double elimination")
    final = run_tournament(teacher)
    assert [row["status"] for row in final] == expected
    places = Counter(row["place"] for row in final)
    assert (places["1"], places["2"]) == (1, 1)
    winner = next(row["bot"] for row in final if row["place"] == "1")
    expect(teacher.locator("#scoreboard .notice")).to_contain_text(winner)
    archive = zipfile.ZipFile(io.BytesIO(download(teacher, "Sources (zip)")))
    for student, row in zip(students, csv_rows(archive.read("index.csv")), strict=True):
        if row["status"] == "entered":
            assert archive.read(f"{row['folder']}/bot.py").decode() == student.source

    follow(teacher, "Tournaments")
    follow(teacher, "New grading run")
    teacher.get_by_label("random (house)").check()
    if not FULL_SIZE:
        teacher.get_by_label("Games against each baseline").fill("4")
    games = "2000" if FULL_SIZE else "4"
    assert [row["games vs random"] for row in run_tournament(teacher)] == [
        games if status == "entered" else "" for status in expected
    ]
