"""A bot that runs on its author's laptop loads here, as a folder or zipped, or is told why not."""

import stat
import subprocess
import sys
import zipfile

import pytest

from arena.rules import Rules
from sandbox.host.check import check_bot
from sandbox.intake import IntakeError, read_path, write_zip
from sandbox.limits import Limits
from tests.sandbox.duel import PLAY
from tests.sandbox.intake.uploads import upload, zipped

PICKLED = """
import pickle
from collections import defaultdict
from pathlib import Path

TABLE = Path(__file__).with_name("q.pkl")

def unseen():
    return 0.0

if __name__ == "__main__":
    TABLE.write_bytes(pickle.dumps(defaultdict(unseen, draw=-1.0)))
assert pickle.loads(TABLE.read_bytes())["pass"] == 0
"""
POINTER = "version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 9\n"


class Link(str):
    """A symbolic link to this path."""


@pytest.fixture
def read(tmp_path):
    """Reads files as a folder, as that folder's zip and as `submit` sends it. All must agree."""

    def run(files, name="mine"):
        members = []
        for path, content in files.items():
            file, member = tmp_path / name / path, zipfile.ZipInfo(f"{name}/{path}")
            file.parent.mkdir(parents=True, exist_ok=True)
            if isinstance(content, Link):
                file.symlink_to(content)
                member.external_attr = (stat.S_IFLNK | 0o777) << 16
            else:
                file.write_bytes(content.encode() if isinstance(content, str) else content)
            members.append((member, content))
        bundle = upload(zipped(members), "mine.zip")
        assert bundle == read_path(tmp_path / name, Limits()) == upload(write_zip(bundle), "a.zip")
        return bundle

    return run


@pytest.fixture
def check(read, bubblewrap):
    return lambda files: check_bot(read(files), bubblewrap, Rules(target=1), 2, Limits())


PLAYS = {
    "names in __init__": {"pack/__init__.py": "LIMIT = 3", "pack/bot.py": "from . import LIMIT"},
    "a package that imports its bot": {
        "__init__.py": "from .bot import play",
        "bot.py": "import sys\nassert not hasattr(sys, 'ran')\nsys.ran = True",
    },
    "an __init__ that was never run": {"__init__.py": "import torch", "bot.py": ""},
    "the folder's own name": {
        "__init__.py": "SEEN = []",
        "odds.py": "from . import SEEN\nSEEN.append(1)",
        "bot.py": "import mine.odds\nfrom . import odds, SEEN\nassert SEEN == [1]",
    },
    "the name of a folder with no __init__": {"odds.py": "", "bot.py": "from mine import odds"},
    "src layout": {
        "r-main/README.md": "x",
        "r-main/tests/test_bot.py": "",
        "r-main/src/mybot/__init__.py": "",
        "r-main/src/mybot/util.py": "def pick(view): ...",
        "r-main/src/mybot/bot.py": "from mybot.util import pick",
    },
    "a package under src": {"bot.py": "import mybot", "src/mybot/__init__.py": ""},
    "a subpackage": {
        "uno/__init__.py": "",
        "uno/odds.py": "",
        "uno/bots/__init__.py": "",
        "uno/bots/bot.py": "from .. import odds",
    },
    "data beside src": {
        "data/w.txt": "1",
        "common.py": "",
        "src/near.txt": "1",
        "src/bot.py": "import common, pathlib\n"
        "assert (pathlib.Path(__file__).parent.parent / 'data' / 'w.txt').read_text()\n"
        "for name in 'data/w.txt', '../data/w.txt', 'near.txt', 'src/near.txt': open(name)",
    },
    "package data": {
        "__init__.py": "",
        "w.txt": "1",
        "bot.py": "import mine, importlib.resources as r\n"
        "assert (r.files(mine) / 'w.txt').read_text()",
    },
    "paperwork that the bot reads": {"docs/w.txt": "1", "src/bot.py": "open('../docs/w.txt')"},
}


@pytest.mark.parametrize("case", PLAYS)
def test_it_plays(check, case):
    files = {
        name: text + PLAY * name.endswith("/bot.py" if "/" in name else "bot.py")
        for name, text in PLAYS[case].items()
    }
    verdict = check(files)
    assert verdict.ok, verdict.message


def test_a_pickle_made_by_running_the_bot_as_a_script_loads(check, tmp_path):
    (tmp_path / "bot.py").write_text(PICKLED)
    subprocess.run([sys.executable, tmp_path / "bot.py"], check=True)
    table = (tmp_path / "q.pkl").read_bytes()
    verdict = check({"bot.py": PICKLED + PLAY, "q.pkl": table})
    assert verdict.ok, verdict.message
    verdict = check({"bot.py": PICKLED.replace("unseen", "other") + PLAY, "q.pkl": table})
    assert "Define or import them in the bot's main file" in verdict.message


TOLD = {
    "letter case": ("open('Weights.txt')", 'but "weights.txt" is. Here a capital letter counts'),
    "in play": ("def play(view): open('Data/table.txt')", '"data/table.txt" is. Here a capital'),
    "numpy": ("import numpy\nnumpy.loadtxt('Weights.txt')", 'but "weights.txt" is.'),
    "backslash": (r"open('data\\table.txt')", r'"data\table.txt" is not among'),
    "backslash as a tab": (r"open('data\table.txt')", '"data/table.txt" is. Write / between'),
    "the laptop's path": ("open('/home/me/weights.txt')", '"weights.txt" is. Open it by a path'),
    "hidden": ("open('.secret')", "Hidden files are left out"),
    "__init__": ("from . import LIMIT", "__init__.py, line 1: ZeroDivisionError"),
}


@pytest.mark.parametrize("case", TOLD)
def test_it_is_told_why_not(check, case):
    source, words = TOLD[case]
    others = {"weights.txt": "1", "data/table.txt": "1", ".secret": "1", "__init__.py": "1 / 0"}
    assert words in check({"bot.py": source, **others}).message.partition("\n")[0]


def test_a_git_lfs_pointer_is_named_whether_or_not_the_bot_fails(check):
    failed = check({"bot.py": "float(open('w.npy').read())", "w.npy": POINTER})
    assert "LFS pointer is all that there is of w.npy" in failed.message.partition("\n")[0]
    passed = check({"bot.py": PLAY, "w.npy": POINTER})
    assert passed.ok
    assert "git lfs pull" in passed.warnings[0]


@pytest.mark.parametrize(
    "extra",
    [
        {"my env/pyvenv.cfg": "", "my env/bin/python": Link("/usr/bin/python3"), "my env/x/y": ""},
        {"e/conda-meta/history": "", **{f"e/lib/{n}/bot.py": "" for n in range(600)}},
        {"pyvenv.cfg": "", "Scripts/activate_this.py": "", "lib64": Link("lib")},
    ],
    ids=["venv", "conda", "in the bot's own folder"],
)
def test_a_virtual_environment_is_left_out(read, extra):
    assert list(read({"bot.py": PLAY, **extra}).files) == ["bot.py"]


def test_a_link_outside_the_bots_folder_is_left_out_unless_the_bot_names_it(read):
    links = {"latest": Link("runs/7"), "docs/index.md": Link("../README.md")}
    assert list(read({"src/bot.py": PLAY, **links}).files) == ["bot.py"]
    with pytest.raises(IntakeError, match='latest" is a link'):
        read({"src/bot.py": "open('../latest')", **links}, name="other")
