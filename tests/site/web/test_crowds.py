"""A crowd's open pages refresh less often, rather than slow the matches."""

import re
from itertools import count

import pytest

from tests.site.factories import make_match
from tests.site.web.reading import at
from uno_arena.web import crowds


@pytest.fixture
def clock(monkeypatch):
    """Time stands still, and each refresh takes over half of the credit."""
    now, cpu = [1000.0], count(step=0.6 * crowds.CREDIT_SECONDS * crowds.SHARE)
    monkeypatch.setattr(crowds, "monotonic", lambda: now[0])
    monkeypatch.setattr(crowds, "thread_time", lambda: next(cpu))
    return now


def refresh(client, address, part="ladder"):
    return client.get(address, headers={"HX-Request": "true", "HX-Trigger": part}).status_code


def refreshing_parts(page):
    return re.findall(r'id="(\w+)"[^>]* hx-get="([^"]+)" hx-trigger="every', page.text)


def test_refreshes_past_their_share_are_skipped_until_time_has_paid_for_them(client, league, clock):
    ladder = at("league", "main")
    assert [refresh(client, ladder) for _ in range(4)] == [200, 200, 204, 204]
    clock[0] += 0.3 * crowds.CREDIT_SECONDS
    assert [refresh(client, ladder) for _ in range(2)] == [200, 204]


def test_a_skipped_refresh_costs_no_query_and_readers_are_still_served(
    client, league, version, clock, django_assert_num_queries
):
    client.force_login(version.uploaded_by)
    ladder = at("league", "main")
    refresh(client, ladder)
    refresh(client, ladder)

    pages = [ladder, at("league-matches", "main"), at("match", make_match(league).pk)]
    parts = [part for page in pages for part in refreshing_parts(client.get(page))]
    assert len(parts) == 5
    with django_assert_num_queries(0):
        assert {refresh(client, address, part) for part, address in parts} == {204}

    search = client.get(at("league", "main", q="a"), headers={"HX-Request": "true"})
    assert search.status_code == 200
    assert refresh(client, at("wall-board", "main"), "board") == 200
    assert refresh(client, at("bot", version.bot_id), "record") == 200
