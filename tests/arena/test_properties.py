"""What holds in every game, under any rules and at any table."""

import pickle
from collections import Counter
from itertools import chain, islice

import pytest

from arena.bot.local import GameViews
from arena.engine.choices import MAX_MOVES
from arena.engine.play.two_sided import back_of
from arena.house import HOUSE_BOTS
from arena.records.log import decisions, log_lines
from arena.records.record import Record
from arena.records.verify import read_log
from arena.referee.leg import play_leg
from arena.referee.match import Match
from arena.rules.reading import make_rules
from tests.arena.local import first_move, house, play, random_table, seat_bots, wayward


@pytest.fixture(scope="module", params=range(57))
def record(request):
    players, options = random_table(request.param)
    return play([wayward] * players, seed=str(request.param), **options)


def all_cards_exist_once(round):
    cards = [*round.draw_pile, *round.discards, *round.cards_aside, *chain(*round.hands)]
    sides = round.rulebook.sides
    if len(sides) == 2 and Counter(map(back_of, cards)) != Counter(sides[1 - round.side].deck):
        return False
    return Counter(cards) == Counter(sides[round.side].deck)


def state_of(table):
    values = {name: getattr(table, name) for name in dir(table) if not name.startswith("_")}
    return {name: value for name, value in values.items() if not callable(value)}


def test_every_card_always_exists_exactly_once_and_the_game_ends(record):
    for game in decisions(record, 0):
        assert all_cards_exist_once(game.round)
    assert game.over
    assert game.result() == record.games[0]


def test_every_move_on_offer_is_listed_once_and_accepted(record):
    for number, game in enumerate(decisions(record, 0)):
        moves = game.round.moves
        assert len(set(moves)) == len(moves) < MAX_MOVES
        assert [move.bluff for move in moves] == sorted(move.bluff for move in moves)
        for move in moves if number < 150 else ():
            after = game.round.copy()
            after.phase.settle(after, move)
            assert all_cards_exist_once(after)
            assert after.over or after.moves


def test_a_copy_of_a_round_has_all_its_state_and_shares_no_list(record):
    for game in islice(decisions(record, 0), 150):
        round, twin = game.round, game.round.copy()
        for name in state_of(round).keys() - {"chance"}:
            value = getattr(round, name)
            assert getattr(twin, name) == value, name
            assert not (isinstance(value, list) and getattr(twin, name) is value), name


def test_a_pickled_round_goes_on_as_the_round_does(record):
    for game in islice(decisions(record, 0), 0, 60, 20):
        round = game.round.copy()
        twin = pickle.loads(pickle.dumps(round))
        for each in (round, twin):
            for _ in range(30):
                if not each.over:
                    each.phase.settle(each, each.moves[0])
        assert twin.journal == round.journal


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
        for name in state_of(table).keys() - {"hands", "face_down", "backs", "edition_notes"}:
            assert getattr(table, name) == getattr(round, name), name
        for seat, hand in enumerate(round.hands):
            two_sided = len(round.rulebook.sides) == 2 and seat != view.seat
            assert list(view.backs[seat]) == (sorted(map(back_of, hand)) if two_sided else [])
        for known, hand in zip(table.hands, round.hands, strict=True):
            assert not Counter(known) - Counter(hand)


def test_a_sample_is_true_to_the_view_and_plays_to_an_end(record):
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
        assert all_cards_exist_once(sample._round)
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
