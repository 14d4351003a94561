"""What holds in every game, under any rules and at any table."""

import random
from collections import Counter
from itertools import islice

import pytest

from arena.bot.view import GameViews
from arena.engine.choices import OTHER_CALL
from arena.house import HOUSE_BOTS
from arena.records.log import decisions, log_lines
from arena.records.record import Record
from arena.records.verify import read_log
from arena.referee.leg import play_leg
from arena.referee.match import Match
from arena.rules import RulesError
from arena.rules.reading import PRESETS, make_rules
from tests.arena.local import first_move, house, play, seat_bots, wayward

SWITCHES = ("stacking", "seven_zero", "jump_in", "draw_until_playable", "force_play", "partners")


def random_table(seed):
    """Classic for the first nine seeds, one for each table size; then anything that plays."""
    if seed < 9:
        return seed + 2, {"target": 150}
    rng = random.Random(seed)
    while True:
        options = {name: True for name in SWITCHES if rng.random() < 0.3} | {
            "preset": list(PRESETS)[seed % len(PRESETS)],
            "challenge": rng.random() < 0.7,
            "opening_wild": rng.choice(["return", "choose"]),
            "scoring": rng.choice(["winner", "lowest", "rounds"]),
            "rounds": rng.choice([None, 2]),
            "target": 100,
            "hand_size": rng.choice([1, 2, 7, 7, 10, 25]),
            "uno_penalty": rng.choice([0, 2, 4]),
            "fault_penalty": rng.choice([0, 2, 20]),
        }
        players = 4 if options.get("partners") else rng.randint(2, 10)
        try:
            make_rules(options).check_players(players)
        except RulesError:
            continue
        return players, options


@pytest.fixture(scope="module", params=range(50))
def record(request):
    players, options = random_table(request.param)
    return play([wayward] * players, seed=str(request.param), **options)


def cards_in(round):
    return Counter(round.draw_pile + round.discards + [c for hand in round.hands for c in hand])


def test_every_card_always_exists_exactly_once_and_the_game_ends(record):
    deck = Counter(record.match.rules.deck)
    for game in decisions(record, 0):
        assert cards_in(game.round) == deck
    assert game.over
    assert game.result() == record.games[0]


def test_every_move_on_offer_is_listed_once_and_accepted(record):
    deck = Counter(record.match.rules.deck)
    for number, game in enumerate(decisions(record, 0)):
        moves = game.round.moves
        assert len(set(moves)) == len(moves) < OTHER_CALL
        assert [move.bluff for move in moves] == sorted(move.bluff for move in moves)
        for move in moves if number < 150 else ():
            after = game.round.copy()
            after.apply(move)
            assert cards_in(after) == deck
            assert after.over or after.moves


def test_a_copy_of_a_round_has_all_its_state_and_shares_no_list(record):
    for game in islice(decisions(record, 0), 150):
        round, twin = game.round, game.round.copy()
        for name in dir(round):
            value = getattr(round, name)
            if not (name.startswith("_") or callable(value) or name == "chance"):
                assert getattr(twin, name) == value, name
                assert not (isinstance(value, list) and getattr(twin, name) is value), name


def test_a_view_built_from_events_agrees_with_the_engine(record):
    views = None
    for game in decisions(record, 0):
        if game.over:
            break
        views = views or GameViews(game, record.match)
        round, view = game.round, views.view(game.round.seat)
        assert view.hand == tuple(sorted(round.hands[round.seat]))
        assert view.counts == tuple(map(len, round.hands))
        assert (view.discards, view.draw_pile) == (tuple(round.discards), len(round.draw_pile))
        for name in ("color", "previous_color", "direction", "pending", "scores"):
            assert getattr(view, name) == getattr(round, name), name
        for known, hand in zip(view._table.known, round.hands, strict=True):
            assert not Counter(known) - Counter(hand)


def test_a_sample_is_true_to_the_view_and_plays_to_an_end(record):
    deck = Counter(record.match.rules.deck)
    views = None
    for number, game in enumerate(decisions(record, 0)):
        if game.over or number > 300:
            break
        views = views or GameViews(game, record.match)
        if game.round.phase.name == "turn" and number % 10:
            continue
        view = views.view(game.round.seat)
        sample = view.sample()
        assert (sample.seat, sample.moves) == (view.seat, view.moves)
        assert (sample.hands[view.seat], tuple(map(len, sample.hands))) == (view.hand, view.counts)
        assert cards_in(sample._round) == deck
        while not sample.over:
            sample.apply(sample.moves[0])
        assert sample.view(0).counts == tuple(map(len, sample.hands))


def test_the_log_verifies_and_the_record_survives_storage(record):
    assert read_log(log_lines(record)).games[0].scores == record.games[0].scores
    assert Record.unpack(record.pack()) == record


@pytest.mark.parametrize("seed", range(9, 39))
def test_the_first_move_and_every_house_bot_play_any_rules_without_trouble(seed):
    players, options = random_table(seed)
    field = [first_move, *map(house, HOUSE_BOTS)]
    bots = [field[(seed + seat) % len(field)] for seat in range(players)]
    match = Match(str(seed), make_rules(options), ("bot",) * players, players)
    connections = seat_bots(match, 0, bots)
    play_leg(match, 0, connections)
    assert [connection.troubles for connection in connections] == [[]] * players
