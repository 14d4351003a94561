"""Bytes become the text that was saved, above all where several encodings would fit."""

import codecs

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sandbox.text import decode_text

# The library's own first choice is wrong for most of these, in UTF-8 or in Windows-1252.
SHORT = [
    "",
    "\n",
    "José",
    "Jürgen",
    "Strauß\n",
    "FRANÇOIS LÊ\n",
    "Éloïse Lê",
    "Li Jääskeläinen",
    "Seán O\N{RIGHT SINGLE QUOTATION MARK}Brien",
    "# €5\ntarget = 100",
    "preset = “house”",
    "def play(view):\n\xa0\xa0\xa0\xa0return view.moves[0]\n",
    'print("\x1b[31mé")\n',
]
OTHER_SCRIPTS = ["李伟", "Иван Петров", "Nguyễn Łukasz", "# ╔══╗ ♠♥♦♣ 🟥🟩", "محمد,1\nさくら,2"]
MARKED = ["utf-8-sig", "utf-16", "utf-32"]


@pytest.mark.parametrize("text", SHORT, ids=ascii)
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"], ids=ascii)
def test_short_western_text_reads_back(text, newline):
    for encoding in ("utf-8", "cp1252", *MARKED):
        assert decode_text(text.replace("\n", newline).encode(encoding)) == text, encoding


@pytest.mark.parametrize("text", OTHER_SCRIPTS, ids=ascii)
@pytest.mark.parametrize("encoding", ["utf-8", *MARKED])
def test_any_script_reads_back_from_unicode(text, encoding):
    assert decode_text(text.encode(encoding)) == text


@pytest.mark.parametrize("text", ["target=5", "Zoë Ångström\n", "Name,ID\n李伟,7\n"], ids=ascii)
@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
def test_utf_16_needs_no_mark(text, encoding):
    assert decode_text(text.encode(encoding)) == text


@pytest.mark.parametrize(
    ("data", "text"),
    [
        (b"Zo\xeb \x81Wei\x92s", "Zoë \ufffdWei\N{RIGHT SINGLE QUOTATION MARK}s"),
        (b"Zo\xeb \x81 Wei\n", "Zoë \ufffd Wei\n"),
        (codecs.BOM_UTF8 + b"# caf\xe9\ntarget = 5", "# café\ntarget = 5"),
        (b"Li Wei\n\0", "Li Wei\n\0"),
    ],
)
def test_a_stray_byte_spoils_only_itself(data, text):
    assert decode_text(data) == text


def test_what_a_text_says_of_its_encoding_is_only_text():
    assert decode_text("# coding: cp1252\né".encode()) == "# coding: cp1252\né"


@given(st.sampled_from([b"", codecs.BOM_UTF16_LE, codecs.BOM_UTF32_BE]), st.binary())
@settings(derandomize=True, deadline=None, database=None)
def test_any_bytes_become_text_that_can_be_stored(mark, data):
    assert b"\r" not in decode_text(mark + data).encode()
