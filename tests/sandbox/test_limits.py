import json
from dataclasses import fields

import pytest

from sandbox.limits import BOUNDS, Limits, LimitsError
from tests.sandbox.duel import PLAY, report_on


def test_every_limit_has_bounds():
    assert [*BOUNDS, "kernel", "packages"] == [field.name for field in fields(Limits)]


def test_limits_survive_storage():
    limits = Limits(cpu_seconds=2, memory_mib=512, kernel=False, packages=("a", "b"))
    assert Limits.from_dict(json.loads(json.dumps(limits.as_dict()))) == limits


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("cpu_seconds", 0),
        ("cpu_seconds", float("nan")),
        ("silence_seconds", float("inf")),
        ("memory_mib", 128.5),
        ("memory_mib", "256"),
        ("files", True),
        ("kernel", "no"),
        ("packages", "onnxruntime"),
        ("packages", ["--index-url=x"]),
        ("packages", [None]),
        ("processes", None),
        ("scratch_mib", 129),
        ("memroy_mib", 256),
    ],
)
def test_a_bad_limit_is_refused_by_name(name, value):
    with pytest.raises(LimitsError, match=name) as refusal:
        Limits.from_dict({name: value})
    assert refusal.value.limit == name


@pytest.mark.parametrize("backend", ["docker", "bubblewrap"], indirect=True)
def test_numpy_fits_in_the_least_room_that_a_league_can_give(backend):
    least = {name: BOUNDS[name].low for name in ("memory_mib", "processes", "scratch_mib")}
    report = report_on(backend, "import numpy" + PLAY, **least)
    assert report.failure is None, report.cause
