from datetime import UTC, datetime

from uno_arena.ladder.history import RatingPoint
from uno_arena.ladder.skill import Skill
from uno_arena.web.ladder.chart import rating_chart


def chart_of(*history):
    when = datetime(2026, 1, 1, tzinfo=UTC)
    return rating_chart([RatingPoint(number, when, Skill(mu, 0.1), 100) for number, mu in history])


def test_one_point_is_no_chart():
    assert chart_of((1, 25)) is None


def test_a_line_runs_between_round_levels():
    chart = chart_of((1, 21), (1, 29))
    assert chart.ticks == [("20", 100), ("22", 80), ("24", 60), ("26", 40), ("28", 20), ("30", 0)]
    assert chart.segments[0].line.split()[1:3] == ["0.0,90.0", "100.0,10.0"]


def test_each_spell_of_a_version_is_a_run_of_its_own():
    segments = chart_of((1, 25), (2, 25), (1, 25)).segments
    assert [(segment.label, segment.start) for segment in segments] == [
        ("v1", 0),
        ("v2", 25),
        ("v1", 75),
    ]


def test_labels_that_would_collide_are_left_out():
    segments = chart_of(*((number, 25) for number in range(1, 101))).segments
    assert len(segments) == 100
    assert 5 < sum(bool(segment.label) for segment in segments) < 20
