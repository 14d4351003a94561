"""What holds in every game, under any rules and at any table."""

from collections import Counter
from itertools import islice

import pytest

from arena.bot.local import GameViews
from arena.engine.choices import MAX_MOVES
from arena.house import HOUSE_BOTS
from arena.records.log import decisions, log_lines
from arena.records.record import Record
from arena.records.verify import read_log
from arena.referee.leg import play_leg
from arena.referee.match import Match
from arena.rules.reading import make_rules
from tests.arena.local import first_move, house, play, random_table, seat_bots, wayward


@pytest.fixture(scope="module", params=range(50))
def record(request):
    players, options = random_table(request.param)
    return play([wayward] * players, seed=str(request.param), **options)


def cards_in(round):
    return Counter(round.draw_pile + round.discards + [c for hand in round.hands for c in hand])


def state_of(table):
    values = {name: getattr(table, name) for name in dir(table) if not name.startswith("_")}
    return {name: value for name, value in values.items() if not callable(value)}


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
        assert len(set(moves)) == len(moves) < MAX_MOVES
        assert [move.bluff for move in moves] == sorted(move.bluff for move in moves)
        for move in moves if number < 150 else ():
            after = game.round.copy()
            after.phase.settle(after, move)
            assert cards_in(after) == deck
            assert after.over or after.moves


def test_a_copy_of_a_round_has_all_its_state_and_shares_no_list(record):
    for game in islice(decisions(record, 0), 150):
        round, twin = game.round, game.round.copy()
        for name in state_of(round).keys() - {"chance"}:
            value = getattr(round, name)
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
        table = view._knowledge.table
        for name in state_of(table).keys() - {"hands", "face_down"}:
            assert getattr(table, name) == getattr(round, name), name
        for known, hand in zip(table.hands, round.hands, strict=True):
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
