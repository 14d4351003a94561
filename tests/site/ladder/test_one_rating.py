"""Every page, chart, route and export gives a version the same rating."""

import csv
import io
import re
from itertools import combinations, pairwise

import pytest

from tests.site.factories import make_match, make_version, play
from tests.site.web.reading import at, text_of
from uno_arena.accounts.tokens import issue_token
from uno_arena.bots.house import add_house_bots, house_versions
from uno_arena.ladder.fit.skills import fit_skills
from uno_arena.ladder.refit import load_results, refit
from uno_arena.ladder.results import apply_results, rebuild
from uno_arena.workflows.rulings import void_result


@pytest.fixture
def field(league):
    """Two uploads and two house bots, which hold the fit's scale away from TrueSkill's own."""
    add_house_bots(league)
    house = house_versions(league)
    return [make_version(league), make_version(league), house["counter"], house["random"]]


@pytest.fixture
def api(client, staff):
    headers = {"Authorization": f"Bearer {issue_token(staff)[1]}"}
    return lambda path: client.get(f"/api/v1{path}", headers=headers)


def play_a_round(field):
    for number, pair in enumerate(combinations(field, 2)):
        play(make_match(field[0].league, pair, games=4, seed=f"round {number}"))
        apply_results(field[0].league)


def seats_of(version, api):
    """Its seat in each rated match, oldest first, with the match's id."""
    path = f"/leagues/{version.league.slug}/matches?version={version.pk}&status=finished"
    for match in reversed(api(path).json()["items"]):
        seats = api(f"/matches/{match['id']}").json()["seats"]
        yield next(seat for seat in seats if seat["version_id"] == version.pk) | {"id": match["id"]}


def the_rating_of(version, client, api):
    """Reads it everywhere, and fails unless all agree."""
    slug = version.league.slug
    (row,) = api(f"/leagues/{slug}/ladder?version={version.pk}").json()["items"]
    rating = {name: row[name] for name in ("mu", "sigma", "interval")}
    seats = list(seats_of(version, api))
    chart = api(f"/bots/{version.bot_id}/ratings").json()["items"]
    assert api(f"/versions/{version.pk}/profile").json()["rating"] == rating
    assert seats[-1]["rating_after"] == rating
    assert [point["rating"] for point in chart] == [seat["rating_after"] for seat in seats]
    assert all(one["rating_after"] == then["rating_before"] for one, then in pairwise(seats))

    shown = f"{rating['mu']:.2f}"
    bot_page = client.get(at("bot", version.bot_id))
    assert f"to {shown}" in text_of(client.get(at("match", seats[-1]["id"])))
    assert f"{shown} ±" in text_of(client.get(at("league", slug, statistics=1)))
    assert f"Rating {shown} give or take" in text_of(bot_page)
    assert re.search(r"The rating went from \S+ to (\S+)\.\"", bot_page.text)[1] == shown
    if not version.bot.house:
        export = api(f"/leagues/{slug}/export").getvalue().decode("utf-8-sig")
        ratings = {row["bot"]: row["rating"] for row in csv.DictReader(io.StringIO(export))}
        assert float(ratings[version.bot.name]) == round(rating["mu"], 2)
    return rating["mu"]


def fitted(league, field):
    house = [version.pk for version in field if version.bot.house]
    skills = fit_skills(load_results(league.versions.all()), [each.pk for each in field], house)
    return pytest.approx([skills[version.pk].mu for version in field])


def test_the_fit_is_shown_everywhere_even_after_a_ruling_and_a_rebuild(league, field, client, api):
    play_a_round(field)
    assert [the_rating_of(each, client, api) for each in field] == fitted(league, field)
    void_result(league.created_by, league.matches.earliest("pk"), "A fault in the host.")
    rebuild(league)
    assert [the_rating_of(each, client, api) for each in field] == fitted(league, field)


def test_a_large_field_shows_one_rating_between_its_fits_too(league, field, client, api, large):
    play_a_round(field)
    refit(league)
    last_fit = [the_rating_of(each, client, api) for each in field]
    assert last_fit == fitted(league, field)
    play(make_match(league, field[1:3], seed="one more"))
    apply_results(league)
    now = [the_rating_of(each, client, api) for each in field]
    assert [old != new for old, new in zip(last_fit, now, strict=True)] == [
        False,
        True,
        True,
        False,
    ]
