import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from uno_arena.leagues.roster_reader import MAX_BYTES, RosterError, read_roster

CLEAN = "Name,Email,ID\nZoë Ångström,zoe@example.org,007\nLi Wei,li@example.org,1042\n"
CLASS = [("Zoë Ångström", "zoe@example.org", "007"), ("Li Wei", "li@example.org", "1042")]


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
        CLEAN.replace("Name,Email,ID", "FULL NAME,E-mail address,Student #"),
        CLEAN.replace("007", '"=""007"""').replace("1042", "'1042"),
        CLEAN.replace("zoe@", "Zoe@").replace("ë", "e\N{COMBINING DIAERESIS}"),
        CLEAN + CLEAN,
        f"```csv\n{CLEAN}```\n",
        CLEAN.removeprefix("Name,Email,ID\n"),
        "ID,Group,Last name,First name,Email\n"
        "007,A,Ångström,Zoë,zoe@example.org\n1042,B,Wei,Li,li@example.org",
        "Zoë Ångström <zoe@example.org>, 007\n1042, Li Wei, li@example.org",
    ],
)
def test_a_roster_as_people_save_or_paste_it_reads_like_a_clean_one(text):
    assert read_roster(text.encode()) == CLASS


def test_a_bare_list_of_names_or_addresses_will_do():
    assert read_roster(b"Li Wei\nzoe@example.org") == [
        ("Li Wei", "", ""),
        ("", "zoe@example.org", ""),
    ]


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
