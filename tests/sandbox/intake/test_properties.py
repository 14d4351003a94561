"""Whatever comes in, the answer is a sound bundle or a refusal that is safe to show.

Set `UNO_ARENA_FUZZ_EXAMPLES` to fuzz at length, with fresh randomness.
"""

import os
import zipfile
from contextlib import suppress

from hypothesis import given, settings
from hypothesis import strategies as st

from sandbox.bundle import Bundle, BundleError
from sandbox.intake import IntakeError, write_zip
from tests.sandbox.intake.uploads import BOT, upload, zipped

EXAMPLES = int(os.environ.get("UNO_ARENA_FUZZ_EXAMPLES", 0))
seeded = settings(
    max_examples=EXAMPLES or 150, derandomize=not EXAMPLES, deadline=None, database=None
)

NAME_PARTS = ["bot", "Bot", ".py", ".PY", ".txt", ".zip", "/", "\\", "..", ".", "a", " ", "C:"]
NAME_PARTS += ["__MACOSX", "\0", "\n", "é", "\N{COMBINING TILDE}", "bot.py", "a/"]
SOURCE_PARTS = [BOT, b"\n", b"\r", b" ", b"\t", b"#", b"```", b"\xc2\xa0", b"\xff\xfe", b"\x1a"]
SOURCE_PARTS += [
    b"\xef\xbb\xbf",
    b"# coding: ",
    b"cp037",
    b"gbk",
    b"hex",
    b"utf-16",
    b"\x81",
    b"\0",
]

names = st.lists(st.sampled_from(NAME_PARTS), min_size=1, max_size=5).map("".join)
sources = st.lists(st.sampled_from(SOURCE_PARTS) | st.binary(max_size=4), max_size=8).map(b"".join)
methods = st.sampled_from([zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED])
zips = st.builds(zipped, st.lists(st.tuples(names, sources), max_size=4), methods)


@st.composite
def damaged(draw, whole):
    data = bytearray(draw(whole))
    for _ in range(draw(st.integers(1, 4))):
        at = draw(st.integers(0, len(data)))
        patch = draw(st.binary(max_size=4) | st.sampled_from([b"\xff" * 4, b"\0" * 4]))
        data[at : at + draw(st.sampled_from([len(patch), len(patch), 0, 9]))] = patch
    return bytes(data)


def judge(data, filename):
    try:
        bundle = upload(data, filename)
    except IntakeError as refusal:
        message = str(refusal)
    else:
        assert Bundle.unpack(bundle.pack()) == bundle
        assert bundle.files[bundle.entry].decode().strip()
        # `submit` sends a folder as this zip, so the server must find the same bot in it.
        again = upload(write_zip(bundle), "bot.zip")
        assert (again.entry, set(again.files)) == (bundle.entry, set(bundle.files))
        return
    assert message.isprintable()
    assert len(message) < 1000


@seeded
@given(sources, names | st.text(st.characters()))
def test_any_lone_file(data, filename):
    judge(data, filename)


@seeded
@given(zips)
def test_any_layout_of_a_zip(data):
    judge(data, "bot.zip")


@seeded
@given(damaged(st.builds(zipped, st.just({"a/bot.py": BOT, "a/é": bytes(99)}), methods)))
def test_any_damage_to_a_zip(data):
    judge(data, "bot.zip")


@seeded
@given(damaged(st.just(Bundle({"bot.py": BOT, "a/b": b"\0"}, "bot.py").pack())))
def test_damaged_packing_never_yields_a_path_that_leads_out(data):
    with suppress(BundleError):
        for name in Bundle.unpack(data).files:
            assert os.path.normpath(f"/bot/{name}") == f"/bot/{name}"
