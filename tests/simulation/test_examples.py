"""The bots that are built on `simulate`: the manual's, and `house:search`."""

import re

import pytest

import arena
from arena import make_view
from arena.house import search
from arena.simulation.policies import TRAITS, as_policy
from tests.commands import ROOT

PAGE = (ROOT / "docs/authors/simulation.md").read_text("utf-8")


@pytest.mark.parametrize("code", re.findall(r"```python\n(.*?)```", PAGE, re.DOTALL))
@pytest.mark.filterwarnings("error:.*made a fault")
def test_every_example_plays_without_a_fault(kernel, code):
    example = {}
    exec(code, example)
    assert arena.evaluate([example["play"], "house:defensive"], games=2, seed=1).games == 2


def test_the_manual_gives_every_weight():
    assert all(f'| `"{trait}"` |' in PAGE for trait in TRAITS)
    assert eval(re.search(r"Its weights are `(.*?)`", PAGE)[1]) == as_policy("offensive").weights


@pytest.mark.usefixtures("either_engine")
def test_search_finds_a_win_that_takes_two_plays():
    assert search.play(make_view("R1 RS", "R9", [2, 1], time_left=1000)) == "RS!"


@pytest.mark.usefixtures("either_engine")
def test_search_spends_nothing_when_its_clock_is_low():
    view = make_view("R1 RS GS G2", "R9", time_left=0.5)
    luck = view.rng.getstate()
    assert (search.play(view), view.rng.getstate()) == ("R1", luck)


def test_search_gives_up_a_hunch_that_cannot_be_true(kernel, monkeypatch):
    monkeypatch.setattr(search, "colors_lacked", lambda view: {1: "RYGB"})
    view = make_view("R1 RS GS G2", "R9", [4, 9], time_left=1000)
    assert all(search.play_rounds_out(view, view.moves[:2], deadline=1e9).values())


def test_search_knows_a_colour_that_a_seat_drew_on_until_a_penalty():
    sample = make_view("R1 R+2 R3 B4", "R9", [4, 2]).sample({1: "G5 G6"}, lacks={1: "R"})
    sample.apply("R1")
    sample.apply("draw")
    if sample.seat == 1:
        sample.apply("pass")
    assert search.colors_lacked(sample.view(0)) == {1: "R"}
    sample.apply("R+2")
    assert search.colors_lacked(sample.view(0)) == {1: ""}
