from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from django.urls import reverse

from tests.site.factories import make_league, make_version
from uno_arena.core.errors import InvalidError, NotAllowedError
from uno_arena.entrants.access import check_may_enter
from uno_arena.entrants.deadlines import days_late
from uno_arena.workflows.leagues import change_league


def new_york(*moment):
    return datetime(*moment, tzinfo=ZoneInfo("America/New_York"))


def test_a_deadline_includes_all_of_the_minute_that_was_typed(owner):
    league = make_league(closes_at=new_york(2020, 3, 2, 23, 59))
    version = make_version(league, owner, received_at=new_york(2020, 3, 2, 23, 59, 37))
    times = [version.received_at, new_york(2020, 3, 3), new_york(2020, 3, 3, 23, 59, 37)]
    assert [days_late(version.bot.entrant, league, at) for at in times] == [0, 1, 1]
    assert [league.has_closed(at) for at in times[:2]] == [False, True]
    with pytest.raises(NotAllowedError, match="closed at"):
        check_may_enter(owner, league, times[1])


@pytest.mark.parametrize(
    ("deadline", "upload", "days"),
    [
        ((2026, 10, 31, 20), (2026, 11, 1, 19, 30), 1),  # The clocks went back that night.
        ((2026, 10, 31, 20), (2026, 11, 1, 20, 30), 2),
        ((2026, 3, 7, 20), (2026, 3, 8, 19, 30), 1),  # They went forward.
        ((2026, 3, 7, 20), (2026, 3, 8, 20, 30), 2),
    ],
)
def test_late_days_go_by_the_leagues_clocks(db, deadline, upload, days):
    league = make_league(closes_at=new_york(*deadline), time_zone="America/New_York")
    league.refresh_from_db()
    assert days_late(None, league, new_york(*upload)) == days


def test_the_zone_is_the_one_in_which_the_deadline_was_typed(league, staff, client):
    client.force_login(staff)
    address = reverse("settings", args=[league.slug])

    def save(closes, zone):
        form = client.get(address).context["form"]
        fields = {each.name: each.value() for each in form if each.value() not in (None, False)}
        assert client.post(address, fields | {"closes_at": closes, "zone": zone}).status_code == 302
        league.refresh_from_db()
        return league.time_zone

    assert save("2026-10-31T20:00", "America/New_York") == "America/New_York"
    assert save("2026-11-01T01:00", "Europe/Paris") == "America/New_York"
    assert league.closes_at - new_york(2026, 10, 31, 20) == timedelta()
    assert save("2026-11-02T01:00", "Europe/Paris") == "Europe/Paris"
    with pytest.raises(InvalidError, match="time zone"):
        change_league(staff, league, time_zone="../Mars")
