import json
import os
import re
import shlex
import signal
import subprocess
import sys
from pathlib import Path

import pytest

FIRST_MOVE = "def play(view):\n    return view.moves[0]\n"
# Its notes matter: it fails at its third decision only if it has been asked the first two.
FAULTY = """\
class Bot:
    asked = 0

    def play(self, view):
        self.asked += 1
        if self.asked == 3:
            print("third")
            return view.moves[99]
        return view.moves[0]
"""
SHORT = ("--games", "2", "--set", "rounds=2", "--seed", "s")


def in_new_process(words, typed="", **environment):
    return subprocess.run(
        [sys.executable, "-m", "uno_arena.cli", *words],
        input=typed,
        env=os.environ | environment,
        capture_output=True,
        text=True,
        timeout=120,
    )


def test_json_has_the_match_and_each_bot_in_argument_order(uno):
    Path("mine.py").write_text(f"print('hello')\n{FIRST_MOVE}")
    ran = uno("play", "mine.py", "house:random", "house:counter", *SHORT, "--json")
    match = ran.json
    assert ran.status == 0
    assert (match["games"], match["rounds"], match["seed"]) == (3, 6, "s")
    assert (match["sandbox"], match["seconds"] > 0) == ("bubblewrap", True)
    assert [bot["name"] for bot in match["bots"]] == ["mine", "random", "counter"]
    assert [bot["output"] for bot in match["bots"]] == ["hello\n" * 3, "", ""]
    assert sum(bot["wins"] for bot in match["bots"]) == 3
    assert {(bot["faults"], bot["forfeits"], bot["failure"]) for bot in match["bots"]} == {
        (0, 0, None)
    }


def test_a_bot_that_fails_loses_but_the_command_succeeds(uno):
    Path("mine.py").write_text("import torch\n")
    ran = uno("play", "mine.py", "house:random", *SHORT, "--json")
    mine, other = ran.json["bots"]
    assert (ran.status, mine["failure"], mine["forfeits"], other["wins"]) == (0, "load-error", 2, 2)
    assert mine["cause"].startswith('mine.py, line 1: "torch" is not available.')


def test_the_table_shows_names_and_prints_as_text(uno):
    Path("[red]x:dog:.py").write_text(f"print('\\x1b[2J\\n' * 50)\n{FIRST_MOVE}")
    out = uno("play", "[red]x:dog:.py", "house:random", *SHORT).out
    assert any(line.startswith("[red]x:dog: ") and "% to " in line for line in out.splitlines())
    assert "\x1b" not in out
    assert out.count("\\x1b[2J") == 10
    assert out.endswith("Seed: s\n")


def test_the_printed_seed_plays_the_same_match_in_any_sandbox(uno):
    bots = ("house:random", "house:counter", "--games", "2", "--set", "rounds=2")
    seed = uno("play", *bots, "--log", "one.jsonl").out.rpartition("Seed: ")[2].strip()
    again = uno("play", *bots, "--log", "two.jsonl", "--seed", seed, "--sandbox", "none")
    assert Path("one.jsonl").read_bytes() == Path("two.jsonl").read_bytes()
    assert "no sandbox" in again.err


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["mine.py"], "needs two bots"),
        (["mine.py", "nope.py"], "nope.py does not exist"),
        (["mine.py", ""], "is empty"),
        (["mine.py", "house:nope"], "Choose from random"),
        (["mine.py"] * 11, "2 to 10 players"),
        (["mine.py", "mine.py", "--games", "0"], "not a whole number above 0"),
        (["mine.py", "mine.py", "--set", "stackin=true"], 'Did you mean "stacking"'),
        (["mine.py", "mine.py", "--log", "no/log.jsonl"], "can't be written"),
        (["mine.py", "mine.py", "--log", "mine.py"], "would replace mine.py"),
    ],
)
def test_unusable_input_is_named_and_nothing_is_lost(uno, words, message):
    Path("mine.py").write_text(FIRST_MOVE)
    ran = uno("play", *words)
    assert (ran.status, ran.out) == (2, "")
    assert message in ran.err
    assert Path("mine.py").read_text() == FIRST_MOVE


def test_a_missing_engine_is_the_machines_fault(uno, folder, monkeypatch):
    monkeypatch.setenv("DOCKER_HOST", f"unix://{folder}/absent.sock")
    ran = uno("play", "house:random", "house:random", "--sandbox", "docker", "--json")
    assert (ran.status, ran.json["ok"]) == (3, False)


@pytest.fixture
def replay_command(uno, folder, monkeypatch, request):
    """What `play` tells the author of a faulty bot to run."""
    monkeypatch.setenv("XDG_CACHE_HOME", str(folder / "cache"))
    Path("my bot.py").write_text(FAULTY)
    out = uno("play", "house:random", "my bot.py", *SHORT, *getattr(request, "param", ())).out
    assert "my bot.py, line 8: play raised IndexError" in out
    assert "return view.moves[99]" in out
    return next(shlex.split(line)[1:] for line in out.splitlines() if "uno-arena replay" in line)


@pytest.mark.parametrize("replay_command", [(), ("--log", "match.jsonl")], indirect=True)
def test_the_command_printed_for_a_fault_asks_the_bot_again(uno, replay_command):
    out = uno(*replay_command).out
    assert "Decision 3," in out
    assert "Recorded: a fault (exception)\nNow: a fault (exception)\n\nthird\n" in out
    assert "my bot.py, line 8" in out

    Path("my bot.py").write_text(FAULTY.replace("99", "-1"))
    *_, offer, _, now, _, _ = uno(*replay_command).out.splitlines()
    assert now == f"Now: {offer.split()[-1]}"


def test_the_debugger_opens_at_that_decision(replay_command):
    stepped = in_new_process([*replay_command, "--debug"], typed="p self.asked * 111\nc\nq\n")
    assert "(Pdb) 222\n" in stepped.stdout
    assert "IndexError: tuple index out of range" in stepped.stdout
    assert (stepped.returncode, stepped.stderr) == (0, "")


def test_debug_stops_at_a_breakpoint_that_the_sandbox_passed_over(folder):
    Path("mine.py").write_text("def play(view):\n    breakpoint()\n    return view.moves[0]\n")
    words = ["play", "mine.py", "house:random", *SHORT, "--sandbox", "bubblewrap", "--debug"]
    ran = in_new_process(words, typed="p view.players * 111\nc\nq\n")
    assert "first fault" not in ran.stdout
    assert "(Pdb) 222\n" in ran.stdout
    assert ran.stdout.count("-> return view.moves[0]") == 2
    assert (ran.returncode, ran.stderr) == (0, "")


def test_a_name_that_the_terminal_cannot_show_is_spelled_out(folder):
    ran = in_new_process(["new", "zoë"], PYTHONIOENCODING="ascii")
    assert (ran.returncode, ran.stdout.startswith("Wrote zo\\xeb.py.")) == (0, True)


def test_a_match_between_ordinary_sources_loads_no_text_or_http_library(folder):
    Path("mine.py").write_text(f"# Zoë\n{FIRST_MOVE}", "utf-8")
    words = ["play", "mine.py", "house:random", *SHORT, "--sandbox", "bubblewrap"]
    ran = in_new_process(words, PYTHONPROFILEIMPORTTIME="1")
    loaded = {line.rpartition("|")[2].strip() for line in ran.stderr.splitlines()}
    assert (ran.returncode, "sandbox.text" in loaded) == (0, True)
    assert not loaded & {"requests", "pydantic", "chardet"}


AUTHORS_COMMANDS = ["new", "check", "play", "compare", "replay", "verify", "login", "submit"]


@pytest.mark.parametrize("command", AUTHORS_COMMANDS)
def test_help_has_an_example_and_nothing_heavy_is_loaded(command):
    ran = in_new_process([command, "--help"], PYTHONPROFILEIMPORTTIME="1")
    loaded = {line.rpartition("|")[2].strip() for line in ran.stderr.splitlines()}
    assert f"uno-arena {command} " in ran.stdout.partition("example")[2]
    assert "argparse" in loaded
    assert not loaded & {"django", "celery", "numpy", "docker", "trueskill", "pdb"}
    if command not in ("login", "submit"):
        assert not loaded & {"requests", "pydantic", "chardet"}
    assert ("rich" in loaded) == (command == "replay")


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupted_match_keeps_its_results_and_its_log(uno, ending):
    Path("mine.py").write_text(FIRST_MOVE)
    words = ["play", "mine.py", "house:random", "--games=1000000", "--set=rounds=1", "--json"]
    with subprocess.Popen(
        [sys.executable, "-m", "uno_arena.cli", *words, "--sandbox=bubblewrap", "--log=log"],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
    ) as play:
        assert any(re.match(r"[1-9][\d,]* of 1,000,000 games", line) for line in play.stderr)
        os.killpg(play.pid, ending)  # As a terminal sends it.
        match = json.loads(play.communicate()[0])
    assert (play.returncode, match["interrupted"]) == (130, True)
    assert match["games"] == len(Path("log").read_text().splitlines()) > 0
    assert [(bot["failure"], bot["forfeits"]) for bot in match["bots"]] == [(None, 0)] * 2
    assert f"The log's {match['games']:,} games" in uno("verify", "log").out


@pytest.mark.parametrize("words", [["replay", "log"], ["replay", "log", "--list"], ["--help"]])
def test_a_closed_pipe_prints_no_traceback(uno, words):
    uno("play", "house:random", "house:random", *SHORT, "--log", "log")
    reader, writer = os.pipe()
    os.close(reader)
    command = [sys.executable, "-m", "uno_arena.cli", *words]
    ran = subprocess.run(command, stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert ran.stderr == b""
