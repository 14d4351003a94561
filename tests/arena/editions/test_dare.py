import pytest

from arena import Rules, make_view
from tests.arena.scenario import deal, deck_of, numbers


def dared(play="RDA", **options):
    table = deal(["RDA WDA G1", "Y1", "B1"], top="R5", preset="dare", **options)
    table.play(play)
    return table


def test_the_deck():
    actions = {"S": (2, 20), "R": (2, 20), "DA": (2, 20), "WDA": (8, 50)}
    assert deck_of("dare") == {"0": (1, 0)} | numbers() | actions
    assert len(Rules("dare").deck) == 108


@pytest.mark.parametrize("play", ["RDA", "WDA:G"])
def test_the_next_player_may_draw_two(play):
    table = dared(play)
    assert (table.seat, table.phase, table.moves) == (1, "dare", "accept dare")
    table.play("accept")
    assert table.story == f"play 0 {play}, draw 1 2 dare, skip 1"


@pytest.mark.parametrize(("success", "cost"), [(100, ""), (0, "draw 1 4 failed-dare, ")])
def test_a_dare_costs_nothing_or_four_and_the_turn_is_lost(success, cost):
    table = dared(dare_success=success)
    table.play("dare")
    assert table.story == f"play 0 RDA, dare 1, {cost}skip 1"
    assert (table.seat, table.view(2).pending) == (2, 0)


def test_a_dare_succeeds_half_the_time():
    failed = 0
    for seed in range(300):
        table = dared(seed=str(seed))
        table.play("dare")
        failed += table.counts[1] == 5
    assert failed == pytest.approx(150, abs=30)


def test_a_fault_accepts():
    table = dared()
    table.fault()
    assert table.story.endswith("draw 1 2 fault, draw 1 2 dare, skip 1")


def test_an_opening_dare_is_put_to_the_first_player():
    table = deal(["G1", "Y1"], opening="RDA", preset="dare")
    assert (table.seat, table.phase) == (0, "dare")


def test_a_dare_as_the_last_card_draws_two():
    table = deal(["RDA", "Y1"], top="R5", preset="dare")
    table.play("RDA")
    assert (table.first.winner, table.counts) == (0, (0, 3))


def test_make_view():
    view = make_view("G1", "WDA:G", phase="dare", rules="dare")
    assert (view.moves, view.pending) == (("accept", "dare"), 2)
