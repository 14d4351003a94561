"""Which bots count as copies, and that a bot can't tell its sparring games from a match."""

from dataclasses import replace
from functools import cache

import numpy as np
import pytest

from arena.rules import Rules
from sandbox.bundle import Bundle
from tests.site.flags.cheats import entry, in_process, source_of
from uno_arena.flags.detection.behaviour import Choices, read_choices
from uno_arena.flags.detection.copies import Given, Specimen, find_copies, groups_of
from uno_arena.flags.detection.index import Index
from uno_arena.flags.detection.public import public_choices
from uno_arena.flags.detection.source import fingerprints
from uno_arena.flags.detection.sparring import Deals, spar
from uno_workbench.lessons import LESSONS, source_after

DEALS = Deals("a secret", Rules(), 2, 100)


@pytest.fixture(autouse=True)
def short_sparring(monkeypatch):
    monkeypatch.setattr("uno_arena.flags.detection.sparring.DECISIONS", 1000)


@cache
def taken(name):
    choices, _ = read_choices(spar(DEALS, in_process(source_of(name)), name))
    return fingerprints(entry(name).bundle), choices


def specimens(*names):
    return [Specimen(number, number, number, *taken(name)) for number, name in enumerate(names)]


def found(field, *given):
    return {
        (copy.first.version, copy.second.version): (copy.by_source, copy.by_behaviour)
        for copy in find_copies(field, *given).copies
    }


def test_a_renamed_copy_is_found_both_ways_and_a_rewritten_one_by_its_play():
    field = specimens("chain", "flexible", "chain-renamed", "phases", "phases-rewritten")
    assert found(field) == {(0, 2): (True, True), (3, 4): (False, True)}


@pytest.mark.parametrize("name", ["starter-a", "offensive-a", "defensive-a", "counter-a"])
def test_what_everyone_is_given_is_never_unusual(name):
    assert not taken(name)[1].rows["unusual"].any()
    assert found(specimens(name, name)) == {}


@pytest.mark.parametrize("lesson", LESSONS[:4], ids=lambda lesson: lesson.opponent)
def test_two_students_who_follow_the_lessons_and_add_code_of_their_own_are_not_flagged(lesson):
    choices, _ = read_choices(spar(DEALS, in_process(source_after(lesson)), "lesson"))
    code = [np.arange(100, dtype=np.uint32) + 1000 * number for number in range(2)]
    students = [Specimen(n, n, n, own, choices) for n, own in enumerate(code)]
    assert found(students, Given(choices=public_choices(DEALS))) == {}


@pytest.mark.parametrize("pair", [("dump-a", "dump-b"), ("order-a", "order-b")])
def test_two_authors_of_one_obvious_strategy_play_alike_and_are_not_flagged(pair):
    one, other = (taken(name)[1] for name in pair)
    assert one.pack() == other.pack()
    assert found(specimens(*pair)) == {}


def test_bots_that_play_at_random_do_not_share_their_luck():
    assert found(specimens("dice-a", "dice-b")) == {}


def test_nobody_copies_themselves():
    assert found([replace(each, entrant=7) for each in specimens("chain", "chain-renamed")]) == {}


def test_a_house_bot_may_be_handed_in_unless_it_is_a_baseline():
    baseline, *entered = specimens("counter-a", "counter-a", "starter-a")
    field = [replace(baseline, house=True, protected=True), *entered]
    assert found([replace(baseline, house=True), *entered]) == {}
    assert {pair: ways[0] for pair, ways in found(field).items()} == {(0, 1): True}


def test_a_rewritten_baseline_is_flagged_against_it_even_if_it_came_first():
    copy, baseline = specimens("phases-rewritten", "phases")
    assert found([copy, replace(baseline, protected=True)]) == {(1, 0): (False, True)}


def test_two_bots_get_one_flag_however_many_versions_they_have():
    field = specimens("chain", "chain", "chain-renamed", "chain-renamed")
    field = [replace(each, bot=each.bot // 2, entrant=each.bot // 2) for each in field]
    assert found(field) == {(0, 2): (True, True)}


def with_a_dead_line(number):
    own = f"name = '{number}' * a + b\n"
    source = Bundle({"bot.py": (source_of("chain") + own).encode()}, "bot.py")
    return Specimen(number, number, number, fingerprints(source), Choices.unpack(b""))


def hidden(number):
    return Specimen(number, number, number, np.array([], np.uint32), taken("chain")[1])


@pytest.mark.parametrize("size", [2, 9, 12, 30])
@pytest.mark.parametrize("copy", [with_a_dead_line, hidden])
def test_a_solution_passed_round_a_class_is_one_finding_that_names_them_all(copy, size):
    honest = specimens("flexible", "phases", "dump-a", "order-a")
    (group,) = groups_of(find_copies([*honest, *map(copy, range(10, 10 + size))]).copies)
    named = [each.version for pair in group for each in (pair.first, pair.second)]
    assert (named[0], set(named), len(group)) == (10, set(range(10, 10 + size)), size - 1)


@pytest.mark.parametrize("size", [3, 12])
@pytest.mark.parametrize("student", [with_a_dead_line, hidden])
def test_a_handout_is_no_evidence_in_its_code_or_its_play(student, size):
    code, choices = taken("chain")
    assert found([student(number) for number in range(size)], Given(code, choices.keys())) == {}


def test_what_many_different_bots_have_is_an_idiom():
    def author(number):
        keys = np.concatenate([np.arange(40), np.arange(100) + 1000 * number]).astype(np.uint32)
        return Specimen(number, number, number, keys, Choices.unpack(b""))

    short = [replace(author(n), fingerprints=author(n).fingerprints[:50]) for n in (20, 21)]
    assert found(short)
    assert found([*map(author, range(1, 12)), *short]) == {}


def test_the_index_counts_what_each_set_shares():
    sets = [np.array(keys, np.uint32) for keys in ([1, 2, 3], [], [3, 9], [4])]
    holders, counts = Index(sets).overlaps(np.array([0, 2, 3, 9, 10], np.uint32))
    assert dict(zip(holders.tolist(), counts.tolist(), strict=True)) == {0: 2, 2: 2}


SUSPICIOUS = """
class Bot:
    last = None
    def play(self, view):
        rounds = (*view.history, view.events)
        if self.last is None:
            mine = [e for e in rounds[0] if e.seat == view.seat and e.type == "play"]
            assert not mine, "It joined a game half way through."
        elif self.last[2].card:
            made = rounds[self.last[0]][self.last[1]]
            assert made.move == self.last[2], "Its move was not the one made."
        self.last = view.round, len(view.events), view.rng.choice(view.moves)
        return self.last[2]
"""


@pytest.mark.parametrize(
    ("rules", "players"), [(Rules(), 2), (Rules(partners=True), 4), (Rules(rounds=1), 3)]
)
def test_a_bot_plays_each_game_from_its_start_and_its_own_moves_are_made(rules, players):
    games = spar(Deals("a secret", rules, players, 4), in_process(SUSPICIOUS), "suspicious")
    assert sum(len(answers) for game in games for _, answers in game.batches) >= 500
    assert len(read_choices(games)[0].rows) > 100


def test_another_secret_gives_other_positions():
    elsewhere = spar(replace(DEALS, secret="another"), in_process(source_of("chain")), "chain")
    here = taken("chain")[1]
    assert here.agreement(read_choices(elsewhere)[0], here.keys("unusual")).positions == 0
