"""Names, table sizes and options: each works with an edition, or is refused with the reason."""

import pytest

from arena import COLORS, Card, Rules, make_view
from arena.editions import PRESETS, classic
from arena.engine.cards import define_color
from arena.engine.edition import Edition, Face
from arena.records.log import log_lines
from arena.records.verify import read_log
from arena.rules import RulesError, rulebook_for
from arena.rules.reading import OPTIONS, make_rules
from arena.rules.revisions import corrections_since, revision_of, write_rules
from tests.arena.local import play, wayward

NEW = [name for name, preset in PRESETS.items() if preset.since == 3]


@pytest.mark.parametrize(
    ("name", "preset"), [("Deluxe", "classic"), ("extreme", "attack"), ("attack-refill", "attack")]
)
def test_other_names(name, preset):
    assert make_rules({"preset": name}) == make_rules({"preset": preset})


def test_the_handheld_plays_the_classic_game():
    handheld, cards = (play([wayward] * 3, preset=p, rounds=1) for p in ("color-screen", "classic"))
    assert handheld.games == cards.games


@pytest.mark.parametrize(("name", "why"), [("Bingo", "tiles and dice"), ("blitzo", "reaction")])
def test_a_product_with_no_known_rules_is_refused_with_that_reason(name, why):
    with pytest.raises(RulesError, match=f"{why}.* no complete rules for it were found.$"):
        make_rules({"preset": name})


@pytest.mark.parametrize(
    ("preset", "most"), [("color-screen", 4), ("choo-choo", 4), ("blast", 6), ("no-mercy", 6)]
)
def test_a_table_that_is_too_large_is_refused(preset, most):
    Rules(preset).check_players(most)
    with pytest.raises(RulesError, match=f"{preset} seats 2 to {most} players, not {most + 1}"):
        Rules(preset).check_players(most + 1)


@pytest.mark.parametrize("preset", NEW)
def test_each_option_plays_or_is_refused_by_name(preset):
    usual = Rules(preset)
    others = {"scoring": "lowest", "opening_wild": "choose", "launcher_miss": 5, "dare_success": 5}
    others |= {name: not getattr(usual, name) for name in OPTIONS if OPTIONS[name].kind is bool}
    refused = set()
    for name, value in others.items():
        try:
            rules = make_rules({"preset": preset, "rounds": 1, "hand_size": 3, name: value})
        except RulesError as error:
            refused.add((error.option, str(error).startswith(f"{preset} can't be played with")))
        else:
            record = play([wayward] * 2, **rules.as_dict())
            assert read_log(log_lines(record)).games[0].scores == record.games[0].scores
    foreign = {"launcher_miss", "dare_success"} - set(usual.edition.options)
    assert refused == {(name, True) for name in {*usual.edition.refuses, *foreign}}


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"preset": "no-mercy", "seven_zero": False}, "without seven_zero: it is one of"),
        ({"preset": "no-mercy", "hand_size": 25}, "Set hand_size to 24 or less"),
        ({"preset": "choo-choo", "scoring": "winner"}, 'with scoring "winner": its cards have no'),
        ({"preset": "blast", "launcher_max": 2}, "it belongs to attack and jurassic"),
        ({"dare_success": 10}, "it belongs to dare"),
    ],
)
def test_a_refusal_gives_the_reason(settings, message):
    with pytest.raises(RulesError, match=message):
        make_rules(settings)


@pytest.mark.parametrize("preset", NEW)
def test_rules_take_their_editions_defaults_however_they_are_made(preset):
    assert Rules(preset) == make_rules({"preset": preset})
    assert Rules(preset, 77).target == 77
    assert revision_of(Rules(preset)) == 3


def test_new_editions_change_nothing_for_a_classic_league():
    stored = write_rules(Rules())
    assert (revision_of(Rules()), corrections_since(stored)) == (2, [])
    assert "dare_success" not in stored


def test_an_edition_has_its_own_colours_and_points_and_the_released_ones_stay():
    assert COLORS == Rules().colors == tuple("RYGB")
    assert Rules("flip").colors == tuple("RYGBPTOV")
    assert [Rules(preset).points("W") for preset in ("classic", "flip", "choo-choo")] == [50, 40, 0]
    assert (Card("W").points, Card("RD").points, Rules("no-mercy").points("RD")) == (50, 30, 20)
    with pytest.raises(ValueError, match="The classic deck has no P5"):
        Rules().points("P5")


@pytest.mark.parametrize("preset", PRESETS)
def test_every_question_has_words_for_a_person(preset):
    phases = rulebook_for(make_rules({"preset": preset}), 2).phases
    assert all(phase.prompt.endswith((".", "?", "!")) for phase in phases.values())


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"aside": 1}, "aside must be from 0 to 0"),
        ({"aside": 4, "rules": "blast"}, "aside must be from 0 to 3"),
        ({"out": [1]}, "Nobody is ever knocked out in classic"),
        ({"out": [1], "rules": "no-mercy"}, "Only other seats with no cards"),
        ({"draw_back": "P1"}, "only one side"),
        ({"draw_back": "R1", "rules": "flip"}, "R1 is not on the other side"),
        ({"backs": {0: "P1"}, "rules": "flip"}, r"only those of \[1\] can be seen"),
        ({"backs": {1: "P1 P2 P3 P4"}, "rules": "flip"}, "holds 3 cards"),
        ({"backs": {1: "P1 P1 P1"}, "rules": "flip"}, "Every P1"),
        ({"discards": "P1", "rules": "flip"}, "no P1 on the same side as R1"),
    ],
)
def test_make_view_refuses_a_table_that_cannot_be(given, message):
    with pytest.raises(ValueError, match=message):
        make_view("R5", "R1", [1, 3], **given)


def test_faces_that_clash_are_refused():
    with pytest.raises(ValueError, match="RS already stands for red Skip"):
        Face("S", "Swap", order=92, points=0, copies=1)
    with pytest.raises(ValueError, match="Two faces have the order 10"):
        Edition((classic.SKIP, Face("ZZ", "Snooze", order=10, points=0, copies=1)))
    with pytest.raises(ValueError, match="order of rose is already in use"):
        define_color("R", "rose", order=51)
