"""Every way of saving a bot gives the same bundle as the clean one."""

import codecs
import textwrap

import pytest

from arena.house import HOUSE_BOTS
from sandbox.bundle import Bundle
from sandbox.intake import house_bundle, read_path, write_zip
from sandbox.limits import Limits
from tests.sandbox.intake.uploads import BOT, SOURCE, upload, upload_zip, zipped

CLEAN = Bundle({"bot.py": BOT}, "bot.py")
SAVED = {
    "crlf": SOURCE.replace("\n", "\r\n").encode(),
    "cr": SOURCE.replace("\n", "\r").encode(),
    "utf-8-bom": codecs.BOM_UTF8 + BOT,
    "utf-16-le": codecs.BOM_UTF16_LE + SOURCE.replace("\n", "\r\n").encode("utf-16-le"),
    "utf-16-be": codecs.BOM_UTF16_BE + SOURCE.encode("utf-16-be"),
    "unmarked utf-16": SOURCE.encode("utf-16-le"),
    "utf-32": SOURCE.encode("utf-32"),
    "windows-1252": SOURCE.encode("cp1252"),
    "ctrl-z": BOT + b"\x1a",
    "indented": textwrap.indent(SOURCE, "    ").encode(),
    "no-break-spaces": SOURCE.replace("    ", "\N{NO-BREAK SPACE}" * 4).encode(),
}


@pytest.mark.parametrize("form", SAVED)
def test_a_source_reads_the_same_however_it_was_saved(form):
    assert upload(SAVED[form]) == CLEAN
    assert upload_zip({"bot.py": SAVED[form]}) == CLEAN


def test_a_pasted_code_fence_goes_and_line_numbers_stay():
    pasted = f"```python\r\n{SOURCE}```\r\n"
    assert upload(pasted.encode(), "").files["bot.py"] == b"\n" + BOT


@pytest.mark.parametrize(
    ("declared", "saved_as"),
    [
        ("koi8-r", "koi8-r"),
        ("cp1251", "cp1251"),
        ("cp1251", "utf-16"),
        ("cp1251", "utf-16-be"),
        ("punycode", "utf-8"),
        ("nonsense", "utf-8"),
    ],
)
def test_a_declared_encoding_is_honoured_once(declared, saved_as):
    source = f"#!/usr/bin/python\r\n# -*- coding: {declared} -*-\r\nWORD = 'ход'\r\n"
    names = {}
    exec(upload(source.encode(saved_as)).files["bot.py"], names)
    assert names["WORD"] == "ход"


@pytest.mark.parametrize(
    ("filename", "entry"),
    [
        ("My Bot (1).py", "My Bot (1).py"),
        ("BOT.PY", "BOT.py"),
        ("mine.py.txt", "mine.py"),
        ("random.py", "random.py"),
        ("C:\\Users\\me\\mine.py", "mine.py"),
        ("../../mine.py", "mine.py"),
        ("mine", "bot.py"),
        ("", "bot.py"),
        (".py", "bot.py"),
        ("a\0b.py", "bot.py"),
        ("\udcff.py", "bot.py"),
        ("x" * 300 + ".py", "bot.py"),
    ],
    ids=ascii,
)
def test_a_lone_file_keeps_its_name_if_that_will_do(filename, entry):
    assert upload(BOT, filename) == Bundle({entry: BOT}, entry)


@pytest.mark.parametrize(
    "files",
    [
        {"mine/": b"", "mine/bot.py": BOT},
        {"Desktop/mine/bot.py": BOT},
        {"mine\\": b"", "mine\\bot.py": BOT},
        {"./": b"", "./bot.py": BOT},
        {"/": b"", "bot.py": BOT},
        {"bot.py.txt": BOT},
        {"mine/bot.py": BOT, "__MACOSX/mine/._bot.py": b"\0\5", "mine/.DS_Store": b"\0"},
        {"bot.py": BOT, "__pycache__/bot.cpython-311.pyc": b"\0", "Thumbs.db": b"\0"},
        {"bot.py": BOT, ".git/hooks/bot.py": b"", ".env": b"SECRET=1", "Icon\r": b""},
        {"README.md": b"Hello", "setup.py": b"", "src/bot.py": BOT},
    ],
    ids=lambda files: ascii(list(files)),
)
def test_wrappers_and_clutter_leave_no_trace(files):
    assert upload_zip(files) == CLEAN


@pytest.mark.parametrize(
    ("names", "entry"),
    [
        (["Bot.py", "odds.py"], "Bot.py"),
        (["mine.py", "weights.npz"], "mine.py"),
        (["mine.py", "tactics/__init__.py", "tactics/odds.py"], "mine.py"),
        (["bot.py", "old/bot.py"], "bot.py"),
        (["bot.py", "bot.py.txt"], "bot.py"),
    ],
)
def test_the_bot_is_found_among_its_helpers(names, entry):
    bundle = upload_zip({f"wrapper/{name}": BOT for name in names})
    assert (bundle.entry, set(bundle.files)) == (entry, set(names))


def test_data_files_keep_every_byte():
    data = codecs.BOM_UTF16_LE + b"\r\n\0\xff"
    assert upload_zip({"bot.py": BOT, "data\\table.txt": data}).files["data/table.txt"] == data


def test_accents_in_a_name_survive_a_mac_zip():
    decomposed = "pen\N{COMBINING TILDE}a.txt".encode()
    placeholder = b"x" * len(decomposed)
    data = zipped({"bot.py": BOT, placeholder.decode(): b""}).replace(placeholder, decomposed)
    assert "peña.txt" in upload(data, "mine.zip").files


def test_a_zip_is_known_by_its_content():
    assert upload(zipped({"bot.py": BOT}), "bot.py") == CLEAN


def test_version_history_counts_towards_no_limit():
    history = {f".git/objects/{number:040}": b"x" for number in range(2000)}
    assert upload_zip({"bot.py": BOT, **history}) == CLEAN


def test_a_folder_reads_like_its_zip(tmp_path):
    files = {"bot.py": SAVED["crlf"], "data/table.bin": b"\0\1", ".git/HEAD": b"ref"}
    for name, content in {**files, "env/pyvenv.cfg": b"", "env/lib/six.py": b""}.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_bytes(content)
    bundle = read_path(tmp_path, Limits())
    assert bundle == upload_zip(files) == upload(write_zip(bundle), "bot.zip")


def test_reading_a_bot_does_not_run_it(tmp_path):
    upload(f"open({str(tmp_path / 'ran')!r}, 'w')".encode())
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize("name", HOUSE_BOTS)
def test_a_house_bot_is_an_ordinary_bundle(name):
    bundle, path = house_bundle(name), HOUSE_BOTS[name]
    folder = path if path.is_dir() else path.parent
    assert bundle.entry == ("bot.py" if path.is_dir() else path.name)
    files = dict(bundle.files)
    if name == "master":  # It carries the `counter` that it imports.
        assert files.pop("counter.py") == HOUSE_BOTS["counter"].read_bytes()
        files["bot.py"] = files["bot.py"].replace(b". import count", b"arena.house import count")
    assert files == {file: (folder / file).read_bytes() for file in files}
