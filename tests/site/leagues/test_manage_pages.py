import io
import zipfile
from datetime import UTC, datetime, timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from django.utils import timezone

from arena.rules.reading import make_rules
from tests.site.factories import add_student, make_match, make_version
from tests.site.ladder.scripted import finish, ratings
from tests.site.tournaments.contest import entries
from uno_arena.ladder.results import apply_results
from uno_arena.leagues.members import join
from uno_arena.leagues.models import League


def url(name, *args):
    return reverse(name, args=args)


def send(client, address, **changes):
    """Send a page's form back as a browser would, with these fields changed."""
    form = client.get(address).context["form"]
    shown = {field.name: field.value() for field in form if field.value() not in (None, False)}
    for name, value in shown.items():
        if isinstance(value, datetime):
            shown[name] = f"{value:%Y-%m-%dT%H:%M}"
    return client.post(address, shown | changes)


def errors(response):
    return {name: " ".join(texts) for name, texts in response.context["form"].errors.items()}


@pytest.fixture
def desk(client, staff):
    client.force_login(staff)
    return client


@pytest.fixture
def create(client, admin):
    client.force_login(admin)
    return lambda **fields: send(client, url("new-league"), name="Cup", slug="cup", **fields)


def test_a_new_league_is_private_has_house_bots_and_takes_its_presets_options(create):
    create(preset="house", jump_in="off", target=" 1,000 ", players=4, memory_mib=512)
    league = League.objects.get(slug="cup")
    assert league.rule_set == make_rules({"preset": "house", "jump_in": False, "target": 1000})
    assert (league.public, league.players, league.sandbox_limits.memory_mib) == (False, 4, 512)
    assert league.bots.filter(house=True).exists()


def test_a_league_can_leave_out_the_simulation_kernel(create, client):
    create(no_kernel="on")
    assert not League.objects.get(slug="cup").sandbox_limits.kernel
    assert "Left out" in client.get(reverse("league-rules", args=["cup"])).content.decode()


def test_times_are_read_in_the_zone_that_the_form_names(create):
    create(closes_at="2031-07-01T23:59", zone="America/New_York")
    assert League.objects.get(slug="cup").closes_at == datetime(2031, 7, 2, 3, 59, tzinfo=UTC)


@pytest.mark.parametrize(
    ("fields", "where", "message"),
    [
        ({"scoring": "rounds"}, "rounds", "needs a fixed number of rounds"),
        ({"target": "lots"}, "target", "whole number"),
        ({"partners": "on"}, "players", "needs four players"),
        ({"scratch_mib": 200}, "scratch_mib", "half of memory_mib"),
        ({"cpu_seconds": "nan"}, "cpu_seconds", "Enter a number"),
        ({"game_budget": 10}, "game_budget", "must cover"),
        ({"closes_at": "2031-03-30T02:30", "zone": "Europe/Paris"}, "closes_at", "ambiguous"),
        ({"closes_at": "9999-12-31T23:59", "zone": "America/Lima"}, "closes_at", "between"),
        ({"closes_at": "2031-01-01T00:00", "zone": "../etc"}, "zone", "valid choice"),
        ({"opens_at": "2031-01-02T00:00", "closes_at": "2031-01-01T00:00"}, "closes_at", "after"),
        ({"description": "a\0b"}, "description", "Null characters"),
    ],
)
def test_a_wrong_term_is_explained_beside_its_field(create, fields, where, message):
    assert message in errors(create(**fields))[where]
    assert not League.objects.filter(slug="cup").exists()


def test_only_an_organiser_creates_a_league(client, outsider):
    client.force_login(outsider)
    assert client.get(url("new-league")).status_code == 403


def test_saving_the_settings_untouched_changes_nothing(desk, league):
    league.rules = make_rules({"preset": "house", "stacking": False, "rounds": 5}).as_dict()
    league.closes_at = timezone.now()
    league.save()
    before = League.objects.values().get()
    assert send(desk, url("settings", "main")).status_code == 302
    assert League.objects.values().get() == before


def test_fixed_rules_are_not_offered_and_cannot_be_sent(desk, league):
    League.objects.update(rules_fixed_at=timezone.now())
    send(desk, url("settings", "main"), name="Renamed", preset="attack", players=3)
    league.refresh_from_db()
    assert (league.name, league.rule_set.preset, league.players) == ("Renamed", "classic", 2)


def test_closing_and_then_extending_one_deadline(desk, league, owner):
    join(owner, league)
    desk.post(url("close", "main"))
    league.refresh_from_db()
    assert league.has_closed()
    until = timezone.now().replace(second=0, microsecond=0) + timedelta(days=1)
    desk.post(url("extend", "main", owner.pk), {"deadline": f"{until:%Y-%m-%dT%H:%M}"})
    assert league.entrants.get(contact=owner).deadline == until


def test_the_invite_link_can_be_replaced(desk, league):
    old = desk.get(url("manage", "main")).context["invite"]
    assert desk.post(url("renew-invite", "main"), follow=True).context["invite"] != old


def test_staff_are_added_by_name_but_the_last_cannot_leave(desk, league, staff, owner):
    assert "No account" in errors(desk.post(url("staff", "main"), {"user": "nobody"}))["user"]
    answer = desk.post(url("remove-staff", "main", staff.pk), follow=True)
    assert "no staff" in answer.text
    desk.post(url("staff", "main"), {"user": "OWNER"})
    desk.post(url("remove-staff", "main", staff.pk))
    assert [member.user for member in league.memberships.filter(role="staff")] == [owner]


def test_the_entrants_page_takes_no_more_queries_for_more_people(desk, league):
    counts = []
    for people in (1, 15):
        for index in range(league.cohort.roster.count(), people):
            add_student(league, f"Person {index}", make_version(league).uploaded_by)
        with CaptureQueriesContext(connection) as queries:
            assert desk.get(url("entrants", "main")).text.count("Person ") == people
        counts.append(len(queries))
    assert counts[0] == counts[1] <= 17


def test_void_disqualify_reinstate_and_rebuild_from_the_pages(desk, league):
    first, second = finish(make_match(league)), finish(make_match(league))
    apply_results(league)
    desk.post(url("void", first.pk), {"reason": "The host was failing."})
    kept = ratings(league)
    assert len(kept) == 2
    bot = second.seats.first().version.bot
    assert "Reinstate" in desk.post(url("disqualify", bot.pk), {"reason": "X"}, follow=True).text
    assert ratings(league) == {}
    desk.post(url("reinstate", bot.pk))
    desk.post(url("rebuild", "main"))
    assert ratings(league) == kept


def test_the_exports_download(desk, league):
    entries(league, "ab")
    sheet, sources = desk.get(url("ladder-csv", "main")), desk.get(url("sources", "main"))
    assert sheet["Content-Disposition"] == 'attachment; filename="main-ladder.csv"'
    assert sheet.getvalue().count(b"\n") == 3
    assert len(zipfile.ZipFile(io.BytesIO(sources.getvalue())).namelist()) == 3
