"""The kernel's reader leaves a table just as the announcements themselves would."""

import random

import pytest

from arena.bot import knowledge
from arena.editions import DISTINCT_PRESETS
from arena.engine.choices import CHOICE_FOR, MAX_MOVES, Mistake
from arena.engine.journal import read_entry, redact
from arena.engine.table import Table
from tests.arena.local import new_match
from tests.simulation.test_differential import careless


def journal_of(match, rng):
    game = match.new_game(0, leg=0)
    game.advance()
    while not game.over:
        place, wrong_call = careless(game.round.moves, rng)
        faults = rng.random() < 0.01
        game.choose(CHOICE_FOR[Mistake.EXCEPTION] if faults else place + MAX_MOVES * wrong_call)
        game.advance()
    return game.journal


def fields(table):
    return {name: getattr(table, name) for name in Table.__slots__}


@pytest.mark.parametrize("preset", DISTINCT_PRESETS)
def test_both_readers_agree_wherever_the_journal_is_cut(kernel, preset):
    match, rng = new_match(3, preset=preset, rounds=2, turn_limit=200), random.Random(preset)
    journal, read = journal_of(match, rng), kernel.Reader(read_entry).read
    for seat in range(match.players):
        fast, plain = (Table(match.players, len(match.rules.deck)) for _ in range(2))
        done = 0
        while done < len(journal):
            start, done = done, done + rng.randrange(9)
            news = redact("".join(journal[start:done]), seat)
            read(fast, news)
            knowledge.read_plainly(plain, news)
            assert fields(fast) == fields(plain)
        assert plain.turns


def test_a_view_takes_the_kernels_reader_only_if_there_is_one(kernel, no_kernel):
    choose = knowledge.fastest_reader.__wrapped__
    assert type(choose().__self__) is kernel.Reader
    no_kernel()
    assert choose() is knowledge.read_plainly
