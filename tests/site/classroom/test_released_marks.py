"""What can and can't change a mark once it is released."""

import csv
import io
import random
from contextlib import suppress
from datetime import timedelta
from decimal import Decimal

import pytest
from django.urls import reverse
from django.utils import timezone

from tests.site.classroom.conftest import NO_LINES_BY_HAND
from tests.site.factories import SOURCE, add_student, make_user, make_version
from tests.site.tournaments.contest import run_to_end
from uno_arena.bots.access import may_read_source
from uno_arena.classroom import grading, marking, roster
from uno_arena.classroom.history import history_of
from uno_arena.classroom.invites import accept_invite
from uno_arena.classroom.marks import baselines_of
from uno_arena.classroom.models import Mark
from uno_arena.core.errors import RefusalError
from uno_arena.entrants.teams import assign_team
from uno_arena.leagues.members import set_role
from uno_arena.workflows import accounts, rulings
from uno_arena.workflows.leagues import change_league
from uno_arena.workflows.lookup import find_upload
from uno_arena.workflows.tournaments import advance, cancel

DAY = timedelta(days=1)
RELEASED = {"ada": 10, "ben": 10, "cy": 6, "dee": 0}


@pytest.fixture
def run(course):
    change_league(course.staff, course.league, largest_team=3)
    course.hand_in()
    run = course.grade()
    marking.set_released(course.staff, run, released=True)
    return run


@pytest.fixture
def staff(course, visit):
    return visit(course.staff)


def page(name, *args):
    return reverse(name, args=args)


def listed(staff, run):
    items = staff.get(f"/api/v1/tournaments/{run.pk}/marks").json()["items"]
    return {each["username"]: each for each in items}


def marks(staff, run):
    return {name: each["mark"] for name, each in listed(staff, run).items()}


def history(staff, run):
    items = staff.get(f"/api/v1/tournaments/{run.pk}/history").json()["items"]
    return [(each["username"], each["before"], each["after"], each["reason"]) for each in items]


def gradebook(staff, run, layout):
    file = staff.get(page("gradebook", run.pk, layout, "csv")).getvalue().decode("utf-8-sig")
    return [row[0] for row in csv.reader(io.StringIO(file)) if row[0].endswith("Reed")]


def confirm(staff, address, asked):
    return staff.post(address, dict(asked.context["fields"]))


def test_moving_someone_into_a_team_and_out_again_changes_nothing(course, run, staff, visit):
    newer = make_version(course.league, course.cy, "newer")
    before = listed(staff, run)
    for team in ("Wildcats", ""):
        assign_team(course.staff, course.league, course.cy, team)
        assert listed(staff, run) == before
        assert visit(course.cy).get(f"/api/v1/versions/{newer.pk}/source").status_code == 200
    assert visit(course.cy).get("/api/v1/leagues/cs1/entry").json()["version_id"] == newer.pk
    assert history(staff, run) == []


def test_someone_taken_out_of_a_team_keeps_their_mark_and_its_matches(course, run, visit):
    assign_team(course.staff, course.league, course.ada, "")
    assign_team(course.staff, course.league, course.dee, "Wildcats")
    own = visit(course.ada).get(f"/api/v1/tournaments/{run.pk}/mark").json()
    assert (own["mark"], own["team"], own["teammates"]) == (10, "Wildcats", ["ben"])
    readers = (visit(course.ada), visit(course.dee))
    assert [each.get("/api/v1/leagues/cs1/matches").json()["count"] for each in readers] == [2, 0]


def test_a_dropped_student_keeps_their_record_but_leaves_the_gradebooks(course, run, staff, visit):
    staff.post(page("remove-student", "cs1", course.cy.pk))
    cy = listed(staff, run)["cy"]
    assert (cy["mark"], cy["status"], cy["student_id"]) == (6, "dropped", "003")
    for layout in ("canvas", "moodle"):
        assert gradebook(staff, run, layout) == ["Ada Reed", "Ben Reed", "Dee Reed"]
    for address in (page("student", "cs1", course.cy.pk), page("adjust", run.pk, course.cy.pk)):
        assert "Dropped" in staff.get(address).text
    own = [reverse("own-mark", args=[run.pk]), reverse("version", args=[cy["version_id"]])]
    assert [visit(course.cy).get(address).status_code for address in own] == [200, 200]
    invite = course.league.cohort.roster.get(user=course.cy).invite_code
    assert visit(course.cy).post(f"/api/v1/invites/{invite}").status_code == 410

    staff.post(page("return-student", "cs1", course.cy.pk))
    assert "Cy Reed" in gradebook(staff, run, "moodle")


def test_a_dropped_team_member_comes_back_to_their_team(course, run, staff):
    accounts.drop(course.staff, course.league, course.ben)
    accounts.bring_back(course.staff, course.league, course.ben)
    assert list(course.league.entrants.teams().get().people()) == [course.ada, course.ben]


def test_the_leagues_settings_reach_a_mark_only_by_a_regrade(course, run, staff):
    change_league(course.staff, course.league, closes_at=timezone.now() - DAY / 2, late_penalty=50)
    assert marks(staff, run) == RELEASED
    grading.regrade(course.staff, run, [course.cy])
    assert history(staff, run) == [("cy", 6, 3, "Graded again.")]
    assert not run.is_running


@pytest.mark.parametrize("seed", range(6))
def test_no_change_of_team_roster_or_account_moves_a_mark_or_loses_an_upload(course, run, seed):
    league, actor, chance = course.league, course.staff, random.Random(seed)
    people = [course.ada, course.ben, course.cy, course.dee]
    stored = list(Mark.objects.order_by("pk").values())

    def newcomer(_):
        people.append(make_user())
        add_student(league, "New", people[-1], student_id=people[-1].username, team="Owls")

    def list_in_a_team(user):
        row = league.cohort.roster.filter(user=user).first()
        if row:
            person = roster.Person.of(row)._replace(name="Renamed", team=team())
            roster.import_roster(actor, league, [person], previewed=True)

    def team():
        return chance.choice(["Wildcats", "Owls", "Larks", ""])

    steps = [
        *[lambda user: assign_team(actor, league, user, team())] * 4,
        *[lambda user: make_version(league, user, "bot", source=f"{SOURCE}# {chance.random()}")]
        * 2,
        lambda user: accounts.drop(actor, league, user),
        lambda user: accounts.bring_back(actor, league, user),
        lambda user: accept_invite(user, league.invite_code),
        lambda user: set_role(actor, league, user, chance.choice(["staff", "entrant"])),
        lambda user: [
            roster.remove_from_roster(actor, r) for r in league.cohort.roster.filter(user=user)
        ],
        lambda user: chance.random() < 0.4 and accounts.delete_account(user),
        list_in_a_team,
        newcomer,
    ]
    for _ in range(40):
        owners = dict(league.bots.values_list("pk", "entrant"))
        with suppress(RefusalError):
            chance.choice(steps)(chance.choice([user for user in people if user.is_active]))
        assert list(Mark.objects.order_by("pk").values()) == stored
        assert dict(league.bots.values_list("pk", "entrant")).items() >= owners.items()
        for user in filter(lambda user: user.is_active, people):
            for version in user.uploads.all():
                assert may_read_source(user, find_upload(user, version.pk))
                assert version.upload.data
    assert not league.versions.filter(erased=True, marks__isnull=False).exists()
    assert not history_of(run).exists()


def test_a_regrade_plays_a_new_entry_on_new_deals_and_keeps_the_old_mark_meanwhile(
    course, run, staff, visit
):
    better = make_version(course.league, course.dee, "better")
    assert (
        "another entry than the one that was graded: Dee Reed."
        in staff.get(page("marks", run.pk)).text
    )
    earlier = set(course.league.matches.values_list("seed", flat=True))
    for _ in range(2):  # Asking twice plays it once.
        body = {"usernames": ["dee"]}
        sent = staff.post(f"/api/v1/tournaments/{run.pk}/regrade", body, "application/json")
        assert sent.status_code == 204
    assert marks(staff, run) == RELEASED
    run_to_end(run, {"better": 300, "counter": 200})
    assert marks(staff, run) == RELEASED | {"dee": 10}
    assert history(staff, run) == [("dee", 0, 10, "Graded again.")]
    played = course.league.matches.with_seat(version=better)
    assert [match.seats.last().version.bot.name for match in played] == ["random", "counter"]
    assert earlier.isdisjoint(match.seed for match in played)
    assert visit(course.dee).get("/api/v1/leagues/cs1/matches").json()["count"] == 2
    assert "better" in staff.get(page("tournament-csv", run.pk)).getvalue().decode()


def test_a_regrade_gives_a_new_teammate_the_teams_games_and_no_second_try(course, run, staff):
    assign_team(course.staff, course.league, course.dee, "Wildcats")
    grading.regrade(course.staff, run, [course.dee, course.cy])
    dee = listed(staff, run)["dee"]
    assert (dee["mark"], dee["teammates"], advance(workers=1)) == (10, ["ada", "ben"], [])
    assert [name for name, *_ in history(staff, run)] == ["dee"]


def test_cancelling_a_regrade_leaves_the_run_as_it_was(course, run, staff):
    make_version(course.league, course.cy, "better")
    before = listed(staff, run)
    grading.regrade(course.staff, run, [course.cy])
    advance(workers=1)
    cancel(course.staff, run)
    assert (listed(staff, run), history(staff, run), run.status) == (before, [], "finished")
    grading.regrade(course.staff, run, [course.cy])
    run_to_end(run, {"better": 300, "counter": 200})
    assert marks(staff, run)["cy"] == 10


def test_only_a_student_can_be_regraded(course, run, staff):
    for name in ("outsider", "nobody", course.staff.username):
        body = {"usernames": ["ada", name]}
        sent = staff.post(f"/api/v1/tournaments/{run.pk}/regrade", body, "application/json")
        assert (sent.status_code, name in sent.json()["detail"]) == (422, True)


def test_staff_see_the_marks_that_a_ruling_would_change_and_can_undo_it(course, run, staff):
    bot = course.league.bots.get(name="pair")
    address = page("disqualify", bot.pk)
    asked = staff.post(address, {"reason": "Copied.", "whom": "entrant"})
    shown = [(name, change.before, change.after) for name, _, change in asked.context["rows"]]
    assert shown == [("Ada Reed", 10, 0), ("Ben Reed", 10, 0)]
    assert (marks(staff, run), course.league.bots.get(pk=bot.pk).disqualified) == (RELEASED, False)
    confirm(staff, address, asked)
    assert marks(staff, run) == RELEASED | {"ada": 0, "ben": 0}
    address = page("reinstate-entrant", "cs1", bot.entrant_id)
    confirm(staff, address, staff.post(address))
    assert marks(staff, run) == RELEASED
    assert history(staff, run)[::2] == [
        ("ada", 10, 0, "The entrant was disqualified: Copied."),
        ("ada", 0, 10, "The entrant was reinstated."),
    ]
    listing = staff.get(page("mark-history", run.pk)).text
    assert ("The entrant was reinstated." in listing, listing.count("Ada Reed")) == (True, 2)


def test_staff_are_asked_again_if_the_marks_have_changed_since_they_were_shown(course, run, staff):
    address = page("scheme", run.pk)
    lines = {"form-TOTAL_FORMS": 1, "form-INITIAL_FORMS": 0, **NO_LINES_BY_HAND}
    lines["form-0-baseline"] = baselines_of(run)[0].pk
    asked = staff.post(address, lines | {"form-0-win_percent": 50, "form-0-points": 7})
    assert (len(asked.context["rows"]), run.criteria.count()) == (3, 2)
    marking.adjust(course.staff, run, [course.cy], Decimal(1), "")
    asked = confirm(staff, address, asked)
    assert len(asked.context["rows"]) == 2
    confirm(staff, address, asked)
    assert marks(staff, run) == {"ada": 7, "ben": 7, "cy": 1, "dee": 0}


def test_an_extension_and_a_regrade_are_shown_first(course, run, staff):
    closes = timezone.now() - DAY / 2
    change_league(course.staff, course.league, closes_at=closes, late_hours=48, late_penalty=50)
    make_version(course.league, course.dee, "late")
    asked = staff.post(page("regrade", run.pk), {"username": ["cy", "dee"]})
    assert "What late v1 earns in new games" in asked.text
    assert (asked.context["rows"][0][2].after, run.entries.count()) == (3, 4)
    grading.regrade(course.staff, run, [course.cy])
    address = page("extend", "cs1", course.cy.pk)
    asked = staff.post(address, {"deadline": f"{closes + DAY:%Y-%m-%dT%H:%M}"})
    assert marks(staff, run)["cy"] == 3
    confirm(staff, address, asked)
    rulings.extend_deadline(course.staff, course.league, course.cy, None)
    assert history(staff, run)[1:] == [
        ("cy", 3, 6, "The deadline was extended."),
        ("cy", 6, 3, "The extension was withdrawn."),
    ]


def test_an_override_above_the_total_must_be_confirmed_or_forced(course, run, staff):
    def send(**body):
        route = f"/api/v1/tournaments/{run.pk}/marks/dee"
        return staff.put(route, body, "application/json").status_code

    assert (send(mark=500), marks(staff, run)["dee"]) == (422, 0)
    assert send(mark=11, force=True, reason="A bonus.") == send(mark=11, comment="Good.") == 204
    marking.set_released(course.staff, run, released=False)
    address = page("adjust", run.pk, course.dee.pk)
    asked = staff.post(address, {"mark": 500})
    assert ("500 is more than the scheme" in asked.text, marks(staff, run)["dee"]) == (True, 11)
    confirm(staff, address, asked)
    send(mark=None)
    assert history(staff, run) == [
        ("dee", 0, 11, "A bonus."),
        ("dee", 11, 500, "An override."),
        ("dee", 500, 0, "The override was removed."),
    ]
    assert {change.by for change in history_of(run)} == {course.staff}


def test_a_students_mark_page_does_not_read_the_class(
    course, run, visit, django_assert_max_num_queries
):
    cy = visit(course.cy)
    with django_assert_max_num_queries(25) as made:
        assert "6 out of 10" in cy.get(reverse("own-mark", args=[run.pk])).text
    read = [query["sql"] for query in made if 'FROM "classroom_mark"' in query["sql"]]
    assert [sql.endswith("LIMIT 1") for sql in read] == [True]
