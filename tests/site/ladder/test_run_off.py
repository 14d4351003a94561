from datetime import timedelta

import pytest
from django.utils import timezone

from tests.site.factories import make_league, make_version
from tests.site.ladder.scripted import finish, run_until_idle
from tests.site.web.reading import at, text_of
from uno_arena.bots.lifecycle import retire
from uno_arena.ladder import refit, run_off
from uno_arena.ladder.results import apply_results
from uno_arena.ladder.scheduling import schedule
from uno_arena.ladder.standings import chances_of_best, standings
from uno_arena.leagues.models import League
from uno_arena.matches.models import Match

STRENGTH = {"first": 0.2, "second": 0}


def closed_league(run_off_games, names=STRENGTH):
    league = make_league(
        games_per_match=20, placing_games=40, game_budget=40, run_off_games=run_off_games
    )
    for name in names:
        make_version(league, name=name)
    run_until_idle(league, STRENGTH)
    League.objects.filter(pk=league.pk).update(closes_at=timezone.now() - timedelta(hours=1))
    league.refresh_from_db()
    return league


def play_out(league):
    run_until_idle(league, STRENGTH)


def test_a_run_off_spends_no_more_than_its_budget_and_then_the_season_ends(db):
    league = closed_league(run_off_games=110)
    play_out(league)
    assert league.sealed_at
    assert run_off.games_played(league) == 100
    assert not league.matches.filter(status=Match.Status.VOID).exists()
    assert [row.games for row in standings(league).items] == [140, 140]
    assert refit.is_fitted(league)


def test_a_run_off_stops_early_once_the_places_are_clear(db, monkeypatch):
    monkeypatch.setitem(STRENGTH, "first", 8)
    league = closed_league(run_off_games=10_000)
    play_out(league)
    assert league.sealed_at
    assert run_off.games_played(league) < 100


def test_a_run_off_with_nobody_to_play_does_not_hold_up_the_end(db):
    league = closed_league(run_off_games=1000, names=["first"])
    play_out(league)
    assert league.sealed_at


def test_the_ladder_tells_of_the_run_off_and_then_gives_each_entrys_chance(db, client):
    league = closed_league(run_off_games=40)
    assert chances_of_best(league) == {}
    match, *_ = schedule(league, workers=1)
    finish(match, STRENGTH)
    apply_results(league)
    assert "top places: 20 of at most 40 games" in text_of(client.get(at("league", league.slug)))

    play_out(league)
    rows = client.get(f"/api/v1/leagues/{league.slug}/ladder").json()["items"]
    assert sum(row["chance_best"] for row in rows) == pytest.approx(1)
    assert rows[0]["chance_best"] >= 0.5
    page = text_of(client.get(at("league", league.slug)))
    assert "run-off" not in page
    assert f"{rows[1]['chance_best']:.0%}" in page


def test_a_league_that_is_opened_again_has_a_new_run_off(db):
    league = closed_league(run_off_games=20)
    play_out(league)
    League.objects.filter(pk=league.pk).update(closes_at=timezone.now(), sealed_at=None)
    league.refresh_from_db()
    assert run_off.games_played(league) is None
    play_out(league)
    assert [row.games for row in standings(league).items] == [80, 80]


def test_a_season_ends_only_when_its_fit_has_every_result(db, monkeypatch):
    monkeypatch.setattr(refit, "is_small", lambda *_: False)
    league = closed_league(run_off_games=0)
    play_out(league)
    assert not league.sealed_at
    refit.refit(league)
    play_out(league)
    assert league.sealed_at


def test_fresh_games_are_played_before_the_season_ends(db):
    league = closed_league(run_off_games=0, names=["first", "second", "leaver"])
    leaver = league.versions.get(bot__name="leaver")
    retire(league.created_by, leaver)
    play_out(league)
    assert league.sealed_at
    assert [row.counted_games for row in standings(league).items] == [40, 40]
