"""Code that everyone is given is no evidence, once staff have registered it."""

import io
from pathlib import Path

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from sandbox.backends import open_backend
from tests.site.api.conftest import Caller
from tests.site.factories import make_version
from tests.site.flags.cheats import enter, screen, source_of
from tests.site.jobs import do_all
from tests.site.web.reading import at, text_of
from uno_arena.core.errors import ConflictError
from uno_arena.flags.handouts import MAX_HANDOUTS, add_handout
from uno_arena.flags.screening import hurry
from uno_arena.jobs.models import Job
from uno_workbench.lessons import LESSONS, source_after

HANDOUT = (Path(__file__).with_name("bots") / "handout.py").read_text()
PLAY = """

def play(view):
    plays = fair_plays(view)
    return max(plays, key=lambda move: features(view, move)["{}"]) if plays else view.moves[0]
"""


def register(user, source, name="handout.py"):
    file = SimpleUploadedFile(name, source.encode())
    return Caller(user).client.post("/api/v1/leagues/main/handouts", {"file": file})


def test_students_who_finish_the_lessons_are_not_flagged(league, monkeypatch):
    monkeypatch.setattr("uno_arena.flags.detection.sparring.DECISIONS", 1000)
    for name in ("chain", "phases"):
        make_version(league, source=f"{source_of(name)}\n{source_after(LESSONS[-1])}")
    assert screen(league) == []


def test_six_students_who_build_on_a_handout_are_flagged_only_until_it_is_registered(
    league, staff, client
):
    for feature in ("length", "wild", "points", "attack", "scarce", "twins"):
        make_version(league, source=HANDOUT + PLAY.format(feature))
    (flag,) = screen(league)
    assert len(flag.version_ids) == 6

    assert [register(staff, HANDOUT).status_code for _ in range(2)] == [201, 201]
    hurry(league)
    do_all(Job.Kind.SCREENING, open_backend("bubblewrap"))
    assert screen(league) == []

    client.force_login(staff)
    assert "handout.py" in text_of(client.get(at("flags", "main")))
    client.post(at("remove-handout", "main", league.handouts.get().pk))
    assert len(screen(league)) == 1


def test_a_handout_that_is_a_whole_bot_excuses_its_play_but_no_other_copy(league, staff):
    register(staff, source_of("chain"))
    for _ in range(2):
        make_version(league, source=f"exec({source_of('chain')!r})")
    pair = [enter(league, "phases").pk for _ in range(2)]
    assert [flag.version_ids for flag in screen(league)] == [pair]


def test_a_bad_handout_is_refused_with_its_cause(league, staff, owner):
    assert register(owner, HANDOUT).status_code == 403
    assert "PDF" in register(staff, "%PDF-1.7", "brief.pdf").json()["detail"]
    assert register(staff, "#" * (2 * 2**20 + 1)).status_code == 413
    for number in range(MAX_HANDOUTS):
        add_handout(staff, league, io.BytesIO(b"x = %d" % number), "x.py")
    with pytest.raises(ConflictError, match="at most 20"):
        add_handout(staff, league, io.BytesIO(b"y = 1"), "y.py")
