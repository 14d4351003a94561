import hashlib

import numpy as np
import pytest

from arena import Card, Event, make_view
from arena.rules.reading import PRESETS
from arena.training import (
    action_for,
    action_mask,
    action_names,
    afterstates,
    card_kinds,
    encode,
    move_for,
    observation_parts,
    observation_size,
)
from arena.training.clues import clues_for
from arena.training.environment import UnoEnv
from arena.training.layout import layout_for

# What release 0.1 gives in the test below.
RELEASED = {
    "classic": "65e652852722",
    "house": "31a1384dcbaa",
    "attack": "02a1e6cd13e9",
    "frozen": "65139f06202d",
    "h2o": "029169dd8953",
}


def test_a_position_looks_the_same_from_every_seat():
    here = make_view("R7 G2", "R9", [2, 5, 1], seat=0, rules="house")
    there = make_view("R7 G2", "R9", [5, 1, 2], seat=2, rules="house")
    assert np.array_equal(encode(here), encode(there))
    assert np.array_equal(action_mask(here), action_mask(there))
    swap = action_names(here.rules, 3).index("R7>2")
    assert (move_for(here, swap), move_for(there, swap)) == ("R7>2!", "R7>1!")


def test_the_layout_that_saved_weights_depend_on_stays_as_documented():
    view = make_view("R0 R1 W", "R2", [3, 10], scores=[250, 0])
    observation = encode(view)
    parts = {name: list(observation[at]) for name, at in observation_parts(view.rules, 2).items()}
    hand, top, unseen = parts.pop("hand"), parts.pop("top"), parts.pop("unseen")
    assert {place: held for place, held in enumerate(hand) if held} == {0: 1, 1: 0.5, 52: 0.25}
    assert (top.index(1), unseen[:4], len(observation)) == (2, [0, 0.5, 0.5, 1], 188)
    assert parts == {
        "hand_colors": pytest.approx([2 / 3, 0, 0, 0]),
        "color": [1, 0, 0, 0],
        "previous_color": [0, 0, 0, 0],
        "phase": [0, 0, 0, 0, 0, 1, 0],
        "counts": pytest.approx([3 / 20, 10 / 20]),
        "scores": [0.5, 0],
        "direction": [1],
        "pending": [0],
        "draw_pile": pytest.approx([94 / 108]),
    }
    names = action_names(view.rules, 2)
    assert (len(names), names[0], names[52], names[60]) == (70, "R0", "W:R", "draw")


@pytest.mark.parametrize("preset", RELEASED)
def test_a_released_preset_is_encoded_byte_for_byte_as_it_was(preset):
    env = UnoEnv(3, {"preset": preset, "rounds": 1})
    env.reset(seed=3)
    layout = action_names(env.rules, 3), observation_parts(env.rules, 3)
    digest = hashlib.sha256(repr(layout).encode())
    for _ in range(40):
        if env.terminations["player_0"]:
            break
        seen = env.observe(env.agent_selection)
        digest.update(seen["observation"].tobytes() + seen["action_mask"].tobytes())
        env.step(seen["action_mask"].argmax())
    assert digest.hexdigest()[:12] == RELEASED[preset]


def parts_of(row, view):
    parts = observation_parts(view.rules, view.players, rich=True)
    return {name: row[at].tolist() for name, at in parts.items()}


def clues_after(*events):
    """What seat 0 makes of seat 1, which began with seven cards, on a red opening card."""
    view = make_view("R5", "R9")
    view._knowledge.events.extend(events)
    parts = parts_of(encode(view, rich=True), view)
    return parts["lacks"][4:], parts["lacks_wild"][1], parts["favors"][4:]


def plays(card, color=None):
    return Event("play", 1, card=Card(card), color=color)


DRAWS = Event("draw", 1, count=1, reason="turn")
PASSES = Event("pass", 1)


def test_a_seat_that_draws_and_passes_lacks_the_colour_until_it_gets_more_cards():
    assert clues_after() == ([0, 0, 0, 0], 0, [0, 0, 0, 0])
    assert clues_after(DRAWS, PASSES) == ([1, 0, 0, 0], 1, [0, 0, 0, 0])
    assert clues_after(DRAWS, plays("R1"))[0] == [1, 0, 0, 0]
    lacks, wild, _ = clues_after(DRAWS, PASSES, Event("draw", 1, count=2, reason="+2"))
    assert (lacks[0], wild) == pytest.approx((0.8, 0.8))


def test_a_clue_is_dropped_when_a_play_belies_it_or_the_hand_moves():
    assert clues_after(DRAWS, PASSES, plays("R1"))[0] == [0, 0, 0, 0]
    assert clues_after(DRAWS, PASSES, Event("receive", 1, count=3))[:2] == ([0, 0, 0, 0], 0)


def test_a_plus_four_is_taken_to_be_fair_and_its_colour_to_be_held():
    assert clues_after(plays("W+4", "G")) == ([1, 0, 0, 0], 0, [0, 0, 1, 0])
    assert clues_after(plays("W+4", "G"), DRAWS)[2] == [0, 0, 0, 0]


def test_the_position_after_a_move_has_the_card_laid_and_nothing_come_of_it():
    view = make_view("R+2 G2 W", "R9", [3, 5])
    after = dict(zip(view.moves, afterstates(view), strict=True))
    for move, hand in (("R+2", "G2 W"), ("W:B", "R+2 G2")):
        laid = make_view(hand, move, [2, 5], discards="R9", previous_color="R")
        expected = parts_of(encode(laid, rich=True), view) | {"played": [1]}
        assert parts_of(after[move], view) == expected
    drawn = parts_of(encode(view, rich=True), view) | {"word": [1, 0, 0, 0, 0, 0]}
    assert parts_of(after["draw"], view) == drawn


def test_a_shed_card_leaves_the_top_alone_and_a_named_colour_is_in_force():
    view = make_view("R1 G2 G3", "WS:B", phase="shed", rules="frozen")
    before, after = parts_of(encode(view, rich=True), view), parts_of(afterstates(view)[0], view)
    assert (after["top"], after["color"]) == (before["top"], before["color"])
    assert after["hand_colors"] == [0, 0, 1, 0]
    view = make_view("R1", "W", phase="color", rules={"opening_wild": "choose"})
    assert [parts_of(row, view)["color"] for row in afterstates(view)] == np.eye(4).tolist()


@pytest.mark.parametrize("preset", PRESETS)
def test_every_preset_has_rich_observations_and_a_position_for_each_move(preset):
    env = UnoEnv(3, {"preset": preset, "rounds": 2}, rich=True)
    env.reset(seed=1)
    plain = observation_size(env.rules, 3)
    at, kinds = observation_parts(env.rules, 3, rich=True), card_kinds(env.rules)
    for _ in range(150):
        if env.terminations["player_0"]:
            break
        view, seen = env.view(env.agent_selection), env.observe(env.agent_selection)
        assert env.observation_space(env.agent_selection).contains(seen)
        assert np.array_equal(seen["observation"][:plain], encode(view))
        clues = clues_for(view, layout_for(env.rules, 3))
        assert tuple(hand.held for hand in clues) == view.counts
        rows = afterstates(view)
        assert 0 <= rows.min() <= rows.max() <= 1
        assert len(np.unique(rows, axis=0)) == len(view.moves)
        for move, row in zip(view.moves, rows, strict=True):
            left = [view.hand.count(card) - (card == move.card) for card in kinds]
            assert np.allclose(row[at["hand"]] * list(kinds.values()), left)
        env.step(action_for(view, view.rng.choice(view.moves[:2])))


def test_flip_shows_the_backs_and_the_side_in_play_and_blast_the_blaster():
    def turns(preset):
        env = UnoEnv(2, preset)
        env.reset(seed=1)
        for _ in range(80):
            view = env.view(env.agent_selection)
            yield view, parts_of(encode(view, rich=True), view)
            env.step(view.moves[0])

    def cards(shares, view):
        kinds = card_kinds(view.rules).items()
        each = zip(kinds, shares, strict=True)
        return tuple(card for (card, n), share in each for _ in range(round(share * n)))

    sides = set()
    for view, parts in turns("flip"):
        sides.add(view.side)
        own, theirs = np.split(np.array(parts["backs"]), 2)
        assert (cards(own, view), cards(theirs, view)) == ((), view.backs[1 - view.seat])
        assert parts["draw_back"] == [card == view.draw_back for card in card_kinds(view.rules)]
        assert cards(parts["unseen"], view) == view.unseen
    assert sides == {0, 1}
    loads = {(view.aside, *parts["aside"]) for view, parts in turns("blast")}
    assert {(0, 0), (1, 0.25)} <= loads
