import io
import zipfile
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl import Workbook

from uno_arena.classroom.roster import Person
from uno_arena.classroom.roster_files.people import read_roster
from uno_arena.classroom.roster_files.sheet import MAX_BYTES, RosterError

CLEAN = "Name,Email,ID\nZoë Ångström,zoe@example.org,007\nLi Wei,li@example.org,1042\n"
CLASS = [
    Person("Zoë Ångström", "zoe@example.org", "007"),
    Person("Li Wei", "li@example.org", "1042"),
]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_any_usual_encoding_and_line_ending_reads_alike(encoding, newline):
    assert read_roster(CLEAN.replace("\n", newline).encode(encoding)) == CLASS


@pytest.mark.parametrize(
    "text",
    [
        CLEAN.replace(",", ";"),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", " ,\N{NO-BREAK SPACE}"),
        "sep=;\n" + CLEAN.replace(",", ";"),
        "Algorithms 2, autumn term\n,,\n" + CLEAN + ",,\n\n",
        CLEAN.replace("\n", ",,\n"),
        "Algorithms 2, autumn term\n" + CLEAN.replace(",", ";"),
        "Algorithms 2\n\n" + CLEAN.replace(",", "\t"),
        CLEAN.replace(",", "|"),
        CLEAN.replace("ID", "ID,Section,Quiz 1; loops"),
        CLEAN.replace(",", ";").replace("ID", "ID;Notes").replace("007", "007;late, twice"),
        CLEAN.replace("Name,Email,ID", "FULL NAME,E-mail address,Student #"),
        CLEAN.replace("007", '"=""007"""').replace("1042", "'1042"),
        CLEAN.replace("zoe@", "Zoe@").replace("ë", "e\N{COMBINING DIAERESIS}"),
        CLEAN.replace("1042", "1042.0"),
        CLEAN + CLEAN,
        f"```csv\n{CLEAN}```\n",
        CLEAN.removeprefix("Name,Email,ID\n"),
        "ID,Seat,Last name,First name,Email\n"
        "007,A,Ångström,Zoë,zoe@example.org\n1042,B,Wei,Li,li@example.org",
        "Zoë Ångström <zoe@example.org>, 007\n1042, Li Wei, li@example.org",
    ],
)
def test_a_roster_as_people_save_or_paste_it_reads_like_a_clean_one(text):
    assert read_roster(text.encode()) == CLASS


def test_a_bare_list_will_do_if_its_first_line_is_plainly_a_person():
    listed = [Person(email="zoe@example.org"), Person("Li Wei")]
    assert read_roster(b"zoe@example.org\nLi Wei") == listed


ADA = Person("Ada Reed", "ada@example.org", "2001")
EXPORTS = {
    "french": [
        ADA,
        Person("Ada Moss", "ada.moss@example.org", "2002"),
        Person("Ben Hale", "ben@example.org", "2003"),
    ],
    "canvas": [
        Person("Reed, Ada", "", "700000001", "5101", "areed", "CS1"),
        Person("Moss, Ben", "", "700000002", "5102", "bmoss", "CS1"),
    ],
    "gradescope": [ADA],
    "ghclassroom": [Person("Ada Reed", "", "20001"), Person("", "", "20002")],
    "form": [
        Person("Pia Berg", "pia@uni.example", "6001", team="Wildcats"),
        Person("Raj Iyer", "raj@uni.example", "6002", team="Wildcats"),
    ],
    "moodle": [ADA],
    "moodle_worksheet": [ADA._replace(gradebook_id="Participant 31")],
    "brightspace": [ADA._replace(student_id="00246", login="areed")],
    "blackboard": [ADA._replace(email="", login="areed")],
}


@pytest.mark.parametrize("export", EXPORTS)
def test_a_gradebooks_export_is_read_as_it_is(export):
    data = (Path(__file__).parent / "rosters" / f"{export}.csv").read_bytes()
    assert read_roster(data) == EXPORTS[export]


def test_namesakes_with_nothing_else_to_go_by_stay_two():
    assert len(read_roster(b"Name,Section\nLi Wei,A\nLi Wei,B")) == 2


def workbook(*rows, id_format="General"):
    book, out = Workbook(), io.BytesIO()
    for row in rows:
        book.active.append(row)
    book.active["C2"].number_format = id_format
    book.save(out)
    return out.getvalue()


def test_a_workbook_reads_as_its_cells_are_shown():
    rows = [["Name", "Email", "ID"], [*CLASS[0][:2], 7], [], [*CLASS[1][:2], 1042.0]]
    assert read_roster(workbook(*rows, id_format="000")) == CLASS


def test_a_workbook_that_unpacks_to_too_much_is_refused_unread():
    bomb = io.BytesIO(workbook(["Name"], ["Li"]))
    with zipfile.ZipFile(bomb, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("padding", bytes(17 * 2**20))
    with pytest.raises(RosterError, match="unpacks to over 16 MiB"):
        read_roster(bomb.getvalue())


@pytest.mark.parametrize("delimiter", "\t;")
def test_a_comma_in_every_name_is_not_taken_for_the_delimiter(delimiter):
    text = f"Wei, Li{delimiter}li@example.org\nMoss, Ada{delimiter}ada@example.org"
    assert [person.name for person in read_roster(text.encode())] == ["Wei, Li", "Moss, Ada"]


def test_a_quoted_name_keeps_its_comma():
    assert read_roster(b'Name;ID\n"Wei, Li";7')[0].name == "Wei, Li"


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b" \n,,\n", "lists nobody"),
        (b"Name,Email\n", "lists nobody"),
        (b"PK\x03\x04sheet", "Save it as CSV"),
        (b"x" * (MAX_BYTES + 1), "over 1 MiB"),
        (b"\n".join(b"p%d" % n for n in range(5001)), "at most 5,000"),
        (b"Name,Email\nWei, Li,li@example.org", "Line 2 has more cells"),
        (b'Name,Email,ID\n"Li,li@example.org,1\nZoe,z@example.org,2', "Line 2: a quotation mark"),
        (b"Name,Email\nLi,li at example", 'Line 2: "li at example" is not an email'),
        (b"Name,ID\nLi,2.02401E+11", "Line 2: the spreadsheet has rounded"),
        (b"Ism,Familiya\nAda,Reed", "unclear what column 1 and 2 holds"),
        (b"First name,Familiya\nAda,Reed\nAda,Moss", "unclear what column 2 holds"),
        (b"Name,Pochta\nAda,ada@example.org", "unclear what column 2 holds"),
        (b"Name,Raqam\nAda,2001\nBen,2002", "unclear what column 2 holds"),
        (b"Name,ID\nLi,7\nZoe,7", 'Lines 2 and 3 both have "7"'),
        (b"Name\n" + b"x" * 201, "Line 2: the name is over 200"),
        (b"a@example.org, b@example.org", "Line 1 holds several addresses"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_cannot_be_read_is_refused_with_its_line(data, message):
    with pytest.raises(RosterError, match=message):
        read_roster(data)


PIECES = st.sampled_from([*"\n\r\t,;\"<>@=\0'", "name", "email", "id", "sep=", "a@b", "7", "é"])


@given(st.binary() | st.lists(PIECES, max_size=30).map(lambda pieces: "".join(pieces).encode()))
@settings(derandomize=True, deadline=None, database=None, max_examples=200)
def test_any_bytes_give_people_or_a_refusal(data):
    try:
        people = read_roster(data)
    except RosterError:
        return
    assert all(any(person) and "\0" not in "".join(person) for person in people)
