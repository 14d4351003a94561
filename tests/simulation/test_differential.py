"""The kernel plays the plain engine's game: given the same cards and choices, all else agrees."""

import random
from collections import Counter

import pytest

from arena.editions.classic import CLASSIC
from arena.engine import game as engine
from arena.engine.choices import MAX_MOVES
from arena.engine.moves import DRAW
from arena.engine.options import OPTIONS, RulesError
from arena.rules import Rules, rulebook_for
from arena.simulation.coverage import PLAYED_OPTIONS, kernel_rules
from arena.simulation.fast import COLOR_NUMBERS, PHASE_NUMBERS, number_cards, number_moves
from arena.simulation.policies import as_policy

CARDS = list(CLASSIC.copies)
ROUND_OVER, WRONG_CALL = 7, 128
WEIGHTS = {"points": 0.125, "wild": -7, "W+4": 1, "R": 2, "held": 0.5, "lacked": 3, "attack": 9}
POLICIES = [as_policy(policy) for policy in ("first", "offensive", WEIGHTS)]

VALUES = {
    "target": [1, 120],
    "rounds": [1, 3],
    "scoring": ["lowest", "rounds"],
    "hand_size": [1, 2, 10, 26, 53],
    "uno_penalty": [0, 20],
    "false_uno_penalty": [0, 20],
    "false_uno_limit": [0, 2, None],
    "turn_limit": [1, 45, None],
    "challenge": [False],
    "opening_wild": ["choose"],
    "stacking": [True],
    "draw_until_playable": [True],
    "force_play": [True],
    "partners": [True],
}


class Twins:
    """One game in both. The kernel moves first, and the engine is given the luck that it had."""

    def __init__(self, kernel, monkeypatch, rules, players, seed):
        self.kernel, self.rng = kernel, random.Random(seed)
        self.fast = kernel.Game(kernel_rules(rules, players), seed)
        self.policies = [(policy, policy.compile(kernel)) for policy in POLICIES]
        self.seen = Counter()
        monkeypatch.setattr(engine, "Chance", lambda seed, place: self)
        monkeypatch.setattr(engine, "cut_for_deal", lambda *_: self.fast.dealer)
        self.plain = engine.Game(rulebook_for(rules, players), "", 0, 0)

    def shuffled(self, purpose, items):
        """Stands in for the engine's `Chance`."""
        self.seen[purpose] += 1
        state = self.state()
        if purpose == "race":
            racers = [state["seat"], *reversed(state["racers"])]
            return racers + [seat for seat in items if seat not in racers]
        if purpose == "deal":
            self.lacks = [()] * len(state["hands"])
            if state["phase"] == ROUND_OVER:
                self.fast.deal_next()
                assert not self.fast.over
        cards = [CARDS[kind] for kind in self.kernel.last_shuffle(self.fast.round)]
        assert sorted(cards) == sorted(items)
        return cards

    def state(self):
        return self.kernel.save_round(self.fast.round)

    def play(self, choose):
        while not self.plain.over:
            round = self.plain.round
            self.compare(round, self.state())
            offer = self.kernel.offers(self.fast.round)
            assert offer == number_moves(round.moves, round.moves)
            for policy, compiled in self.policies:
                chosen = round.moves.index(policy.choose(round, self.lacks, None))
                assert compiled.choose(self.fast.round) == offer[chosen]

            place, wrong_call = choose(round.moves, self.rng)
            self.seen.update([round.phase.name, str(round.moves[place])])
            if round.moves[place] is DRAW:
                self.lacks[round.seat] = (round.color,)
            self.kernel.make_move(self.fast.round, offer[place] + WRONG_CALL * wrong_call)
            state = self.state()
            self.plain.choose(place + MAX_MOVES * wrong_call)
            if round.over:
                self.compare(round, state)
                self.seen["nobody out"] += round.winner is None
                self.seen["idle"] += round.idle_turns == round.players
                self.seen.update(feat.value for _, feat in round.feats)
        self.fast.deal_next()
        assert (self.fast.over, self.fast.rounds) == (True, self.plain.rounds)
        return self.seen

    def compare(self, round, state):
        expected = {
            "hands": [bytes(sorted(number_cards(hand))) for hand in round.hands],
            "pile": number_cards(reversed(round.draw_pile)),
            "discards": number_cards(round.discards),
            "phase": ROUND_OVER if round.over else PHASE_NUMBERS[round.phase.name],
            "winner": -1 if round.winner is None else round.winner,
            "color": COLOR_NUMBERS[round.color],
            "previous_color": COLOR_NUMBERS[round.previous_color],
            "scores": list(round.scores),
        }
        for name in ("seat", "player", "pending", "turns", "idle_turns", "max_turns", "direction"):
            expected[name] = getattr(round, name)
        expected["false_calls"] = round.false_calls
        assert {name: state[name] for name in expected} == expected


def careless(moves, rng):
    """Any move, with missed and false calls, but the first often enough for rounds to end."""
    place = 0 if rng.random() < 0.7 else rng.randrange(len(moves))
    move = moves[place]
    return place, bool(move.card) and rng.random() < (0.5 if move.uno else 0.02)


def never_plays(moves, rng):
    return next((place for place, move in enumerate(moves) if not move.card), 0), False


def rules_with(**options):
    return Rules(**{"rounds": 2 if options.get("scoring") == "rounds" else None} | options)


@pytest.fixture
def play(kernel, monkeypatch):
    def play(rules, players, seed, choose=careless):
        return Twins(kernel, monkeypatch, rules, players, seed).play(choose)

    return play


def test_every_option_that_the_kernel_plays_is_tried_here():
    assert VALUES.keys() == set(PLAYED_OPTIONS)
    assert all(OPTIONS[name].default not in values for name, values in VALUES.items())


@pytest.mark.parametrize("players", range(2, 11))
def test_the_classic_game_at_every_table_size(play, players):
    assert play(Rules(), players, players)["deal"]


@pytest.mark.parametrize(("name", "value"), [(n, v) for n in VALUES for v in VALUES[n]])
def test_each_option_alone(play, name, value):
    rules = rules_with(**{"target": 200} | {name: value})
    assert play(rules, 4 if rules.partners else 2, 1)["deal"]


def test_options_together_and_every_rare_turn_of_events(play):
    rng, seen = random.Random(1), Counter()
    for seed in range(150):
        options = {name: rng.choice(each) for name, each in VALUES.items() if rng.random() < 0.4}
        players = 4 if options.get("partners") else rng.choice([2, 2, 3, 5, 10])
        try:
            rules = rules_with(**{"target": 60, "hand_size": 3} | options)
            rules.check_players(players)
        except RulesError:
            continue
        seen += play(rules, players, seed)
    rare = {"reshuffle", "race", "catch", "uno", "stack", "color", "nobody out"}
    assert rare | {"bluffs_caught", "challenges", "drawn", "pass"} <= seen.keys()


def test_a_round_in_which_nobody_can_draw_and_nobody_plays(play):
    assert play(Rules(rounds=1, hand_size=30), 3, 1, never_plays)["idle"]


def test_a_game_that_nobody_wins_ends_after_the_most_rounds(play):
    rules = Rules(hand_size=53, turn_limit=None)
    assert play(rules, 2, 1, never_plays)["deal"] == 200


def test_the_first_dealer_and_the_deal_favour_nobody(kernel):
    games = [kernel.Game(kernel_rules(Rules(), 3), seed) for seed in range(3000)]
    assert all(900 < count < 1100 for count in Counter(game.dealer for game in games).values())
    for place in (0, 50, 107):
        kinds = Counter(kernel.last_shuffle(game.round)[place] for game in games)
        expected = [3000 * len(CLASSIC.copies[card]) / 108 for card in CARDS]
        chi_square = sum((kinds[kind] - mean) ** 2 / mean for kind, mean in enumerate(expected))
        assert chi_square < 100  # One fair run in ten thousand is above this.
