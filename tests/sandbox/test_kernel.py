"""Who gets the compiled simulation kernel in a sandbox."""

import json

import pytest

from arena.referee.leg import briefing
from arena.referee.match import Match
from arena.rules import Rules
from arena.simulation.compiled import BINARY
from sandbox.backends import contents, open_backend
from sandbox.host.single import ask_bot
from sandbox.intake import as_house
from sandbox.limits import Limits
from tests.sandbox.duel import PLAY, bundle
from uno_arena.cli import main

ASKS = bundle("from arena.simulation.compiled import *\nprint(bool(load_kernel()))" + PLAY)
READS = f"""
try:
    print(len(open({contents.KERNEL!r}, "rb").read()))
except PermissionError:
    print(0)
{PLAY}"""


def output(backend, bot, **limits):
    told = briefing(Match("kernel", Rules(), ("a", "b"), 2), 0, 0)
    _, report = ask_bot(bot, told, [], backend, Limits(**limits), boards=1)
    assert report.failure is None, report.cause
    return report.output.strip()


@pytest.mark.parametrize("backend", ["docker", "bubblewrap", "plain"], indirect=True)
def test_bots_have_it_unless_the_league_leaves_it_out(backend):
    assert output(backend, ASKS) == "True"
    assert output(backend, ASKS, kernel=False) == "False"


@pytest.mark.parametrize("backend", ["docker", "bubblewrap"], indirect=True)
def test_a_kernel_that_is_left_out_cannot_be_read(backend):
    assert output(backend, bundle(READS), kernel=False) == "0"


def test_the_house_keeps_it(bubblewrap):
    assert output(bubblewrap, as_house(ASKS), kernel=False) == "True"


def test_doctor_passes_a_sandbox_without_it_and_says_so(bubblewrap, monkeypatch, capsys):
    code = contents.code_files() | {f"arena/simulation/{BINARY.name}": b"for another system"}
    monkeypatch.setattr(contents, "code_files", lambda: code)
    assert main(["doctor", "--sandbox", "bubblewrap", "--json"]) == 0
    said = json.loads(capsys.readouterr().out)
    assert said["kernel"] is False
    assert "doesn't load in its sandboxes" in said["why_no_kernel"]
    assert output(open_backend("bubblewrap"), ASKS) == "False"
