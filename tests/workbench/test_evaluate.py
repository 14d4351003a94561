"""`arena.evaluate` and `arena.decisions`, beside the command that they mirror."""

import gzip
import json
import subprocess
import sys
from pathlib import Path

import pytest

import arena
from arena.house import HOUSE_BOTS, counter, offensive

SHORT = {"rounds": 2}


def first(view):
    return view.moves[0]


@pytest.mark.parametrize(
    ("bots", "option"),
    [
        (["house:random", str(HOUSE_BOTS["counter"]), "house:offensive"], "jump_in"),
        (["house:random", "house:counter"], "partners"),
    ],
)
def test_it_plays_the_games_that_the_command_does(uno, bots, option):
    words = "--games", 5, "--seed", "s", "--set", "rounds=2", "--set", f"{option}=true"
    played = uno("play", *bots, *words, "--log", "theirs.jsonl", "--json").json
    result = arena.evaluate(bots, games=5, seed="s", rules=SHORT | {option: True})
    result.write_log("ours.jsonl")
    assert Path("ours.jsonl").read_bytes() == Path("theirs.jsonl").read_bytes()
    assert (result.games, result.rounds) == (played["games"], played["rounds"])
    assert list(zip(result.wins, result.win_rates, result.intervals, strict=True)) == [
        (bot["wins"], bot["win_rate"], tuple(bot["interval"])) for bot in played["bots"]
    ]


def test_a_bot_is_a_function_a_class_a_module_a_file_or_a_house_bots_name():
    def points(bot, rival):
        return arena.evaluate([bot, rival], games=2, seed=1, rules=SHORT).points

    assert (
        points(counter.Bot, offensive.play)
        == points(counter, HOUSE_BOTS["offensive"])
        == points(str(HOUSE_BOTS["counter"]), "HOUSE:Offensive")
    )


def test_an_edited_file_is_read_again_and_a_fault_is_reported_with_its_traceback(folder):
    Path("mine.py").write_text("def play(view): return view.moves[0]")
    assert arena.evaluate(["mine.py", first], games=2, rules=SHORT).faults == (0, 0)
    Path("mine.py").write_text("def play(view): return view.moves[0] / 0")
    with pytest.warns(RuntimeWarning, match=r"(?s)mine made a fault.*mine\.py.*TypeError"):
        result = arena.evaluate(["mine.py", first], games=2, seed=1)
    assert (result.faults, result.wins) == ((6, 0), (0, 2))


def test_an_interrupt_stops_the_match():
    def interrupted(view):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        arena.evaluate([interrupted, first])


@pytest.mark.parametrize(
    ("bots", "error", "words"),
    [
        ([first], ValueError, "2 to 10 players"),
        ("house:random", TypeError, "a list of bots"),
        ([first, "house:nobody"], ValueError, "Choose from counter, defensive"),
        ([first, "counter"], ValueError, "house:NAME"),
        ([first, "missing.py"], FileNotFoundError, "missing.py"),
        ([first, dict], ValueError, 'no "play" method'),
        ([first, 7], TypeError, "not a value of type int"),
    ],
)
def test_what_is_no_bot_is_refused(bots, error, words):
    with pytest.raises(error, match=words):
        arena.evaluate(bots)


def test_it_loads_only_on_demand_and_needs_nothing_that_only_unix_has():
    code = """
import sys
sys.modules.update(dict.fromkeys("fcntl resource pwd grp termios numpy sandbox".split()))
import arena
assert not [name for name in sys.modules if name.startswith(("arena.eval", "arena.records"))]
print(arena.evaluate(["house:random", "house:counter"], 2, rules={"rounds": 1}).games)
"""
    assert subprocess.check_output([sys.executable, "-c", code]).strip() == b"2"


def test_decisions_gives_each_choice_with_the_view_that_its_bot_had(folder):
    def facts(view):
        return view.game, view.seat, view.round, view.events, view.hand, view.phase, view.moves

    seen = []

    def watched(view):
        move = view.moves[0].removesuffix("!")
        seen.append((facts(view), move))
        return move

    result = arena.evaluate([watched, "house:counter"], games=4, seed="s", rules=SHORT)
    result.write_log("match.jsonl")
    ours = [each for each in arena.decisions("match.jsonl") if each.bot == "watched"]
    seen.sort(key=lambda each: each[0][:2])
    assert [(facts(each.view), each.move) for each in ours] == seen
    assert len({each.game for each in ours if each.won}) == result.wins[0]
    assert {each.game for each in ours} == {1, 2, 3, 4}
    assert ours[0].view.sample().moves == ours[0].view.moves


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32"])
@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_decisions_reads_joined_logs_however_they_were_saved(folder, encoding, pack):
    lines = []
    for preset in ("classic", "house"):
        rules = {"preset": preset, "rounds": 1, "hand_size": 2}
        arena.evaluate([first, first], games=2, seed=1, rules=rules).write_log("one.jsonl")
        lines += Path("one.jsonl").read_text().splitlines()
    Path("all").write_bytes(pack(b"".join(f"{line}\r\n\r\n".encode(encoding) for line in lines)))
    moves = [(each.game, each.move) for each in arena.decisions("all")]
    assert moves == [(each.game, each.move) for each in arena.decisions(lines)]
    assert moves[-1][0] == 4


def test_decisions_refuses_a_log_that_is_empty_cut_or_altered(folder):
    arena.evaluate([first, first], games=2, seed=1, rules=SHORT).write_log("match.jsonl")
    good, other = Path("match.jsonl").read_text().splitlines()
    altered = json.dumps(json.loads(other) | {"scores": [1, 2]})
    for content, words in (
        (b"\n", "empty"),
        (gzip.compress(good.encode())[:-20], "cut or garbled"),
        (f"{good}\n{altered}".encode(), 'Game 2: .*"scores" should be'),
    ):
        Path("bad").write_bytes(content)
        with pytest.raises(ValueError, match=words):
            list(arena.decisions("bad"))
