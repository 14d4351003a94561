"""The kernel plays the plain engine's game: given the same seed and choices, all else agrees."""

import random
import re
from collections import Counter

import pytest

from arena.engine.choices import MAX_MOVES
from arena.engine.game import Game
from arena.engine.moves import DRAW
from arena.engine.options import OPTIONS, RulesError
from arena.engine.play.two_sided import back_of
from arena.referee.protocol import write_offer
from arena.rules import Rules, rulebook_for
from arena.rules.reading import make_rules
from arena.simulation.coverage import DECKS, PLAYED_OPTIONS, kernel_rules
from arena.simulation.kinds import number_cards
from arena.simulation.policies import as_policy

WEIGHTS = {"points": 0.125, "wild": -7, "W+4": 1, "R": 2, "held": 0.5, "lacked": 3, "attack": 9}
POLICIES = [as_policy(policy) for policy in ("first", "offensive", WEIGHTS, {"swap": -1, "WRO": 1})]
PRESETS = (*DECKS, "house")

VALUES = {
    "target": [1, 120],
    "rounds": [1, 3],
    "scoring": ["lowest", "rounds"],
    "hand_size": [1, 2, 10, 24, 26, 53],
    "uno_penalty": [0, 20],
    "false_uno_penalty": [0, 20],
    "false_uno_limit": [0, 2, None],
    "turn_limit": [1, 45, None],
    "challenge": [False],
    "opening_wild": ["choose"],
    "stacking": [True],
    "seven_zero": [True],
    "jump_in": [True],
    "draw_until_playable": [True],
    "force_play": [True],
    "partners": [True],
    "launcher_miss": [0, 95],
    "launcher_max": [1, 20],
    "keep_penalties": [False],
}


class Twins:
    """One game in both. The kernel's keeps no journal, as in a simulation."""

    def __init__(self, kernel, rules, players, seed):
        self.kernel, self.rng, self.rules = kernel, random.Random(seed), rules
        self.fast_rules = kernel_rules(rules, players)
        self.fast = kernel.Game(self.fast_rules, str(seed).encode())
        self.fast.start()
        self.plain = Game(rulebook_for(rules, players), str(seed), 0, 0)
        self.policies = [(policy, policy.compile(kernel, rules, players)) for policy in POLICIES]
        self.seen = Counter()

    def play(self, choose):
        while not self.plain.over:
            self.play_round(self.plain.round, choose)
            self.fast.deal_next()
        assert (self.fast.over, self.fast.rounds) == (True, self.plain.rounds)
        return self.seen + Counter(re.findall(r"(?:^|;)([a-z-]+)", "".join(self.plain.journal)))

    def play_round(self, round, choose):
        lacks = [()] * round.players
        while not round.over:
            self.compare(round)
            assert self.kernel.offers(self.fast.round) == write_offer(round.phase.name, round.moves)
            for policy, compiled in self.policies:
                chosen = policy.choose(round, lacks, None)
                assert round.moves[compiled.choose(self.fast.round)] == chosen

            place, wrong_call = choose(round.moves, self.rng)
            self.seen[f"asked {round.phase.name}"] += 1
            if round.moves[place] is DRAW:
                lacks[round.seat] = (round.color,)
            self.kernel.make_choice(self.fast.round, place + MAX_MOVES * wrong_call)
            self.plain.choose(place + MAX_MOVES * wrong_call)
        self.compare(round)
        self.seen["nobody out"] += round.winner is None
        self.seen["last one left"] += round.players_left == 1
        self.seen["idle"] += round.idle_turns == round.players
        self.seen.update(feat.value for _, feat in round.feats)

    def compare(self, round):
        def number(cards):
            return number_cards(self.fast_rules, cards)

        def color_number(color):
            return self.rules.colors.index(color) % 4 if color else 4

        state = self.kernel.save_round(self.fast.round)
        state["hands"] = list(map(sorted, state["hands"]))
        expected = {
            "hands": [sorted(number(hand)) for hand in round.hands],
            "pile": number(reversed(round.draw_pile)),
            "discards": number(round.discards),
            "aside": number(round.cards_aside),
            "phase": "over" if round.over else round.phase.name,
            "winner": -1 if round.winner is None else round.winner,
            "color": color_number(round.color),
            "previous_color": color_number(round.previous_color),
            "out": [seat in round.out for seat in range(round.players)],
            "scores": list(round.scores),
        }
        # The engine sorts the hands at the end of a round.
        if len(round.rulebook.sides) == 2 and not round.over:
            places = (*round.hands, round.discards, round.draw_pile)
            expected["backs"] = number(back_of(card) for cards in places for card in cards)
        for name in ("seat", "player", "pending", "turns", "idle_turns", "max_turns", "direction"):
            expected[name] = getattr(round, name)
        for name in ("side", "false_calls", "penalty_cards"):
            expected[name] = getattr(round, name)
        assert {name: state[name] for name in expected} == expected


def careless(moves, rng):
    """Any move, with missed and false calls, but the first often enough for rounds to end."""
    place = 0 if rng.random() < 0.7 else rng.randrange(len(moves))
    move = moves[place]
    return place, bool(move.card) and rng.random() < (0.5 if move.uno else 0.02)


def never_plays(moves, rng):
    return next((place for place, move in enumerate(moves) if not move.card), 0), False


def table_with(players, **options):
    """The rules and the players, or None if the edition refuses them."""
    players = 4 if options.get("partners") else players
    try:
        rules = make_rules({"rounds": 2 if options.get("scoring") == "rounds" else None} | options)
        rules.check_players(players)
    except RulesError:
        return None
    return rules, players


def tables_with_one_option(preset):
    changes = [{name: value} for name in VALUES for value in VALUES[name]]
    tables = (table_with(2, **{"preset": preset, "target": 100} | each) for each in changes)
    return list(filter(None, tables))


def mixed_tables(preset, count):
    rng, tables = random.Random(preset), []
    while len(tables) < count:
        options = {name: rng.choice(each) for name, each in VALUES.items() if rng.random() < 0.3}
        options = {"preset": preset, "target": 60, "hand_size": 3} | options
        if table := table_with(rng.choice([2, 2, 3, 4, 6, 10]), **options):
            tables.append(table)
    return tables


@pytest.fixture
def play(kernel):
    def play(rules, players, seed, choose=careless):
        return Twins(kernel, rules, players, seed).play(choose)

    return play


def test_every_option_that_the_kernel_plays_is_tried_here():
    assert VALUES.keys() == set(PLAYED_OPTIONS)
    assert all(OPTIONS[name].default not in values for name, values in VALUES.items())
    tried = [rules for preset in PRESETS for rules, _ in tables_with_one_option(preset)]
    assert all(set(VALUES[name]) <= {getattr(rules, name) for rules in tried} for name in VALUES)


@pytest.mark.parametrize("players", range(2, 11))
def test_the_classic_game_at_every_table_size(play, players):
    assert play(Rules(), players, players)["deal"]


@pytest.mark.parametrize("preset", PRESETS[1:])
def test_a_round_of_each_other_preset(play, preset):
    assert play(*table_with(4, preset=preset, rounds=1), 1)["deal"]


@pytest.mark.parametrize("preset", PRESETS)
def test_each_option_alone(play, preset):
    for seed, table in enumerate(tables_with_one_option(preset)):
        assert play(*table, seed)["deal"]


RARE = {
    "classic": {"asked stack", "asked color", "nobody out", "bluffs_caught", "challenges", "pass"},
    "house": {"jump", "swap", "rotate", "take-back", "asked stack", "bluffs_caught"},
    "attack": {"discard", "swap", "take-back", "jump", "asked color"},
    "flip": {"turn-over", "asked color", "asked stack", "bluffs_caught", "jump"},
    "no-mercy": {"knockout", "rejoin", "reveal", "last one left", "take-back", "discard", "jump"},
}


@pytest.mark.parametrize("preset", PRESETS)
def test_options_together_and_every_rare_turn_of_events(play, preset):
    tables = enumerate(mixed_tables(preset, 120 if preset == "classic" else 40))
    seen = sum((play(*table, seed) for seed, table in tables), Counter())
    assert RARE[preset] | {"reshuffle", "catch", "uno", "foul"} <= seen.keys()


def test_a_wild_roulette_whose_player_is_knocked_out_only_sets_the_colour(play):
    def calls_falsely(moves, rng):
        roulette = moves.index("WRO") if "WRO" in moves else None
        return (0, False) if roulette is None else (roulette, True)

    rules = Rules("no-mercy", rounds=2, false_uno_penalty=20)
    assert play(rules, 4, 1, calls_falsely)["asked color"]


def test_a_round_in_which_nobody_can_draw_and_nobody_plays(play):
    assert play(Rules(rounds=1, hand_size=30), 3, 1, never_plays)["idle"]


def test_a_game_that_nobody_wins_ends_after_the_most_rounds(play):
    rules = Rules(hand_size=53, turn_limit=None)
    assert play(rules, 2, 1, never_plays)["round"] == 200


def test_the_quick_generator_favours_no_dealer_and_no_card(kernel):
    rules = Rules(opening_wild="choose")
    fast_rules = kernel_rules(rules, 3)
    games = [kernel.Game(fast_rules, seed) for seed in range(3000)]
    for game in games:
        game.start()
    assert all(900 < count < 1100 for count in Counter(game.dealer for game in games).values())
    states = [kernel.save_round(game.round) for game in games]
    copies = Counter(number_cards(fast_rules, rules.deck))
    for place in (0, 30, 75):
        kinds = Counter(state["pile"][place] for state in states)
        expected = {kind: 3000 * count / 108 for kind, count in copies.items()}
        chi_square = sum((kinds[kind] - mean) ** 2 / mean for kind, mean in expected.items())
        assert chi_square < 100  # One fair run in ten thousand is above this.
