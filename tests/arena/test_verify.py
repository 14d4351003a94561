import json
import random

import pytest

from arena.records.log import log_lines
from arena.records.verify import LogError, read_game, read_log
from tests.arena.local import first_move, play, wayward

LINES = list(log_lines(play([wayward, first_move], games=4, target=150)))


def altered(change, line=0):
    games = [json.loads(text) for text in LINES]
    change(games[line])
    return map(json.dumps, games)


def first(game, kind):
    return next(event for event in game["rounds"][0]["events"] if event["type"] == kind)


def test_a_true_log_gives_back_its_match():
    assert list(log_lines(read_log(["\n", *LINES, "\n"]))) == LINES


def test_one_line_gives_back_its_game():
    record = play([wayward] * 3, target=100)
    alone = read_game(list(log_lines(record))[1])
    assert (alone.match, alone.games) == (record.match, record.games[1:2])


def test_a_line_has_the_documented_fields():
    line = json.loads(LINES[1])
    assert list(line) == [
        *("format", "revision", "seed", "games", "board", "leg", "rules"),
        *("bots", "scores", "ranks", "rounds"),
    ]
    assert (line["format"], line["games"], line["board"], line["leg"]) == (1, 4, 0, 1)
    assert list(line["rounds"][0]) == ["dealer", "hands", "events"]


def test_the_first_wrong_event_is_named():
    events = json.loads(LINES[2])["rounds"][0]["events"]
    at = next(at for at, event in enumerate(events) if event["type"] == "draw")
    with pytest.raises(LogError, match=f"Line 3: board 1, leg 0, round 0, event {at}: the log has"):
        read_log(altered(lambda game: first(game, "draw").update(cards=["R0"] * 9), line=2))


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (lambda game: first(game, "play").update(move="WS:G"), "was to choose from"),
        (lambda game: first(game, "play").update(seat=True), "the log has"),
        (lambda game: game.update(seed="other"), "the dealer was|the seed deals"),
        (lambda game: game["rounds"][0]["hands"][0].pop(), "the seed deals seat 0"),
        (lambda game: game["rounds"][0]["hands"].append([]), "hands for 3 seats"),
        (lambda game: game["rounds"][0]["events"].pop(), "stops before its end"),
        (lambda game: game["rounds"][0]["events"].append({}), "already over"),
        (lambda game: game["rounds"][0]["events"].insert(1, 7), "7 is not an event"),
        (lambda game: game["rounds"].pop(), "is missing or garbled"),
        (lambda game: game["rounds"].append({}), "the game was over"),
        (lambda game: game["ranks"].reverse(), '"ranks" should be'),
        (lambda game: game.update(scores=[1, 2]), '"scores" should be'),
        (lambda game: game.update(revision=99), "revision is 99"),
        (lambda game: game.update(revision=1), '"revision" should be'),
        (lambda game: game.update(revision=[]), "revision is"),
        (lambda game: game.update(format=9), "format is 9"),
        (lambda game: game.update(games=10**9), "1 to 1,000,000 games"),
        (lambda game: game.update(bots=[1, 2]), "should list names"),
        (lambda game: game.pop("rules"), '"rules" is missing'),
        (lambda game: game["rules"].update(stackng=True), "Did you mean"),
    ],
)
def test_an_altered_log_is_refused(change, words):
    with pytest.raises(LogError, match=words):
        read_log(altered(change))


@pytest.mark.parametrize(
    ("lines", "words"),
    [
        ([], "empty"),
        (LINES[:3], "cut short: it has 3 of 4 games"),
        ([*LINES[:3], LINES[3][:500]], "Line 4: .*cut or garbled"),
        (LINES[1:], "missing or out of order"),
        (LINES + LINES, "only 4 games"),
        (["[1]"], "not a game"),
        (["[" * 100_000], "cut or garbled"),
    ],
)
def test_a_log_that_is_not_whole_is_refused(lines, words):
    with pytest.raises(LogError, match=words):
        read_log(lines)


def test_any_value_put_anywhere_in_a_round_is_caught_with_a_message():
    rng = random.Random(0)
    junk = [None, True, -1, 1.5, "x", "pass", [], [[]], {}, {"type": []}, 10**30]

    def garble(game):
        holder, key = game, "rounds"
        while isinstance(holder[key], dict | list) and holder[key] and rng.random() < 0.9:
            holder = holder[key]
            key = rng.choice(list(holder) if isinstance(holder, dict) else range(len(holder)))
        holder[key] = rng.choice([value for value in junk if value != holder[key]])

    for _ in range(150):
        with pytest.raises(LogError):
            read_log(altered(garble))
