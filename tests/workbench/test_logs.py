"""`verify` and `replay`, on logs as people keep them."""

import gzip
import json
import re
import subprocess
import tracemalloc
from pathlib import Path

import pytest

from arena.records.log import log_lines
from arena.records.log_file import read_lines
from arena.records.record import Record
from arena.referee.match import Match, commitment
from arena.rules.reading import PRESETS, make_rules
from uno_workbench.replaying.games import cache_game

SEED = "señor"


def recorded(bots=("ada", "bob"), **rules):
    """A match between bots that take the first move on offer."""
    match = Match(SEED, make_rules({"rounds": 2, **rules}), bots, games=2)
    games = [match.new_game(0, leg) for leg in range(match.legs)]
    for game in games:
        game.advance()
        while not game.over:
            game.choose(0)
            game.advance()
    return Record(match, [game.result() for game in games])


@pytest.fixture
def text(folder):
    log = "".join(log_lines(recorded()))
    Path("log").write_text(log)
    return log


SAVED = {
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "bom": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.encode("utf-16"),
    "unmarked utf-16": lambda text: text.encode("utf-16-be"),
    "unmarked utf-16-le": lambda text: text.encode("utf-16-le"),
    "utf-32": lambda text: text.encode("utf-32"),
    "utf-8": lambda text: text.replace("\\u00f1", "ñ").encode(),
    "joined, each with a bom": lambda text: b"".join(
        line.encode("utf-8-sig") for line in text.splitlines(keepends=True)
    ),
    "windows-1252": lambda text: text.replace("\\u00f1", "ñ").encode("cp1252"),
    "blank lines": lambda text: ("\n" + text.replace("\n", "\n \n")).encode(),
    "no last newline": lambda text: text.strip().encode(),
    "gzip": lambda text: gzip.compress(text.encode()),
    "gzipped utf-16": lambda text: gzip.compress(text.encode("utf-16")),
}


@pytest.mark.parametrize("form", SAVED)
def test_a_log_reads_the_same_however_it_was_saved(uno, text, form):
    Path("saved").write_bytes(SAVED[form](text))
    assert uno("verify", "saved", "--json").json["ok"]
    assert uno("replay", "saved", "--game", 2).out == uno("replay", "log", "--game", 2).out != ""


def test_a_log_can_come_down_a_pipe(uno, text):
    with subprocess.Popen(["gzip", "--stdout", "log"], stdout=subprocess.PIPE) as zipper:
        assert uno("verify", f"/dev/fd/{zipper.stdout.fileno()}").status == 0


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
@pytest.mark.parametrize("shift", range(4))
def test_the_encoding_is_found_wherever_the_sample_of_a_long_log_ends(folder, encoding, shift):
    line = f'{{"seed": "ñ",{" " * shift}"bots": ["{"🃏" * 300_000}"]}}'
    Path("log").write_text(line, encoding)
    assert list(read_lines(Path("log"))) == [line]


def test_a_huge_log_is_never_held_whole(text):
    copies = 2**26 // len(text)
    Path("log").write_bytes(gzip.compress(text.encode()) * copies)
    tracemalloc.start()
    lines = sum(1 for _ in read_lines(Path("log")))
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert (lines, peak < 2**24) == (2 * copies, True)


SPOILED = {
    "event": (lambda text: text.replace('"seat":0', '"seat":1', 1).encode(), r"round 0, event \d"),
    "cut line": (lambda text: text[:-50].encode(), "Line 2: .*cut or garbled"),
    "array": (lambda text: f"[\n{text}]".encode(), "Line 1: .*one game on each line"),
    "lost line": (lambda text: text.partition("\n")[0].encode(), "1 of 2 games"),
    "cut gzip": (lambda text: gzip.compress(text.encode())[:-20], "cut or garbled"),
    "binary": (lambda text: bytes(range(256)), "Line 1"),
    "endless line": (lambda text: gzip.compress(b"x" * 2**20) * 65, "longer than any game"),
    "empty": (lambda text: b"", "empty"),
}


@pytest.mark.parametrize("case", SPOILED)
def test_a_spoiled_log_fails_with_the_place(uno, text, case):
    spoil, message = SPOILED[case]
    Path("log").write_bytes(spoil(text))
    ran = uno("verify", "log", "--json")
    assert (ran.status, ran.json["ok"]) == (1, False)
    assert re.search(message, ran.json["message"])


def test_the_commitment_must_be_the_seeds(uno, text):
    assert uno("verify", "log", "--commitment", f" {commitment(SEED).upper()} ").status == 0
    for wrong in (commitment("another"), commitment(SEED)[:8], ""):
        ran = uno("verify", "log", "--commitment", wrong)
        assert (ran.status, "not the one that was committed to" in ran.out) == (1, True)


@pytest.mark.parametrize("command", ["verify", "replay"])
def test_a_missing_log_is_unusable_input(uno, command):
    ran = uno(command, "nope")
    assert (ran.status, "nope can't be read" in ran.err) == (2, True)


def test_a_seat_sees_its_own_hand_and_no_other(uno, text):
    game = json.loads(text.splitlines()[1])
    assert game["bots"] == ["bob", "ada"]

    def dealt(*flags):
        out = uno("replay", "log", "--game", 2, "--round", 1, *flags).out
        return [sorted(hand.split()) for hand in re.findall(r"\[(.*)]", out)[:2]]

    bobs, adas = map(sorted, game["rounds"][0]["hands"])
    assert dealt() == [bobs, adas]
    assert dealt("--seat", "ada") == dealt("--seat", 1) == [["7", "cards"], adas]


def test_colour_adds_nothing_that_the_words_lack(uno, text, monkeypatch):
    plain = uno("replay", "log").out
    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.setenv("TERM", "xterm")
    colored = uno("replay", "log").out
    assert "\x1b[31mR" in colored
    assert re.sub(r"\x1b\[[\d;]*m", "", colored) == plain


@pytest.mark.parametrize("preset", PRESETS)
def test_every_preset_can_be_shown_and_names_stay_text(uno, preset):
    Path("log").write_text("".join(log_lines(recorded(("\x1b[2J[b]", "x", "x"), preset=preset))))
    out = uno("replay", "log", "--game", 3).out
    assert "\x1b" not in out
    assert "Seats: 0 x-0, 1 x-1, 2 \\x1b[2J[b]." in out
    assert out.count("Scores: ") == 2


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--game", 3], "Its games are 1 to 2"),
        (["--round", 3], "Its rounds are 1 to 2"),
        (["--seat", 2], "Choose from 0 (ada), 1 (bob)"),
        (["--seat", 0, "--decision", 9999], "Seat 0 made only"),
        (["--decision", 1], "--decision needs --seat"),
    ],
)
def test_a_place_that_is_not_in_the_log_is_refused(uno, text, flags, message):
    ran = uno("replay", "log", *flags)
    assert (ran.status, message in ran.err) == (2, True)


def test_the_cache_of_faulty_games_stays_small(folder, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(folder))
    kept = [cache_game(recorded((f"bot{number}", "x"), rounds=1), 0) for number in range(52)]
    assert len(list(kept[0].parent.iterdir())) == 50
    assert kept[-1].exists()


def test_the_games_are_listed_and_a_bots_losses_picked_out(uno, text):
    games = [json.loads(line) for line in text.splitlines()]
    winners = [game["bots"][game["ranks"].index(0)] for game in games]
    listed = uno("replay", "log", "--list").out.splitlines()
    assert [line.split()[:4] for line in listed] == [
        ["Game", f"{number}:", "1.", winner] for number, winner in enumerate(winners, start=1)
    ]
    lost = winners.index("bob") + 1
    assert uno("replay", "log", "--list", "--lost", "ada").out.splitlines() == [listed[lost - 1]]
    shown = uno("replay", "log", "--lost", "ada").out
    assert shown == uno("replay", "log", "--game", lost, "--seat", "ada").out
    assert "Choose from ada, bob" in uno("replay", "log", "--lost", "eve").err


@pytest.mark.parametrize("field", ["bots", "ranks", "scores"])
def test_a_garbled_result_is_named_in_place_of_a_list(uno, text, field):
    Path("log").write_text(json.dumps(json.loads(text.splitlines()[0]) | {field: [None, 1]}))
    ran = uno("replay", "log", "--list")
    assert (ran.status, f'Game 1: the field "{field}" is garbled' in ran.err) == (1, True)


def test_an_interrupted_log_passes_only_with_all_its_games_and_never_for_a_sites(uno, folder):
    whole = recorded(bots=("ada", "bob", "eve"))
    lines = list(log_lines(Record(whole.match, whole.games[::2]), interrupted=True))
    Path("log").write_text("".join(lines))
    assert "match of 3 games was interrupted" in uno("verify", "log").out
    assert uno("verify", "log", "--commitment", commitment(SEED)).status == 1
    for wrong in (lines[:1], lines[::-1], lines[:1] * 2):
        Path("log").write_text("".join(wrong))
        assert uno("verify", "log").status == 1
