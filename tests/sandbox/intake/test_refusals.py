"""What is not a bot is refused, with the cause and the cure."""

import bz2
import gzip
import io
import json
import lzma
import os
import random
import stat
import struct
import tarfile
import zipfile

import pytest

from sandbox.intake import (
    IntakeError,
    TooLargeError,
    UnreadableError,
    house_bundle,
    read_path,
    read_upload,
)
from sandbox.limits import Limits
from tests.sandbox.intake.uploads import BOT, upload, upload_zip, with_index_field, zipped

MIB = 2**20
NOTEBOOK = json.dumps({"cells": [], "metadata": {}, "nbformat": 4}, indent=1).encode()
ZIP = zipped({"bot.py": BOT})
FLAGS, PACKED_SIZE, UNPACKED_SIZE = 8, 20, 24  # Offsets in a record of the table of contents.

LONE_FILES = {
    "empty": (b"", "mine.py", r"mine.py is empty\. Save a play"),
    "blank": (b"\xef\xbb\xbf \r\n", "mine.py", "mine.py is empty"),
    "only marks": (b"\xef\xbb\xbf" * 3 + b"\x1a" * 3, "mine.py", "mine.py is empty"),
    "notebook": (NOTEBOOK, "mine.ipynb", r"mine.ipynb has no code\. Put a play"),
    "renamed notebook": (NOTEBOOK, "mine.py", "mine.py has no code"),
    "rich text": (b"{\\rtf1\\ansi def play", "mine.py", r"is rich text\. Save the code as plain"),
    "web page": (b"\n<!DOCTYPE html><html>", "mine.py", r"is a web page\. Download the raw"),
    "binary": (b"\xa7\r\r\n\0\0\0\0\xe3\0\1", "mine.py", "mine.py is not text"),
    "binary of even length": (b"\xa7\r\r\n\0\0\0\0\xe3\0", "mine.py", "mine.py is not text"),
    "gzip": (gzip.compress(BOT), "mine.tar.gz", r"gzip or tar archive\. Upload a .zip"),
    "bzip2 tar": (bz2.compress(BOT), "mine.tar.bz2", "is a bzip2 or tar archive"),
    "xz tar": (lzma.compress(BOT), "mine.txz", "is an xz or tar archive"),
    "lzma tar": (lzma.compress(BOT, lzma.FORMAT_ALONE), "mine.tlz", "or tar archive"),
    "zstd tar": (b"\x28\xb5\x2f\xfd\x04", "mine.tar.zst", "is a Zstandard or tar archive"),
    "tar": (tarfile.TarInfo("bot.py").tobuf(), "mine.tar", "is a tar archive"),
    "empty zip file": (b"", "mine.zip", "mine.zip is empty"),
    "not a zip": (BOT, "mine.zip", "mine.zip is damaged, or not a zip"),
    "cut zip": (ZIP[:-30], "mine.zip", r"damaged or cut short\. Zip the bot's folder again"),
    "garbled zip": (ZIP[:45] + b"oops" + ZIP[49:], "mine.zip", "damaged"),
    "encrypted": (with_index_field(ZIP, FLAGS, b"\1"), "mine.zip", "encrypted.*no password"),
    "bzip2": (zipped({"bot.py": BOT}, zipfile.ZIP_BZIP2), "mine.zip", "bzip2.*Deflate"),
    "overlap": (with_index_field(ZIP, PACKED_SIZE, b"\0\0\1\0"), "mine.zip", "damaged"),
}


@pytest.mark.parametrize("case", LONE_FILES)
def test_a_file_that_is_no_bot_is_named_for_what_it_is(case):
    data, filename, message = LONE_FILES[case]
    with pytest.raises(IntakeError, match=message):
        upload(data, filename)


@pytest.mark.parametrize(
    ("names", "message"),
    [
        ([], "There is no .py file"),
        (["notes.txt"], "no .py file, only notes.txt. Put bot.py"),
        (["mine.ipynb"], "mine.ipynb is a notebook that is damaged"),
        (["a.py", "b.py"], "could be the bot: a.py, b.py. Name the one with play"),
        (["bot.py", "Bot.py"], "could be the bot: Bot.py, bot.py. Keep only one"),
        (["v1/bot.py", "v2/src/bot.py"], "could be the bot: v1/bot.py, v2/src/bot.py"),
        ([f"{letter}.py" for letter in "abcdefgh"], "e.py and 3 more"),
        (["bot.py", "../x"], "leads out of the bot's folder"),
        (["bot.py", "a\\..\\..\\x"], "leads out"),
        (["bot.py", ".git/../../x"], "leads out"),
        (["/etc/bot.py"], "leads out"),
        (["C:\\bot.py"], "leads out"),
        (["bot.py", "bot.py"], 'holds "bot.py" twice'),
        (["bot.py", "data", "data/table"], 'holds "data" twice'),
        (["bot.py", "\x1b[2J"], r'"\\x1b\[2J" has characters'),
        (["bot.py", "é" * 128], "longer than 255 bytes"),
    ],
)
def test_a_zip_must_hold_one_bot_and_stay_in_its_folder(names, message):
    with pytest.raises(IntakeError, match=message):
        upload_zip([(name, BOT) for name in names])


def test_a_link_in_a_zip_is_refused():
    link = zipfile.ZipInfo("weights")
    link.external_attr = (stat.S_IFLNK | 0o777) << 16
    with pytest.raises(IntakeError, match=r'"weights" is a link.*copy of the real file'):
        upload_zip([("bot.py", BOT), (link, b"../outside")])


@pytest.mark.parametrize("make", [os.mkfifo, lambda path: path.symlink_to("..")])
def test_a_link_or_pipe_in_a_folder_is_refused(tmp_path, make):
    (tmp_path / "bot.py").write_bytes(BOT)
    make(tmp_path / "weights")
    with pytest.raises(IntakeError, match='"weights" is a link or a device'):
        read_path(tmp_path, Limits())


def test_what_is_not_there_is_told_from_what_is_wrong(tmp_path):
    with pytest.raises(UnreadableError, match=r"nope\.py does not exist"):
        read_path(tmp_path / "nope.py", Limits())
    with pytest.raises(UnreadableError, match=r'no house bot called "nope"\. Choose from random'):
        house_bundle("nope")


def test_a_path_that_cannot_be_opened_is_refused_with_the_systems_reason(tmp_path):
    (tmp_path / "bot.py").write_bytes(BOT)
    with pytest.raises(UnreadableError, match="can't be read: Not a directory"):
        read_path(tmp_path / "bot.py" / "more.py", Limits())


def test_two_spellings_of_one_name_in_a_folder_are_refused(tmp_path):
    for name in ("bot.py", "peña", "pen\N{COMBINING TILDE}a"):
        (tmp_path / name).write_bytes(BOT)
    with pytest.raises(IntakeError, match='holds "peña" twice'):
        read_path(tmp_path, Limits())


def test_an_endless_upload_is_read_one_byte_past_the_limit():
    class Endless(io.RawIOBase):
        given = 0

        def read(self, size):
            self.given += size
            return b"#" * size

    stream = Endless()
    with pytest.raises(TooLargeError, match="limit of 10 MiB"):
        read_upload(stream, "bot.py", Limits())
    assert stream.given == 10 * MIB + 1


def test_each_limit_is_met_exactly():
    assert upload(b"#" * MIB, upload_mib=1)
    assert upload_zip({"bot.py": BOT, "data": bytes(MIB - len(BOT))}, unpacked_mib=1, files=2)
    with pytest.raises(TooLargeError, match="data takes the bot past the limit of 1 MiB unpacked"):
        upload_zip({"bot.py": BOT, "data": bytes(MIB - len(BOT) + 1)}, unpacked_mib=1)
    with pytest.raises(TooLargeError, match="limit of 2 files"):
        upload_zip({"bot.py": BOT, "a": b"", "b": b""}, files=2)


def test_a_zip_that_understates_its_size_gains_nothing():
    bomb = zipped({"bot.py": BOT, "data": bytes(4 * MIB)})
    with pytest.raises(IntakeError, match="damaged"):
        upload(with_index_field(bomb, UNPACKED_SIZE, struct.pack("<I", 10)), unpacked_mib=1)


def test_a_huge_table_of_contents_is_refused_unparsed():
    nonsense = b"PK\3\4" + bytes(2 * MIB)
    end = struct.pack("<4s4H2IH", b"PK\5\6", 0, 0, 1, 1, len(nonsense), 0, 0)
    with pytest.raises(TooLargeError, match="limit of 500 files"):
        upload(nonsense + end)


def test_a_source_is_measured_as_it_will_be_stored():
    with pytest.raises(TooLargeError, match="1 MiB unpacked"):
        upload_zip({"bot.py": ("# " + "é" * (MIB - 2)).encode("cp1252")}, unpacked_mib=1)


def test_a_folder_is_held_to_the_limit_on_its_zip(tmp_path):
    (tmp_path / "bot.py").write_bytes(BOT)
    (tmp_path / "data").write_bytes(bytes(2 * MIB))
    assert read_path(tmp_path, Limits(upload_mib=1))
    (tmp_path / "data").write_bytes(random.Random(0).randbytes(2 * MIB))
    with pytest.raises(TooLargeError, match="upload is larger than the limit of 1 MiB"):
        read_path(tmp_path, Limits(upload_mib=1))


@pytest.mark.parametrize(
    "source", ["(" * 200_000, "-" * 200_000 + "1", "a" + ".a" * 200_000], ids=len
)
def test_a_source_made_to_break_the_parser_is_never_parsed(source):
    assert upload(source.encode()).files["bot.py"] == source.encode()
