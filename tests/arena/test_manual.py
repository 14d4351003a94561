"""The manual's reference pages stay true to the code."""

import re
from pathlib import Path

import pytest

import arena
from arena.bot.player import find_bot
from arena.rules import rulebook_for
from arena.rules.reading import OPTIONS, PRESETS, make_rules
from tests.arena.local import LOGGED, Factory, first_move, play
from uno_workbench.rules import load_rules

DOCS = Path(__file__).parents[2] / "docs/authors"
RULES, EDITIONS, BOTS, LOGS = (
    (DOCS / f"{name}.md").read_text("utf-8") for name in ("rules", "editions", "bots", "logs")
)


@pytest.mark.parametrize("code", re.findall(r"```python\n(.*?)```", BOTS, re.DOTALL))
def test_every_example_bot_plays_and_its_tests_pass(code):
    module = type(arena)("example")
    exec(code, vars(module))
    record = play([Factory(find_bot(module)), first_move], rounds=2)
    assert record.totals()[0].faults == 0
    for name, test in vars(module).items():
        if name.startswith("test_"):
            test()


def test_the_example_for_flip_plays_it():
    module = type(arena)("example")
    exec(re.search(r"```python\n(.*?)```", EDITIONS, re.DOTALL)[1], vars(module))
    record = play([Factory(find_bot(module)), first_move], preset="flip", rounds=2)
    assert record.totals()[0].faults == 0


def test_every_public_name_is_in_the_reference():
    view = arena.make_view("R5", "R1")
    for thing in (view, view.sample(), view.top, view.moves[0]):
        for name in set(dir(thing)) - set(dir("")):
            assert name.startswith("_") or re.search(rf"`{name}[`(]", BOTS), name
    reference = BOTS + (DOCS / "evaluating.md").read_text("utf-8")
    assert all(re.search(rf"`(arena\.)?{name}[`(]", reference) for name in arena.__all__)


def test_every_option_is_listed_with_its_default():
    for name, option in OPTIONS.items():
        assert re.search(rf"\| `{name}` \| `?{str(option.default).lower()}`? \|", RULES), name


@pytest.mark.parametrize("preset", PRESETS)
def test_every_preset_and_its_phases_are_listed(preset):
    assert f"`{preset}`" in EDITIONS
    for phase in rulebook_for(make_rules({"preset": preset}), 2).phases:
        assert f"| `{phase}` |" in BOTS


def test_every_event_is_listed_with_its_fields():
    for kind, fields in LOGGED.items():
        listed = ", ".join(f"`{field}`" for field in fields)
        assert f"| `{kind}` | {listed}".rstrip() + " |" in LOGS


def test_the_example_rules_file_loads(tmp_path):
    path = tmp_path / "club.toml"
    path.write_text(re.search(r"```toml\n(.*?)```", RULES, re.DOTALL)[1])
    rules = load_rules(str(path))
    assert (rules.stacking, rules.jump_in, rules.target) == (True, False, 300)
