import re

import pytest
from django.urls import reverse

from tests.site.factories import make_match
from tests.site.ladder.scripted import finish
from tests.site.tournaments.contest import entries, run_to_end, started
from uno_arena.bots.house import add_house_bots, house_versions
from uno_arena.workflows.tournaments import advance

FORMATS = ["round-robin", "swiss", "single-elimination", "double-elimination"]


def address(tournament):
    return reverse("tournament", args=[tournament.pk])


def start_as_planned(client, where, plan):
    fields = {}
    for name, value in re.findall(r'type="hidden" name="(\w+)" value="(.*?)"', plan.text):
        fields.setdefault(name, []).append(value)
    return client.post(where, fields | {"start": ""}, follow=True)


def test_the_plan_shows_the_estimate_and_only_its_button_starts(client, league, staff):
    a, b, *_ = entries(league, "abcde")
    finish(make_match(league, [a, b]))
    client.force_login(staff)
    where = reverse("new-tournament", args=["main"])
    plan = client.post(where, {"name": "Cup", "format": "round-robin", "games": 400, "top": 4})
    assert "6, of 400 games each" in plan.text
    assert "About 10 minutes" in plan.text
    assert not league.tournaments.exists()
    assert "0 of 6 duels decided" in start_as_planned(client, where, plan).text


def test_a_refused_plan_says_why(client, league, staff):
    client.force_login(staff)
    fields = {"name": "Cup", "format": "swiss", "games": 100, "start": ""}
    answer = client.post(reverse("new-tournament", args=["main"]), fields)
    assert "needs two entrants" in answer.text


@pytest.mark.parametrize("format_", FORMATS)
def test_a_spectator_watches_it_fill_until_it_stops_polling(
    client, league, staff, format_, django_assert_max_num_queries
):
    entries(league, "abcde")
    tournament = started(staff, league, format_)
    advance(workers=1)
    live = client.get(address(tournament), headers={"HX-Request": "true"}).text
    assert "hx-trigger" in live
    assert "playing" in live
    assert "<html" not in live
    run_to_end(tournament, {"e": 100})
    with django_assert_max_num_queries(6):
        page = client.get(address(tournament)).text
    assert "<b>e</b>, by owner-e, wins Final." in page
    assert "hx-trigger" not in page
    decided, planned = re.search(r"(\d+) of (\d+) duels decided", page).groups()
    assert int(decided) == int(planned) == tournament.duels.filter(state="played").count()
    for match in league.matches.all():
        assert f'href="{reverse("match", args=[match.pk])}"' in page


def test_cancelling_from_the_page(client, league, staff):
    entries(league, "abc")
    tournament = started(staff, league, "swiss")
    advance(workers=1)
    client.force_login(staff)
    assert "Cancelled" in client.post(address(tournament) + "cancel/", follow=True).text


def test_a_grading_run_is_planned_shown_and_exported_for_the_staff_alone(client, league, staff):
    add_house_bots(league)
    a, _ = entries(league, "ab")
    client.force_login(staff)
    where = reverse("new-grading", args=["main"])
    baselines = [house_versions(league)[name].pk for name in ("random", "counter")]
    plan = client.post(where, {"name": "Marks", "games": 10, "baselines": baselines})
    start_as_planned(client, where, plan)
    run = run_to_end(league.tournaments.get(), {"a": 100})
    assert "72.2% to 100.0%" in client.get(address(run)).text
    assert b"win_rate vs counter" in client.get(address(run) + "results.csv").getvalue()

    client.force_login(a.uploaded_by)
    assert client.get(address(run)).status_code == 404
    assert "Marks" not in client.get(reverse("tournaments", args=["main"])).text
