"""A league chooses among the packages that the site offers, and its jobs go where those are."""

import io
from importlib.metadata import version

import pytest

from sandbox.limits import Limits
from tests.site.factories import SOURCE, make_league, make_match, make_version
from tests.site.jobs import add_worker
from tests.site.leagues.test_manage_pages import send
from tests.site.web.reading import at, text_of
from uno_arena.accounts.tokens import issue_token
from uno_arena.flags.screening import hurry
from uno_arena.jobs.capacity import Capacity
from uno_arena.jobs.models import Job
from uno_arena.leagues import packages
from uno_arena.leagues.models import League
from uno_arena.practice.trials import start_trial
from uno_arena.workflows.next_term import copy_league


@pytest.fixture(autouse=True)
def offer(db, settings, monkeypatch):
    """`rich` stands in for onnxruntime, which has no wheel for some supported Pythons."""
    settings.BOT_PACKAGES = ("absent", "requests", "rich")
    monkeypatch.setattr(packages, "USUAL", ("rich",))


@pytest.fixture
def create(client, admin):
    bearer = {"Authorization": f"Bearer {issue_token(admin)[1]}"}
    return lambda **terms: client.post(
        "/api/v1/leagues",
        {"slug": "cup", "name": "Cup"} | terms,
        "application/json",
        headers=bearer,
    )


@pytest.mark.parametrize(
    ("terms", "names"),
    [
        ({}, ["rich"]),
        ({"limits": {"files": 9}}, ["rich"]),
        ({"packages": []}, []),
        ({"packages": ["Requests"]}, ["requests"]),
    ],
)
def test_a_new_league_has_the_usual_package_unless_it_chooses(create, terms, names):
    league = create(**terms).json()
    assert league["packages"] == {name: version(name) for name in names}
    assert all(isinstance(value, bool | float) for value in league["limits"].values())


@pytest.mark.parametrize("name", ["absent", "django"])
def test_a_package_must_be_both_installed_and_offered(create, name):
    refusal = create(packages=[name])
    assert 400 <= refusal.status_code < 500
    assert f"doesn't offer {name}. It offers requests, rich." in refusal.text


def test_the_form_chooses_and_the_rules_page_gives_the_versions(client, admin):
    client.force_login(admin)
    send(client, at("new-league"), name="Cup", slug="cup", packages=["requests"])
    shown = " ".join(text_of(client.get(at("league-rules", "cup"))).split())
    assert f"numpy {version('numpy')} requests {version('requests')}" in shown
    league = League.objects.get(slug="cup")
    assert copy_league(admin, league, slug="next", name="Next").packages == league.packages


def test_an_older_league_gains_no_package_when_its_form_is_saved(client, league, staff):
    del league.limits["packages"]
    league.save()
    client.force_login(staff)
    assert send(client, at("settings", league.slug), name="Renamed").status_code == 302
    league.refresh_from_db()
    assert (league.name, league.packages) == ("Renamed", {})


def test_a_league_keeps_a_package_that_is_no_longer_offered(client, league, staff, settings):
    settings.BOT_PACKAGES = ()
    client.force_login(staff)
    assert send(client, at("settings", league.slug), name="Renamed").status_code == 302
    assert "Missing from this site" in client.get(at("league-rules", league.slug)).text


def test_a_worker_that_lacks_a_package_takes_none_of_its_leagues_jobs(league, owner):
    def jobs_in(league):
        before = set(Job.objects.unfinished())
        make_match(league)
        make_version(league, status="checking")
        start_trial(owner, league, "random", io.BytesIO(SOURCE.encode()), "bot.py")
        hurry(league)
        return set(Job.objects.unfinished()) - before

    needing, free = jobs_in(league), jobs_in(make_league(limits=Limits()))
    assert len({job.kind for job in needing}) == len(free) == 4
    add_worker("without", packages={})
    assert {job for job in needing | free if Capacity().has_room(job)} == free
    add_worker("with")
    assert {Capacity().suits(job, "with") for job in needing} == {True}
    assert {Capacity().suits(job, "without") for job in needing} == {False}
