"""Try it, and the staircase of house bots."""

import re
from datetime import timedelta

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone

from tests.site.factories import SOURCE, make_version
from tests.site.jobs import do_all, waiting
from tests.site.web.reading import at, keeps_refreshing, text_of
from uno_arena.bots.models import Version
from uno_arena.jobs.models import Job
from uno_arena.ladder.models import Rating
from uno_arena.matches.models import Match
from uno_arena.practice.models import Trial
from uno_arena.practice.staircase import next_to_beat, staircase
from uno_arena.workflows.leagues import change_league

HTMX = {"HX-Request": "true"}
SAYS_WHAT_IT_SEES = """
def play(view):
    print(*view.hand, view.top, view.color, view.counts)
    return view.moves[0]
"""
FAILS_WITH_THREE_CARDS = """
def play(view):
    return view.top.colour if len(view.hand) == 3 else view.moves[0]
"""


def try_it(client, code=SOURCE, **more):
    return client.post(at("try", "main"), {"code": code, "opponent": "random", **more})


def test_a_trial_gives_a_result_replays_and_output_but_no_version(author, owner, league, backend):
    page = try_it(author, "def play(view):\n    print('<b>hi')\n    return view.moves[0]\n").url
    assert keeps_refreshing(author.get(page))
    assert [each.share for each in waiting(Job.Kind.TRIAL)] == [f"user:{owner.pk}"]
    do_all(Job.Kind.TRIAL, backend)
    result = author.get(page)
    assert re.search(r"It won \d+ of 40 games against random", text_of(result))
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
    assert f"There is an error on line {line}" in text_of(result)
    assert "It won" not in text_of(result)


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


def tried(author, backend, code):
    """Returns the trial's page, and the game that the workspace opens from it."""
    address = try_it(author, code).url
    do_all(Job.Kind.TRIAL, backend)
    page = author.get(address)
    return page, author.get(page.context["to_watch"], headers=HTMX)


def test_the_first_loss_shows_what_the_bot_saw_beside_what_it_printed(author, league, backend):
    page, game = tried(author, backend, SAYS_WHAT_IT_SEES)
    lost = next(number for number, won, _ in page.context["games"] if not won)
    assert f"Game {lost}, round 1" in text_of(game)
    decisions = re.findall(
        r'(?s)<dl class="seen">(.*?)</dl>.*?<pre class="output">(.*?)<', game.text
    )
    assert len(decisions) == game.text.count('class="note ') > 3
    for seen, printed in decisions:
        assert " ".join(re.findall("<dd>(.*?)</dd>", seen)) == printed.strip()


def test_an_error_opens_at_the_cards_that_caused_it_and_is_not_reviewed(author, league, backend):
    page, game = tried(author, backend, FAILS_WITH_THREE_CARDS)
    assert "Perhaps you meant 'color'" in text_of(page)
    assert game.context["step"].position.counts[game.context["seat"]] == 3
    assert at("trial-review", Trial.objects.get().pk, game.context["game"]) not in game.text


def test_a_game_is_reviewed_once_and_its_mistakes_open_before_the_move(author, league, backend):
    _, game = tried(author, backend, SOURCE)
    ask = re.search(r'hx-post="(.*?)"', game.text)[1]
    assert all("Reviewing each move" in text_of(author.post(ask)) for _ in range(2))
    assert author.get(ask).status_code == 204
    assert do_all(Job.Kind.REVIEW) == 1
    assert "reviewed" in author.get(ask)["HX-Trigger"]

    reviewed = author.get(game.request["PATH_INFO"], headers=HTMX)
    link = re.search(r'id="mistake-\d+".*?href="(.*?)"', reviewed.text)[1]
    opened = author.get(link, headers=HTMX).context
    step, (choice,), *_ = opened["lines"][opened["step"].number - 1]
    assert choice.judgement == reviewed.context["own_mistakes"][0]
    assert tuple(choice.picture.position.hand) == step.position.hands[opened["seat"]]


def test_a_game_says_so_when_the_hours_reviews_are_used_up(author, league, backend, settings):
    tried(author, backend, SOURCE)
    settings.REVIEWS_PER_HOUR, trial = 1, Trial.objects.get().pk
    answers = [author.post(at("trial-review", trial, game)) for game in (1, 2)]
    assert [keeps_refreshing(answer) for answer in answers] == [True, False]
    assert "Try again" in text_of(answers[1])


def test_a_trials_game_opens_by_itself_as_the_full_replay(author, league, backend):
    tried(author, backend, SOURCE)
    trial = Trial.objects.get()
    assert author.get(at("trial-game", trial.pk, 2)).url == at("replay", trial.match_id, 2, seat=1)
    assert {author.get(at("trial-game", trial.pk, game)).status_code for game in (0, 41)} == {404}


def test_the_staircase_follows_the_ladder(author, owner, league, house):
    assert next_to_beat(staircase(owner, league)).name == "random"
    order = ["random", "offensive", "defensive", "own", "counter", "search", "master"]
    versions = house | {"own": make_version(league, owner)}
    for mu, name in enumerate(order):
        rating = {"mu": mu, "sigma": 0.1, "games": league.placing_games}
        Rating.objects.update_or_create(version=versions[name], defaults=rating)
    beaten = [stair.name for stair in staircase(owner, league) if stair.beaten]
    assert beaten == order[:3]
    assert "<option selected>counter<" in author.get(at("upload", "main")).text
    assert (
        "It is ranked above random, offensive and defensive. It beats counter about 4 times in 10."
    ) in text_of(author.get(at("version", versions["own"].pk)))
