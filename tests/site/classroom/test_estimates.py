"""A scheme that students read from the start, and what each upload would earn under it."""

from datetime import timedelta

import pytest
from django.utils import timezone

from tests.site.api.conftest import Caller
from tests.site.factories import job_of, make_version
from tests.site.ladder.scripted import finish
from tests.site.tournaments.contest import run_to_end
from tests.site.web.reading import at, keeps_refreshing, text_of
from uno_arena.bots.house import add_house_bots, house_versions
from uno_arena.classroom.estimates import start_estimate
from uno_arena.classroom.runs import plan_grading, start_run
from uno_arena.classroom.stopping import ESTIMATE_GAMES
from uno_arena.workflows.leagues import change_league

STRENGTH = {"solo": 100, "counter": 200}


def play_out(league):
    return [finish(match, STRENGTH) for match in league.matches.pending()]


def test_a_script_sets_a_scheme_that_students_can_read(course):
    add_house_bots(course.league)
    staff, random = Caller(course.staff), house_versions(course.league)["random"]
    target = {"baseline_id": random.pk, "win_percent": 62.5, "points": 7}
    _, solo = course.hand_in()

    def put(*lines, caller=staff):
        return caller.send("put", "/leagues/cs1/scheme", lines=list(lines)).status_code

    assert put(target, {"title": "Report", "points": 3}) == 204
    assert put(caller=Caller(course.cy)) == 403
    for wrong in ({"baseline_id": solo.pk}, {"baseline_id": 10**6}, {"win_percent": None}):
        assert put(target | wrong) == 422
    assert put({"points": 1}) == put(*[{"title": "Twice", "points": 1}] * 2) == 422
    assert Caller(course.dee).get("/leagues/cs1/scheme").json()["lines"] == [
        target | {"title": ""},
        {"baseline_id": None, "win_percent": None, "title": "Report", "points": 3},
    ]


def test_the_assignment_page_leads_with_the_brief_the_entry_and_the_targets(course, visit):
    change_league(course.staff, course.league, description="The brief.")
    course.set_scheme(Style=2)
    _, solo = course.hand_in()
    cy, page = visit(course.cy), at("league", "cs1")
    assert "Win 50% against counter" in text_of(visit(course.dee).get(page))
    assert keeps_refreshing(cy.get(at("estimate", solo.pk)))
    play_out(course.league)
    assert not keeps_refreshing(cy.get(at("estimate", solo.pk)))
    shown = text_of(cy.get(page))
    order = ["The brief.", "Deadline", "solo v1", "Estimated mark: 6 out of 12", "Yet to play"]
    assert sorted(order, key=shown.index) == order
    assert "It won 100% of 400 games. Its chance of meeting this at grading is >99%" in shown
    assert "Estimated mark: 6" in text_of(cy.get(at("version", solo.pk)))


def test_an_estimate_is_private_on_its_own_deals_and_paid_for_by_its_entrant(course):
    _, solo = course.hand_in()
    route, cy = f"/versions/{solo.pk}/estimate", Caller(course.cy)
    assert cy.get(route).status_code == 404
    course.set_scheme()
    start_estimate(solo)
    assert [cy.get(route).json()["status"] for _ in range(2)] == ["waiting"] * 2
    matches = play_out(course.league)
    assert [(job_of(match).share, match.rated) for match in matches] == [
        (solo.bot.share, False)
    ] * 2
    said = Caller(course.staff).get(route).json()
    assert (said["status"], said["mark"], said["out_of"]) == ("ready", 6, 10)
    assert [
        (a["baseline"], a["wins"], a["games"], a["met"], round(a["chance"]))
        for a in said["attempts"]
    ] == [
        (0, ESTIMATE_GAMES, ESTIMATE_GAMES, True, 1),
        (1, 0, ESTIMATE_GAMES, False, 0),
    ]
    assert Caller(course.ada).get(route).status_code == 403
    assert cy.get("/leagues/cs1/matches").json()["count"] == 0
    run_to_end(start_run(plan_grading(course.staff, course.league, name="Marks")), STRENGTH)
    grading = course.league.matches.filter(kind="grading").values_list("seed", flat=True)
    assert {match.seed for match in matches}.isdisjoint(grading)


def test_a_new_target_reuses_the_games_and_a_new_baseline_adds_only_its_own(course):
    _, solo = course.hand_in()
    course.set_scheme(counter=None)
    start_estimate(solo)
    play_out(course.league)
    course.set_scheme(random=90, counter=0)
    assert Caller(course.cy).get(f"/versions/{solo.pk}/estimate").json()["status"] == "waiting"
    assert [match.seats.last().version.bot.name for match in play_out(course.league)] == ["counter"]
    assert Caller(course.cy).get(f"/versions/{solo.pk}/estimate").json()["mark"] == 10


def test_a_newer_upload_takes_the_place_of_an_older_ones_waiting_games(course):
    course.set_scheme()
    for _ in range(3):
        start_estimate(newest := make_version(course.league, course.cy, "solo"))
    assert {match.seats.first().version for match in course.league.matches.pending()} == {newest}


def test_a_late_uploads_estimate_has_its_penalty(course):
    closed = timezone.now() - timedelta(hours=1)
    change_league(course.staff, course.league, closes_at=closed, late_hours=5, late_penalty=25)
    course.set_scheme()
    start_estimate(late := make_version(course.league, course.cy, "solo"))
    play_out(course.league)
    assert Caller(course.cy).get(f"/versions/{late.pk}/estimate").json()["mark"] == 4.5


@pytest.mark.parametrize(("status", "answer"), [("checking", 200), ("rejected", 409)])
def test_nothing_is_played_for_an_upload_that_has_not_passed(course, status, answer):
    course.set_scheme()
    version = make_version(course.league, course.cy, status=status)
    said = Caller(course.cy).get(f"/versions/{version.pk}/estimate")
    assert (said.status_code, said.json().get("status", "waiting")) == (answer, "waiting")
    assert not course.league.matches.exists()
