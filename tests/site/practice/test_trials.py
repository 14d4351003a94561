"""Try it, and the staircase of house bots."""

import re
from datetime import timedelta

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone

from arena import evaluate
from arena.house import HOUSE_BOTS
from tests.commands import ROOT
from tests.site.factories import SOURCE, make_version
from tests.site.jobs import do_all, waiting
from tests.site.web.reading import at, keeps_refreshing, text_of
from uno_arena.bots.models import Version
from uno_arena.jobs.models import Job
from uno_arena.ladder.models import Rating
from uno_arena.matches.models import Match
from uno_arena.practice.models import Trial
from uno_arena.practice.staircase import HINTS, next_to_beat, staircase
from uno_arena.workflows.leagues import change_league


@pytest.fixture
def author(client, owner):
    client.force_login(owner)
    return client


def try_it(client, code=SOURCE, **more):
    return client.post(at("try", "main"), {"code": code, "opponent": "random", **more})


def test_a_trial_gives_a_result_replays_and_output_but_no_version(author, owner, league, backend):
    page = try_it(author, "def play(view):\n    print('<b>hi')\n    return view.moves[0]\n").url
    assert keeps_refreshing(author.get(page))
    assert [each.share for each in waiting(Job.Kind.TRIAL)] == [f"user:{owner.pk}"]
    do_all(Job.Kind.TRIAL, backend)
    result = author.get(page)
    assert re.search(r"It won \d+ of 20 games against random", text_of(result))
    assert "&lt;b&gt;hi" in result.text
    assert "<b>hi" in text_of(author.get(at("replay", Trial.objects.get().match_id, 2)))
    assert not Version.objects.filter(bot__house=False).exists()
    assert not Match.objects.exclude(kind="practice", rated=False).exists()
    assert not Trial.objects.get().packed_bundle


@pytest.mark.parametrize(
    ("code", "line", "cause"),
    [
        ("def play(view):\n    return view.moves[0\n", 2, "never closed"),
        ("\n\nimport pandas\n" + SOURCE, 3, "pandas"),
        ("def play(view):\n    x = 1\n    return x / 0\n", 3, "ZeroDivisionError"),
        ("def play(view):\n    x = 1\n\n    return 'R99'\n", 4, "not on offer"),
    ],
)
def test_an_error_is_given_with_its_line(author, league, backend, code, line, cause):
    page = try_it(author, code).url
    do_all(Job.Kind.TRIAL, backend)
    result = author.get(page)
    assert f'data-line="{line}"' in result.text
    assert cause in text_of(result)


def test_a_file_is_tried_in_place_of_the_editors_text(author, league, backend):
    file = SimpleUploadedFile("mine.py", SOURCE.replace("\n", "\r\n").encode("utf-16"))
    page = try_it(author, "nonsense(", file=file).url
    do_all(Job.Kind.TRIAL, backend)
    assert "It won" in text_of(author.get(page))


def test_a_trial_is_private_even_from_staff(author, league, staff, backend):
    page = try_it(author).url
    do_all(Job.Kind.TRIAL, backend)
    author.force_login(staff)
    replay = at("replay", Trial.objects.get().match_id, 1)
    assert [author.get(each).status_code for each in (page, replay)] == [404, 404]


def test_trials_have_an_hourly_limit(author, league, settings):
    settings.TRIALS_PER_HOUR = 1
    try_it(author)
    assert try_it(author).status_code == 429
    assert Trial.objects.count() == 1


def test_trials_are_for_those_who_may_enter(author, league, staff):
    assert try_it(author, opponent="nobody").status_code == 422
    change_league(staff, league, closes_at=timezone.now() - timedelta(days=1))
    assert "Entries closed" in text_of(try_it(author))
    assert not Trial.objects.exists()


def test_the_staircase_follows_the_ladder(author, owner, league, house):
    assert next_to_beat(staircase(owner, league)).name == "random"
    order = ["random", "defensive", "offensive", "own", "counter", "search", "master"]
    versions = house | {"own": make_version(league, owner)}
    for mu, name in enumerate(order):
        rating = {"mu": mu, "sigma": 0.1, "games": league.placing_games}
        Rating.objects.update_or_create(version=versions[name], defaults=rating)
    beaten = [stair.name for stair in staircase(owner, league) if stair.beaten]
    assert beaten == order[:3]
    assert f"Next to beat: counter {HINTS['counter']}" in text_of(author.get(at("upload", "main")))
    assert HINTS.keys() == HOUSE_BOTS.keys()


def test_the_guides_first_bots_play_without_a_fault(capsys):
    examples = re.findall(
        r"```python\n(.*?)```", (ROOT / "docs/authors/first-bot.md").read_text(), re.S
    )
    assert len(examples) == 3
    for source in examples:
        exec(source, names := {})
        result = evaluate([names["play"], "house:random"], 20, "first")
        assert result.faults == (0, 0)
    assert result.wins[0] > result.wins[1]
