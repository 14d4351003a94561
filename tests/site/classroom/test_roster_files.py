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


@pytest.mark.parametrize(
    ("text", "people"),
    [
        (
            "Student Name,Student ID,Student SIS ID,Email,Section Name\n"
            "Ada Reed,51,2001,ada@example.org,A",
            [ADA._replace(gradebook_id="51", section="A")],
        ),
        (
            "LastName,FirstName,ID,SIS User ID,SIS Login ID\n    Points Possible,,,,\n"
            "Reed,Ada,51,2001,areed\nStudent,Test,53,,9c1d",
            [Person("Ada Reed", "", "2001", "51", "areed")],
        ),
        (
            "name,canvas_user_id,user_id,login_id,group_name,canvas_group_id,group_id\n"
            "Ada Reed,51,2001,areed,Owls,8,\nTest Student,53,,,,,",
            [Person("Ada Reed", "", "2001", "51", "areed", team="Owls")],
        ),
        (
            'Name,Email,ID,Notes,Quiz @ home\nAda Reed,ada@example.org,2001,"One, two,\nthree",9',
            [ADA],
        ),
        (
            "id,email,firstname,lastname,idnumber\n31,ada@example.org,Ada,Reed,2001",
            [ADA._replace(gradebook_id="31")],
        ),
        (
            "ID,Start time,Completion time,Email,Name,Student ID\n"
            + "".join(f"{n},9:0{n},9:1{n},ada@example.org,Ada Reed,2001\n" for n in (1, 2)),
            [ADA],
        ),
        ("Nombre,Apellido(s)\nAna,Gil Ros\nAna,Paz", [Person("Ana Gil Ros"), Person("Ana Paz")]),
        ("Name,Surname\nAda Reed,Reed\nLi,Li", [Person("Ada Reed"), Person("Li Li")]),
        ("Name,Groups\nAda Reed,Lab 1", [Person("Ada Reed", section="Lab 1")]),
        ("Name,section_name\nAda Reed,Lab 1", [Person("Ada Reed", section="Lab 1")]),
        ("ID,Name,Email,Student ID\n,Ada Reed,ada@example.org,2001", [ADA]),
    ],
)
def test_an_exporter_is_known_by_its_other_headings(text, people):
    assert read_roster(text.encode()) == people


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


def altered(data, part, old, new):
    out = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(data)) as source, zipfile.ZipFile(out, "w") as copy:
        for name in source.namelist():
            xml = source.read(name)
            assert name != part or old in xml
            copy.writestr(name, xml.replace(old, new) if name == part else xml, 8)
    return out.getvalue()


SHEET = "xl/worksheets/sheet1.xml"


def test_an_empty_formatted_row_far_below_is_ignored():
    far = b'<row r="1048576"><c r="A1048576" s="0"/></row></sheetData>'
    assert read_roster(altered(workbook(["Name"], ["Li"]), SHEET, b"</sheetData>", far)) == [
        Person("Li")
    ]


@pytest.mark.parametrize(
    ("part", "end", "padding", "message"),
    [
        (SHEET, b"</sheetData>", b"<row>" + b"<c/>" * 250_000 + b"</row>", "too many cells"),
        ("xl/styles.xml", b"</cellXfs>", b"<xf/>" * 20_000, "too many styles"),
    ],
    ids=["cells", "styles"],
)
def test_a_small_workbook_that_would_be_slow_to_read_is_refused(part, end, padding, message):
    with pytest.raises(RosterError, match=message):
        read_roster(altered(workbook(["Name"], ["Li"]), part, end, padding + end))


def test_a_long_text_that_many_cells_share_is_refused():
    with pytest.raises(RosterError, match="over 2 MiB of text"):
        read_roster(workbook(["Name"], *[["x" * 30_000]] * 70))


def test_a_workbooks_sheet_is_named_and_another_can_be_chosen():
    book, out = Workbook(), io.BytesIO()
    book.create_sheet("Notes").append(["Read this first"])
    book.create_sheet("Class").append(["Name"])
    book["Class"].append(["Li"])
    book.save(out)
    with pytest.raises(RosterError, match='column 1 holds in the sheet "Notes"'):
        read_roster(out.getvalue())
    with pytest.raises(RosterError, match='no sheet called "Marks"'):
        read_roster(out.getvalue(), "Marks")
    assert read_roster(out.getvalue(), "Class") == [Person("Li")]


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
        (b"Name,ID\nLi,a7\nZoe,A7", 'Lines 2 and 3 both have "a7"'),
        (b"ID,Name,Student number\n1,Li,2001", "unclear what column 1 and 3 holds"),
        (b"areed,Reed,Ada,2001", "unclear what column 1 and 2 and 3 holds"),
        (b"areed,Ada Reed,2001", "unclear what column 1 and 2 holds"),
        (b'Name,ID\n"Li,1\n"Zoe",2', "Line 2: a quotation mark"),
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
