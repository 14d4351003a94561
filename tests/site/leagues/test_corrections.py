"""A site that was started under the first rules, after an upgrade that corrects them."""

import json
from datetime import timedelta

import pytest
from django.utils import timezone

from arena.rules import Rules
from arena.rules.revisions import write_rules
from tests.site.factories import make_league, make_match, play
from tests.site.web.reading import at, text_of
from uno_arena.ladder.scheduling import schedule
from uno_arena.leagues.models import League
from uno_arena.matches.models import Match
from uno_arena.workflows.leagues import change_league

FIRST = Rules(rounds=1, false_uno_limit=None, turn_limit=None, keep_penalties=False)
CORRECTED = Rules(rounds=1)
YESTERDAY = timezone.now() - timedelta(days=1)


def as_released(league, **fields):
    """Its row as the first release wrote it, which no operation of this one does."""
    League.objects.filter(pk=league.pk).update(rules=write_rules(FIRST), **fields)
    league.refresh_from_db()
    return league


def test_an_open_league_takes_the_corrections_for_new_matches_and_says_so(client, league):
    match = make_match(as_released(league))
    assert (match.rule_set, match.revision) == (CORRECTED, 2)
    page = text_of(client.get(at("league-rules", league.slug)))
    assert "New matches in this league are played with these corrections" in page
    assert "false_uno_limit The most false calls" in page
    assert "Not classic" not in page.replace("rounds Not classic", "")
    assert client.get("/api/v1/leagues/main").json()["rules"] == CORRECTED.as_dict()


def test_a_new_league_has_no_notice_and_may_choose_the_earlier_rules(client, db):
    league = make_league(rules=FIRST)
    assert make_match(league).rule_set == FIRST
    assert "corrections" not in text_of(client.get(at("league-rules", league.slug)))


def test_an_ended_season_keeps_its_rules_until_it_is_opened_again(client, league, staff):
    as_released(league, closes_at=YESTERDAY, sealed_at=YESTERDAY)
    assert league.rule_set == FIRST
    assert "it keeps the rules that it had" in text_of(client.get(at("league-rules", league.slug)))
    change_league(staff, league, closes_at=None)
    assert league.rule_set == CORRECTED


def test_a_season_that_ends_after_the_upgrade_keeps_the_corrections(league):
    schedule(as_released(league, closes_at=YESTERDAY), workers=1)
    league.refresh_from_db()
    assert league.sealed_at
    assert league.rule_set == CORRECTED


@pytest.mark.parametrize("kind", Match.Kind)
def test_a_match_that_was_already_queued_is_played_under_its_own_rules(client, db, kind):
    league = make_league(rules=FIRST)
    queued = make_match(league, kind=kind, rated=kind == Match.Kind.LADDER, games=2)
    assert (queued.revision, queued.rules) == (1, write_rules(FIRST))
    schedule(as_released(league), workers=1)

    match = play(queued)
    line = json.loads(client.get(f"/api/v1/matches/{match.pk}/log").getvalue().splitlines()[0])
    assert (line["revision"], line["rules"]) == (1, write_rules(FIRST))
