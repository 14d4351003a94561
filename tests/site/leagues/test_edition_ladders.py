"""A league on each edition pairs its house bots, plays their games and ranks them."""

import pytest

from arena.editions import PRESETS
from arena.house import HOUSE_BOTS
from arena.records.record import Record
from arena.rules.reading import make_rules
from sandbox.host.report import BotReport, Outcome
from tests.arena.local import house, play
from tests.site.factories import claim, make_league, plan_of
from uno_arena.bots.house import add_house_bots
from uno_arena.core.errors import InvalidError
from uno_arena.ladder.results import apply_results
from uno_arena.ladder.scheduling import schedule
from uno_arena.ladder.standings import standings
from uno_arena.matches.models import Match
from uno_arena.matches.results import finish_match


def play_in_this_process(match):
    plan = plan_of(match)
    record = play(list(map(house, plan.bots)), plan.games, plan.seed, **plan.rules.as_dict())
    reports = (BotReport(failure=None, cause="", cpu_seconds=0.1, decisions=100, notes=()),) * 2
    finish_match(claim(match), Outcome(Record(plan, record.games), reports, 1.0))
    return record


@pytest.mark.parametrize("preset", [name for name, each in PRESETS.items() if each.since > 1])
def test_the_house_bots_are_ranked_without_a_fault(db, preset):
    rules = make_rules({"preset": preset, "rounds": 1})
    league = make_league(rules=rules, games_per_match=2, placing_games=2, game_budget=2)
    add_house_bots(league)
    while schedule(league, workers=1):
        for match in league.matches.filter(status=Match.Status.QUEUED):
            assert [totals.faults for totals in play_in_this_process(match).totals()] == [0, 0]
        apply_results(league)
    ranked = {row.version.bot.name for row in standings(league).items if not row.provisional}
    assert ranked == set(HOUSE_BOTS)


def test_a_league_cannot_seat_more_than_its_edition_does(db):
    with pytest.raises(InvalidError, match="blast seats 2 to 6 players, not 7"):
        make_league(rules=make_rules({"preset": "blast"}), players=7)
