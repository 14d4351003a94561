"""The upload check, from the bytes handed in to the words that their author reads."""

import re

import pytest

from arena.rules.reading import PRESETS, make_rules
from sandbox.errors import HostError
from sandbox.host.check import check_bot
from sandbox.limits import Limits
from tests.sandbox.intake.uploads import BOT, SOURCE, notebook, upload, upload_zip

SHORT = {"target": 1}


@pytest.fixture
def check(bubblewrap):
    def run(bundle, rules=SHORT, players=2):
        return check_bot(bundle, bubblewrap, make_rules(rules), players, Limits())

    return run


SCRIPT = f"""\
from __future__ import annotations
import dataclasses, random

@dataclasses.dataclass
class Notes:
    luck: float = random.random()

{SOURCE}
if __name__ == "__main__":
    raise SystemExit(input())
"""
WITH_HELPERS = """\
from pathlib import Path
import odds
from tactics.opening import play

assert open("data/table.txt").read() == "1"
assert (Path(__file__).parent / "data" / "table.txt").read_text() == odds.ONE
"""


@pytest.mark.parametrize("filename", ["random.py", "My Bot.PY.txt"])
def test_a_script_saved_on_windows_passes_under_any_name(check, filename):
    verdict = check(upload(SCRIPT.replace("\n", "\r\n").encode("utf-16"), filename))
    assert (verdict.ok, verdict.warnings) == (True, ())


def test_a_zip_with_helpers_and_data_passes(check):
    files = {
        "mine\\Bot.py": WITH_HELPERS,
        "mine\\odds.py": "ONE = '1'  # é".encode("cp1252"),
        "mine\\tactics\\opening.py": BOT,
        "mine\\data\\table.txt": "1",
    }
    assert check(upload_zip(files)).ok


REFUSED = {
    "no play": ("def move(view): ...", 'mine.py: There is no "play". Define'),
    "syntax": ("\ndef play(view)\n    pass", "mine.py, line 2: SyntaxError: expected ':'"),
    "package": ("\n\nimport torch", 'mine.py, line 3: "torch" is not available. Bots can'),
    "late package": ("def play(view):\n import torch", 'mine.py, line 2: "torch" is not available'),
    "nothing": ("\ndef play(view):\n view.moves[0]", "mine.py, line 3: play returned nothing."),
    "index": ("def play(view):\n return 'R99'", "mine.py, line 2: 'R99' is not on offer."),
    "one return of several": (
        "class Bot:\n def play(self, view):\n  if len(view.hand) == 3:\n   return 'R99'\n"
        "  return view.moves[0]",
        "mine.py, line 4: 'R99' is not on offer.",
    ),
    "curly quotes": ("\nx = \u201cR\u201d", "mine.py, line 2: this line has curly quotes"),
    "one curly quote": ("x = 'R\u2019", "mine.py, line 1: this line has curly quotes"),
    "harmless curly quote": ("x = '\u2019' +", "mine.py, line 1: SyntaxError: invalid syntax"),
    "no def": ("play = lambda view: None", "mine.py, line 1: play returned nothing."),
    "raises": ("def play(view):\n return 1 / 0", "mine.py, line 2: play raised ZeroDivisionError"),
    "raises in a library": (
        "import random\ndef play(view):\n return random.choice([])",
        "mine.py, line 3: play raised IndexError",
    ),
    "recursion": ("def play(view):\n play(view)", "mine.py, line 2: play raised RecursionError"),
    "next seat": (
        "def play(view):\n view.counts[view.seat + 1]",
        "mine.py, line 2: play raised IndexError",
    ),
    "no self": (
        "class Bot:\n def play(view): ...",
        "mine.py: TypeError: Bot.play() takes 1 positional argument but 2 were given. Define it",
    ),
    "forgets a phase": (
        "def play(view):\n return [m for m in view.moves if m.card][0]",
        "mine.py, line 2: play raised IndexError",
    ),
    "essay": ("def play(view):\n raise ValueError('x' * 10**5)", "mine.py, line 2: play raised"),
    "too deep to parse": ("-" * 200_000 + "1", ""),
}


@pytest.mark.parametrize("case", REFUSED)
def test_a_refusal_starts_with_the_file_the_line_and_the_cause(check, case):
    source, opening = REFUSED[case]
    verdict = check(upload(source.encode(), "mine.py"), {"target": 100})
    assert not verdict.ok
    assert verdict.message.startswith(opening), verdict.message
    assert 0 < len(verdict.message) < 8100
    assert "explaining.py" not in verdict.message


def test_a_fault_in_a_helper_names_the_helper(check):
    files = {"bot.py": "from odds import play", "odds.py": "def play(view):\n    view.nope"}
    assert check(upload_zip(files)).message.startswith("odds.py, line 2: play raised Attribute")


@pytest.mark.parametrize(
    ("answer", "warning"),
    [
        ("move.rstrip('!')", "A call was missed"),
        (
            "move + '!' if move.card and len(view.hand) == 3 and view.rng.random() < 0.2 else move",
            "A call came too early",
        ),
    ],
)
def test_a_wrong_call_is_a_warning_and_not_a_fault(check, answer, warning):
    source = f"def play(view):\n    move = view.moves[0]\n    return {answer}"
    verdict = check(upload(source.encode()), {"target": 100})
    assert verdict.ok
    assert [text[: len(warning)] for text in verdict.warnings] == [warning]


def test_the_trial_is_at_the_leagues_own_table_but_only_one_leg_long(check):
    source = "print('loaded')\ndef play(view):\n    mine, theirs = view.counts"
    verdict = check(upload(source.encode()), players=5)
    assert "too many values to unpack" in verdict.message
    assert verdict.output == "loaded\n"


@pytest.mark.parametrize(
    "rules", [*({"preset": name} for name in PRESETS), {"partners": True}], ids=str
)
def test_the_first_move_passes_under_any_rules(check, rules):
    assert check(upload(BOT), SHORT | rules, players=4 if "partners" in rules else 2).ok


def test_a_walkover_is_no_trial(check, monkeypatch):
    monkeypatch.setattr("sandbox.host.check.house_bundle", lambda name: upload(b"broken"))
    with pytest.raises(HostError, match="house bot failed"):
        check(upload(BOT))


BURNS = """\
import time

def burn(seconds):
    until = time.process_time() + seconds
    while time.process_time() < until:
        pass

burn({loading})

def play(view):
    burn({deciding})
    return view.moves[0]
"""


@pytest.mark.parametrize(
    ("loading", "deciding", "ok"),
    [
        (0, "0.004", False),
        (0, "view.time_left / 200 if view.time_left > 1 else 0", True),
        (1, "0", True),
    ],
    ids=["too slow", "budgets", "slow to load"],
)
def test_a_bot_must_keep_the_pace_of_a_ladder_match(bubblewrap, loading, deciding, ok):
    bot = upload(BURNS.format(loading=loading, deciding=deciding).encode(), "bot.py")
    limits = Limits(cpu_seconds=3, cpu_ms_per_decision=1, waiting_factor=20)
    verdict = check_bot(bot, bubblewrap, make_rules(SHORT), 2, limits, ladder_games=400)
    assert verdict.ok == ok, verdict.message
    assert ok or re.match(r"At [\d.]+ ms a decision, .* plus 1 ms for each", verdict.message)


@pytest.mark.parametrize("line", ["%run other.py", "files = !ls", "display(1)"])
def test_a_line_that_needs_a_notebook_is_named_with_its_cell(check, line):
    verdict = check(upload(notebook("!pip install numpy", SOURCE, f"x = 1\n{line}"), "mine.ipynb"))
    assert "this line works only in a notebook. Remove it" in verdict.message
    assert "In the notebook, that is line 2 of code cell 3. Every cell runs" in verdict.message
