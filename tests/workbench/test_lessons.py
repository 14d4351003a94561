"""The lessons go uphill, in a beginner's Python, and the manual teaches the same ones."""

import ast
import re

import pytest

from arena import evaluate
from arena.editions import DISTINCT_PRESETS
from arena.evaluation.win_rate import WinRate
from arena.house import HOUSE_BOTS
from tests.commands import ROOT
from uno_workbench.lessons import LESSONS, source_after
from uno_workbench.starter import starter_source

WRITTEN = LESSONS[:4]
ADVANCED = (ast.Lambda, ast.Assert, ast.comprehension, ast.IfExp, ast.Import, ast.ImportFrom)


def bot_after(lesson):
    exec(source_after(lesson), names := {})
    return names["play"]


def examples(page):
    text = (ROOT / f"docs/authors/{page}.md").read_text("utf-8")
    return re.findall(r"(?s)```python\n(.*?)```", text)


@pytest.mark.parametrize("lesson", WRITTEN, ids=lambda lesson: lesson.opponent)
def test_a_lesson_beats_its_house_bot_by_more_than_luck(lesson):
    result = evaluate([bot_after(lesson), f"house:{lesson.opponent}"], 600, "lessons")
    assert result.faults == (0, 0)
    assert WinRate(result.wins[0], 600).interval[0] > 0.5


@pytest.mark.parametrize("preset", DISTINCT_PRESETS)
def test_the_finished_bot_plays_every_edition_without_a_fault(preset):
    bots = [bot_after(LESSONS[-1]), "house:random", "house:random"]
    assert evaluate(bots, 6, "lessons", rules={"preset": preset, "rounds": 2}).faults[0] == 0


def test_each_house_bot_has_a_lesson_and_each_change_is_small_and_plain():
    assert [lesson.opponent for lesson in LESSONS] == list(HOUSE_BOTS)
    assert all(1 < len(lesson.lines.splitlines()) <= 10 for lesson in WRITTEN[1:])
    finished = ast.walk(ast.parse(source_after(LESSONS[-1])))
    assert not any(isinstance(node, ADVANCED) for node in finished)


def test_the_editor_the_guide_and_the_tutorial_follow_one_path():
    first, *added = examples("first-bot")[: len(WRITTEN)]
    assert first == starter_source() == source_after(LESSONS[0])
    assert added == [f"{lesson.lines}\n" for lesson in WRITTEN[1:]]
    assert examples("tutorial")[0] == f"# mybot.py\n{source_after(LESSONS[1])}"
