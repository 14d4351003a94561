import csv
import io
import zipfile

import pytest
from openpyxl import load_workbook

from tests.site.factories import SOURCE, add_student, make_user, make_version
from tests.site.tournaments.contest import beat, entries, run_to_end
from uno_arena.bots.house import add_house_bots, house_versions
from uno_arena.classroom.exports import ladder_rows, tournament_rows, write_sources
from uno_arena.classroom.roster import Person
from uno_arena.classroom.roster_files.people import read_roster
from uno_arena.classroom.runs import plan_grading, start_run
from uno_arena.core.errors import NotAllowedError
from uno_arena.core.spreadsheet import Identifier, Verbatim, to_csv, to_xlsx
from uno_arena.workflows.rulings import disqualify


def read(data):
    return list(csv.DictReader(io.StringIO(data.decode("utf-8-sig"))))


@pytest.fixture
def course(league, staff):
    add_house_bots(league)
    good, cheat, _unlisted = entries(league, ["good", "cheat", "unlisted"])
    disqualify(staff, cheat.bot, "Copied.")
    for name, user in {
        "Zoë Good": good.uploaded_by,
        "=cheat()": cheat.uploaded_by,
        "Broken": make_version(league, status="rejected").uploaded_by,
        "Idle": make_user(),
        "Absent": None,
    }.items():
        add_student(league, name, user, student_id=f"00{name}")
    return league


@pytest.fixture
def graded(course, staff):
    baselines = [house_versions(course)["random"]]
    plan = plan_grading(staff, course, name="Marks", baselines=baselines, games=10)
    return run_to_end(start_run(plan), {"good": 100, "unlisted": -100})


def test_everyone_on_the_roster_has_a_row_that_says_where_they_stand(graded, staff):
    rows = read(to_csv(tournament_rows(staff, graded)))
    assert [(r["name"], r["status"], r["place"], r["win_rate vs random"]) for r in rows] == [
        ("Zoë Good", "entered", "1", "1.0"),
        ("'=cheat()", "disqualified", "", ""),
        ("Broken", "rejected", "", ""),
        ("Idle", "no upload", "", ""),
        ("Absent", "not joined", "", ""),
        ("", "entered", "2", "0.0"),
    ]
    assert (rows[0]["win_rate_low"], rows[0]["win_rate_high"]) == ("0.7225", "1.0")


def test_the_ladder_export_gives_each_final_entrys_rank_and_interval(course, staff):
    good = course.versions.get(bot__name="good")
    beat(good, course.versions.get(bot__name="unlisted"))
    row, mu = read(to_csv(ladder_rows(staff, course)))[0], good.rating.skill.mu
    assert (row["username"], row["rank"], row["rating"]) == ("owner-good", "1", str(round(mu, 2)))
    assert float(row["rating_low"]) < mu < float(row["rating_high"])
    assert (row["wins"], row["games"], row["win_rate"]) == ("4", "4", "1.0")


def test_text_marked_for_a_spreadsheet_reads_back_unmarked():
    assert read_roster(to_csv([["name", "id"], ["=me", "007"]])) == [Person("=me", "", "007")]


def test_the_zip_holds_the_sources_that_a_run_froze(graded, staff):
    entry = graded.entries.first().version
    make_version(graded.league, entry.uploaded_by, "good", source="# later\n" + SOURCE)
    sources = {}
    for tournament in (graded, None):
        out = io.BytesIO()
        write_sources(staff, graded.league, out, tournament)
        archive = zipfile.ZipFile(out)
        folder = read(archive.read("index.csv"))[0]["folder"]
        sources[tournament] = archive.read(f"{folder}/bot.py").decode()
        assert len(archive.namelist()) == 3
    assert sources == {graded: SOURCE, None: "# later\n" + SOURCE}


def test_exports_are_for_the_staff(graded, outsider):
    for export in (
        lambda: to_csv(ladder_rows(outsider, graded.league)),
        lambda: to_csv(tournament_rows(outsider, graded)),
        lambda: write_sources(outsider, graded.league, io.BytesIO()),
    ):
        with pytest.raises(NotAllowedError):
            export()


@pytest.mark.parametrize(
    "text",
    [
        *("=1+1", "+1", "-me", "@sum(A1)", " =1", "\t=1"),
        *("007", "1e5", "3-4", "1/2", "12345678901234567", "TRUE", "mar1", "May 5"),
    ],
)
def test_text_that_a_spreadsheet_would_change_is_marked_as_text(text):
    assert read(to_csv([["cell"], [text]]))[0]["cell"].startswith("'")


@pytest.mark.parametrize("text", ["Ada", "May", "O'Neil", 'Lee, "Al"', "20240117", "a@b.org"])
def test_other_text_is_left_alone(text):
    assert read(to_csv([["cell"], [text]]))[0]["cell"] == text


def test_no_formula_hides_behind_a_semicolon_and_numbers_stay_numbers():
    assert to_csv([["a;=1+1", -0.5]]).decode("utf-8-sig") == "a;'=1+1,-0.5\r\n"


@pytest.mark.parametrize("char", ["\uffff", "\x1b", "\x9b", "\ud800"], ids=ascii)
def test_no_character_corrupts_a_workbook_or_reaches_a_terminal(char):
    rows = [[f"a{char}b", Identifier(f"a{char}b"), Verbatim(f"a{char}b")]]
    assert to_csv(rows).decode("utf-8-sig").strip().split(",") == ["a\ufffdb"] * 3
    assert list(load_workbook(io.BytesIO(to_xlsx(rows))).active.values) == [("a\ufffdb",) * 3]
