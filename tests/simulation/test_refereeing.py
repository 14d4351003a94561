"""A match is the same, byte for byte, whether the kernel referees it or the plain engine does."""

import random
from dataclasses import replace

import pytest

from arena.engine.choices import CHOICE_FOR, MAX_MOVES, Failure, Mistake
from arena.referee import leg, running
from arena.referee.leg import BotFailed, play_leg
from arena.referee.match import Match
from arena.referee.protocol import read_offer
from arena.referee.running import KernelError, PlainGame, Running
from arena.rules import Rules
from arena.simulation.coverage import kernel_rules
from tests.simulation.test_differential import (
    PRESETS,
    careless,
    mixed_tables,
    table_with,
    tables_with_one_option,
)


class Erratic:
    """Chooses carelessly, with faults at one rate and a failure of any kind at another."""

    def __init__(self, seed, faults=0, failures=0):
        self.rng, self.faults, self.failures = random.Random(seed), faults, failures
        self.batches, self.answered = [], 0

    def ask(self, batch, decisions):
        self.batches.append(batch)

    def answers(self):
        self.answered += 1
        return bytes(map(self.choose, self.batches[self.answered - 1].decode().split("\n")[2::3]))

    def choose(self, offer):
        if self.rng.random() < self.faults:
            return CHOICE_FOR[self.rng.choice(list(Mistake))]
        if self.rng.random() < self.failures:
            if self.rng.random() < 0.5:
                raise BotFailed(Failure.TIMEOUT)
            return self.rng.choice([119, 239, 245])
        place, wrong_call = careless(read_offer(offer)[1], self.rng)
        return place + MAX_MOVES * wrong_call


def match_at(rules, players, seed, boards):
    return Match(str(seed), rules, ("",) * players, boards * players)


def played(match, **troubles):
    """The first leg's results, and every batch that each seat was sent."""
    seats = [Erratic(f"{match.seed!a}/{seat}", **troubles) for seat in range(match.players)]
    return play_leg(match, 0, seats), [seat.batches for seat in seats]


@pytest.fixture
def compare(kernel, monkeypatch):
    """Plays a leg with each referee. Every game of the kernel's also has its journal checked."""
    monkeypatch.setattr(running, "CHECK_ONE_IN", 1)
    monkeypatch.setattr(leg, "_SLOTS_BETWEEN_TRIMS", 7)

    def compare(match, **troubles):
        assert not isinstance(Running(match, 0, 0, 0).game, PlainGame)
        fast = played(match, **troubles)
        with monkeypatch.context() as patch:
            patch.setattr(running, "load_kernel", lambda: None)
            assert isinstance(Running(match, 0, 0, 0).game, PlainGame)
            assert played(match, **troubles) == fast
        return [tally for result in fast[0] for tally in result.tallies]

    return compare


@pytest.mark.parametrize("preset", PRESETS)
def test_each_preset_is_refereed_alike(compare, preset):
    match = match_at(*table_with(3, preset=preset, rounds=2), "\ud800 é", boards=3)
    assert any(tally.points_left for tally in compare(match))


@pytest.mark.parametrize("preset", PRESETS)
def test_every_option_is_refereed_alike_with_faults_and_failures(compare, preset):
    tallies = []
    for seed, table in enumerate(tables_with_one_option(preset) + mixed_tables(preset, 30)):
        troubles = [{}, {"faults": 0.04}, {}, {"faults": 0.005, "failures": 0.015}][seed % 4]
        tallies += compare(match_at(*table, seed, boards=2), **troubles)
    assert {"faults", "timeout", "protocol", None} == {tally.forfeit for tally in tallies}


def test_a_leg_of_more_games_than_are_played_at_once_is_refereed_alike(compare):
    tallies = compare(match_at(Rules(rounds=1, hand_size=3), 2, 1, boards=70), faults=0.02)
    assert {0, 1} <= {tally.faults for tally in tallies}


@pytest.fixture
def misled(kernel, monkeypatch):
    """A function that has the kernel play other rules than the match's."""

    def mislead(**options):
        wrong = kernel_rules(Rules(**options), 2)
        monkeypatch.setattr(running, "kernel_rules", lambda rules, players: wrong)

    return mislead


@pytest.mark.parametrize(
    "wrong",
    [{"hand_size": 6}, {"scoring": "lowest"}, {"turn_limit": 999}, {"rounds": 1}, {"rounds": 3}],
    ids=str,
)
def test_a_game_that_the_kernel_plays_differently_is_an_error(misled, monkeypatch, wrong):
    monkeypatch.setattr(running, "CHECK_ONE_IN", 1)
    misled(**{"rounds": 2} | wrong)
    with pytest.raises(KernelError, match="board 0 of leg 0 differently"):
        played(match_at(Rules(rounds=2), 2, 1, boards=1))


def test_a_difference_is_also_found_when_the_plain_engine_takes_over(misled):
    misled(turn_limit=999)
    with pytest.raises(KernelError):
        played(match_at(Rules(), 2, 1, boards=1), faults=1)


@pytest.mark.parametrize("repeats_deals", [True, False])
@pytest.mark.parametrize(("players", "boards", "checked"), [(2, 1, 1), (10, 1, 1), (2, 48, 3)])
def test_a_sample_of_every_match_is_replayed(
    kernel, monkeypatch, players, boards, checked, repeats_deals
):
    replayed, new_game = [], Match.new_game
    monkeypatch.setattr(Match, "new_game", lambda *game: replayed.append(game) or new_game(*game))
    for seed in range(4):
        match = match_at(Rules(rounds=1, hand_size=1), players, seed, boards)
        match = replace(match, repeats_deals=repeats_deals)
        for number in range(match.legs):
            play_leg(match, number, [Erratic(seat) for seat in range(players)])
        assert sum(game[0] is match for game in replayed) == checked
    assert len({game[1:] for game in replayed}) > checked
