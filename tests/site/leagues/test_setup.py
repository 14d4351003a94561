from datetime import timedelta

import pytest
from django.utils import timezone

from arena.house import HOUSE_BOTS
from arena.rules.reading import make_rules
from sandbox.limits import Limits
from tests.site.factories import make_match, make_version, play
from uno_arena.bots.house import add_house_bots, house_versions
from uno_arena.core.errors import ConflictError, InvalidError, NotAllowedError
from uno_arena.ladder.history import skill_of
from uno_arena.ladder.results import apply_results
from uno_arena.leagues.access import is_staff
from uno_arena.leagues.models import League
from uno_arena.workflows.leagues import change_league, open_league

NOW = timezone.now()
HOUSE_RULES = make_rules({"preset": "house"})


def test_an_organiser_opens_a_league_that_has_the_house_bots_and_them_as_staff(owner):
    with pytest.raises(NotAllowedError, match="Ask an admin"):
        open_league(owner, slug="club", name="Club")
    owner.is_organiser = True
    league = open_league(owner, slug="Club", name="Club\0", rules=HOUSE_RULES, players=4)
    league.refresh_from_db()
    assert (league.slug, league.rule_set, league.players) == ("club", HOUSE_RULES, 4)
    assert house_versions(league).keys() == HOUSE_BOTS.keys()
    assert is_staff(owner, league)


@pytest.mark.parametrize(
    ("field", "terms"),
    [
        ("slug", {"slug": "no spaces"}),
        ("slug", {"slug": "a\0"}),
        ("name", {"name": ""}),
        ("name", {"name": "x" * 81}),
        ("players", {"players": 11}),
        ("players", {"players": 3, "rules": make_rules({"partners": True})}),
        ("games_per_match", {"games_per_match": 10**30}),
        ("active_bots", {"active_bots": 0}),
        ("game_budget", {"game_budget": 599}),
        ("closes_at", {"opens_at": NOW, "closes_at": NOW}),
    ],
)
def test_impossible_terms_are_refused_by_name(admin, field, terms):
    with pytest.raises(InvalidError) as refusal:
        open_league(admin, **{"slug": "club", "name": "Club", **terms})
    assert refusal.value.field == field
    assert not League.objects.exists()


def test_a_slug_is_taken_once(admin, league):
    with pytest.raises(ConflictError, match="taken"):
        open_league(admin, slug="MAIN", name="Another")


def test_only_staff_change_a_league(league, outsider):
    with pytest.raises(NotAllowedError):
        change_league(outsider, league, name="Mine")


def test_new_rules_void_what_the_house_bots_played_under_the_old(league, staff):
    add_house_bots(league)
    pair = list(house_versions(league).values())[:2]
    played, queued = play(make_match(league, pair)), make_match(league, pair)
    apply_results(league)
    change_league(staff, league, name="Renamed")
    assert skill_of(pair[0])[1] == 4

    change_league(staff, league, rules=HOUSE_RULES)
    assert set(league.matches.values_list("pk", "status")) == {
        (played.pk, "void"),
        (queued.pk, "void"),
    }
    assert skill_of(pair[0])[1] == 0
    assert make_match(league, pair).rule_set == HOUSE_RULES != played.rule_set


@pytest.mark.parametrize("terms", [{"rules": HOUSE_RULES}, {"players": 3}])
def test_the_game_is_fixed_once_an_entrant_has_a_rated_game(league, staff, terms):
    match = play(make_match(league, [make_version(league), make_version(league)]))
    with pytest.raises(ConflictError, match="fixed"):
        change_league(staff, league, name="Renamed", **terms)
    change_league(staff, league, rules=league.rule_set, players=2, limits=Limits(memory_mib=512))
    match.refresh_from_db()
    assert (league.name, league.sandbox_limits.memory_mib) == ("Main", 512)
    assert match.status == "finished"


def test_only_a_later_closing_time_reopens_a_sealed_season(league, staff):
    League.objects.update(closes_at=NOW - timedelta(days=1), sealed_at=NOW)
    change_league(staff, league, name="Last year", closes_at=NOW - timedelta(days=2))
    assert league.sealed_at
    change_league(staff, league, closes_at=NOW + timedelta(days=1))
    assert league.sealed_at is None
