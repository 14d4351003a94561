"""A league's screen for the wall, and the same on the front page."""

import re

import pytest
from django.core.cache import cache
from django.db import connection
from django.test.utils import CaptureQueriesContext

from tests.site.factories import add_student, make_match, make_version, play
from tests.site.tournaments.final import LAPSING
from tests.site.web.reading import at, frames_of, text_of
from uno_arena.ladder.models import Rating
from uno_arena.ladder.results import apply_results
from uno_arena.workflows.leagues import change_league
from uno_arena.workflows.rulings import disqualify


def shown(client, **query):
    """The id of the match that the wall plays next."""
    found = re.search(r"\?after=(\d+)", client.get(at("wall-showing", "main", **query)).text)
    return found and int(found[1])


def board(client):
    cache.clear()
    return text_of(client.get(at("wall-board", "main")))


def test_the_wall_plays_a_finished_match_in_which_no_bot_failed(client, league, match):
    play(make_match(league), failing={0: "crash"})
    play(make_match(league, rated=False, staff_only=True))
    make_match(league)
    assert shown(client) == shown(client, after=match.pk) == match.pk
    assert "the game" in frames_of(client.get(at("wall-showing", "main")).text)[-1]["sentence"]


def test_the_latest_matches_take_turns(client, league, version, rival):
    assert shown(client) is None
    _, first, second, third = (play(make_match(league, [version, rival], games=2)) for _ in "1234")
    order = [shown(client)]
    for _ in range(3):
        order.append(shown(client, after=order[-1]))
    assert order == [third.pk, second.pk, first.pk, third.pk]


def test_a_disqualified_bot_leaves_the_wall(client, match, staff, rival):
    assert shown(client) == match.pk
    disqualify(staff, rival.bot, "Copied.")
    assert shown(client) is None
    assert "heron" not in board(client)


def test_the_front_page_has_the_public_leagues_wall(client, league, match, staff):
    page = client.get(at("home"))
    assert at("wall-showing", "main") in page.text
    assert "magpie owner" in text_of(page)
    change_league(staff, league, public=False)
    assert "magpie" not in client.get(at("home")).text
    assert client.get(at("wall-board", "main")).status_code == 404


def test_a_teachers_projector_shows_no_hidden_name_or_secret_bot(client, league, version, staff):
    model = make_version(league, staff, "model")
    play(make_match(league, [version, model]))
    match = play(make_match(league, [version, make_version(league, name="heron")]))
    apply_results(league)
    add_student(league, "Li")
    client.force_login(staff)
    pages = [client.get(at(name, "main")) for name in ("wall", "wall-board", "wall-showing")]
    assert all("magpie" in page.text for page in pages)
    assert not any(re.search(r"\b(owner|model)\b", text_of(page)) for page in pages)
    assert shown(client, after=match.pk) == match.pk


def test_a_newcomer_is_announced_once_it_is_placed(client, league, version, rival, staff):
    change_league(staff, league, placing_games=8)
    for announced in (0, 1, 1):
        play(make_match(league, [version, rival]))
        apply_results(league)
        assert len(re.findall(r"New magpie \(owner\) comes in \d", board(client))) == announced


@pytest.mark.parametrize(("lead", "is_upset"), [(5, True), (0.1, False), (-5, False)])
def test_an_upset_is_a_win_over_a_clearly_better_bot(client, league, staff, lead, is_upset):
    change_league(staff, league, placing_games=2)
    hare = make_version(league, name="hare", source=LAPSING.format(lapses=7))
    tortoise = make_version(league, name="tortoise")
    for _ in range(2):
        match = play(make_match(league, [hare, tortoise], games=10, seed="upset"))
    apply_results(league)
    Rating.objects.filter(version=tortoise).update(mu=25, sigma=0.2)
    Rating.objects.filter(version=hare).update(mu=25 + lead, sigma=0.2)
    lost, won = (seat.wins for seat in match.seats.all())
    assert won > lost
    news = f"Upset tortoise, 2nd, beat hare, 1st, by {won} games to {lost}."
    assert ("Upset" in board(client), news in board(client)) == (is_upset, is_upset)


@pytest.mark.parametrize(("part", "most"), [("wall-board", 1), ("wall-showing", 4)])
def test_a_second_spectator_is_given_what_was_made_for_the_first(client, match, part, most):
    first = client.get(at(part, "main"))
    with CaptureQueriesContext(connection) as queries:
        assert client.get(at(part, "main")).text == first.text
    assert len(queries) <= most
