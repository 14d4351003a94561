"""What becomes of the ladders that earlier releases stored."""

import sqlite3
from contextlib import closing
from itertools import pairwise

import pytest

from tests.live_site import LiveSite
from tests.operations.release import RELEASED
from tests.operations.test_released import unpack_database
from uno_arena.ladder.models import Rating
from uno_arena.ladder.results import apply_results
from uno_arena.ladder.skill import Skill
from uno_arena.ladder.standings import standings
from uno_arena.leagues.models import League
from uno_arena.workflows.preparation import prepare_site


def upgraded_ladders():
    """Runs in the site's process. Each row has a mean, a sigma and a margin."""
    prepare_site()
    ladders = {}
    for league in League.objects.filter(slug__in=["classic", "house"]):
        apply_results(league)
        skills = {row.version.pk: row.skill for row in standings(league).items if row.ranked}
        ladders[league.slug] = {pk: (s.mu, s.sigma, s.margin) for pk, s in skills.items()}
    return ladders


def upgraded_histories():
    """Runs in the site's process. Each version has its rating, and every match's two ratings."""
    prepare_site()
    return {
        rating.pk: (
            rating.skill,
            [(each.before, each.after) for each in rating.version.rating_changes.order_by("order")],
        )
        for rating in Rating.objects.filter(games__gt=0)
    }


def test_a_stored_history_is_shifted_to_end_on_what_the_ladder_showed(tmp_path):
    with LiveSite(tmp_path) as site:
        with closing(sqlite3.connect(unpack_database(site, RELEASED / "0.2.0"))) as old:
            fits = old.execute(
                "SELECT version_id, fit_mu, fit_sigma FROM ladder_rating WHERE games AND fit_games"
            ).fetchall()
            gains = old.execute(
                'SELECT version_id, mu - mu_before FROM ladder_ratingchange ORDER BY "order"'
            ).fetchall()
        histories = site.call(upgraded_histories)
    assert len(fits) > 15
    for pk, mu, sigma in fits:
        rating, changes = histories[pk]
        assert rating == changes[-1][1] == Skill(mu, sigma)
        assert changes[0][0] == Skill()
        assert all(earlier[1] == later[0] for earlier, later in pairwise(changes))
        stored = [gain for version, gain in gains if version == pk]
        assert [after.mu - before.mu for before, after in changes[1:]] == pytest.approx(stored[1:])


def test_an_open_league_gets_a_fit_and_an_ended_one_keeps_what_it_published(tmp_path):
    with LiveSite(tmp_path) as site:
        with closing(sqlite3.connect(unpack_database(site, RELEASED / "0.1.0"))) as old, old:
            old.execute("UPDATE leagues_league SET sealed_at = '2020-01-01' WHERE slug = 'house'")
            old.execute("UPDATE ladder_rating SET in_record = 1")
            rows = old.execute("SELECT version_id, mu, sigma FROM ladder_rating")
            stored = {pk: (mu, sigma) for pk, mu, sigma in rows}
        ladders = site.call(upgraded_ladders)
    assert len(ladders["house"]) == len(ladders["classic"]) == 2
    for pk, (mu, sigma, margin) in ladders["house"].items():
        assert (mu, sigma) == stored[pk]
        assert margin == pytest.approx(1.3 * 1.96 * sigma, rel=1e-3)
    for pk, (mu, sigma, margin) in ladders["classic"].items():
        assert (mu, sigma) != stored[pk]
        assert margin == pytest.approx(1.96 * sigma, rel=1e-3)
