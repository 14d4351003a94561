from collections import Counter

import pytest

from arena.engine.choices import CHOICE_FOR, Failure
from arena.records.log import game_log, log_lines
from arena.referee.leg import GAMES_AT_ONCE, BotFailed, briefing, play_leg
from tests.arena.local import Factory, LocalBot, first_move, new_match, play, seat_bots, wayward


class Failing(LocalBot):
    """Answers well for a while, and then as `reply` says."""

    def __init__(self, told, good_batches, reply):
        super().__init__(first_move, told)
        self.good_batches, self.reply = good_batches, reply

    def answers(self):
        answers = super().answers()
        self.good_batches -= 1
        return answers if self.good_batches >= 0 else self.reply(answers)


def time_out(answers):
    raise BotFailed(Failure.TIMEOUT)


def leg_with_failure(match, good_batches, reply):
    connections = seat_bots(match, 0, [first_move] * match.players)
    connections[1] = Failing(briefing(match, 0, 1), good_batches, reply)
    return play_leg(match, 0, connections)


def test_every_leg_plays_the_same_boards_with_the_seats_rotated():
    record = play([first_move, wayward, wayward], games=3, rounds=3)
    lines = [game_log(record, index) for index in range(3)]
    assert [line["bots"][0] for line in lines] == ["bot0", "bot2", "bot1"]
    deals = [[(round["dealer"], round["hands"]) for round in line["rounds"]] for line in lines]
    assert deals[0] == deals[1] == deals[2]


def test_the_same_seed_gives_the_same_log_and_another_seed_another():
    def log(seed):
        return list(log_lines(play([wayward] * 2, seed=seed, target=100)))

    assert log("a") == log("a")
    assert [line[line.index('"scores"') :] for line in log("a")] != [
        line[line.index('"scores"') :] for line in log("b")
    ]


def test_a_game_does_not_depend_on_the_others_in_its_leg():
    few, many = (play([wayward] * 2, games=games, rounds=1) for games in (2, 140))
    assert few.games == many.games[:2]


def test_up_to_64_games_are_under_way_and_their_decisions_come_in_batches():
    alive, most = set(), []

    class Bot:
        def __init__(self):
            self.number = object()
            alive.add(self.number)
            most.append(len(alive))

        def __del__(self):
            alive.remove(self.number)

        def play(self, view):
            return view.moves[0]

    match = new_match(2, games=400, rounds=1)
    connections = seat_bots(match, 0, [Factory(lambda: Bot().play), first_move])
    finished = []
    results = play_leg(match, 0, connections, finished.append)
    assert [result.board for result in results] == list(range(200))
    assert Counter(finished) == Counter(results)
    assert (len(most), max(most)) == (200, GAMES_AT_ONCE)
    assert max(batch.count(b"\n") // 3 + 1 for batch in connections[0].batches) > 20


def test_a_failed_bot_forfeits_only_its_unfinished_games():
    results = leg_with_failure(new_match(2, games=40, rounds=1), 40, time_out)
    verdicts = Counter(result.tallies[1].forfeit for result in results)
    assert set(verdicts) == {None, "timeout"}
    assert all(result.ranks == (0, 1) for result in results if result.tallies[1].forfeit)


def test_the_others_play_on_against_a_stand_in():
    for result in leg_with_failure(new_match(3, games=6), 0, time_out):
        assert result.ranks[1] == 2
        assert max(result.scores[0], result.scores[2]) >= 500


@pytest.mark.parametrize(
    "reply",
    [
        lambda answers: b"",
        lambda answers: answers + b"\0",
        lambda answers: bytes([100]) * len(answers),
        lambda answers: bytes([245]) * len(answers),
        lambda answers: bytes([CHOICE_FOR[Failure.TIMEOUT]]) * len(answers),
    ],
)
def test_nonsense_forfeits_for_protocol(reply):
    results = leg_with_failure(new_match(2, games=10), 3, reply)
    assert {result.tallies[1].forfeit for result in results} == {"protocol"}


def test_a_hosts_error_is_not_a_verdict():
    def unplugged(answers):
        raise OSError("the engine went away")

    with pytest.raises(OSError, match="went away"):
        leg_with_failure(new_match(2), 3, unplugged)


def test_totals_agree_with_the_log():
    record = play([wayward] * 3, games=9)
    counted = Counter()
    for index in range(9):
        line = game_log(record, index)
        counted[line["bots"][line["ranks"].index(0)], "wins"] += 1
        for event in (event for round in line["rounds"] for event in round["events"]):
            if event["type"] in ("fault", "forfeit", "challenge"):
                counted[line["bots"][event["seat"]], event["type"] + "s"] += 1
            if event.get("guilty"):
                counted[line["bots"][event["seat"]], "challenges_won"] += 1
                counted[line["bots"][event["target"]], "bluffs_caught"] += 1
    for name, totals in zip(record.match.bots, record.totals(), strict=True):
        assert 0 < totals.bluffs_caught < totals.bluffs
        for feat in ("wins", "faults", "forfeits", "challenges", "challenges_won", "bluffs_caught"):
            assert getattr(totals, feat) == counted[name, feat]
    assert sum(ranks[1] == 0 for ranks in record.ranks()) == counted["bot1", "wins"]
