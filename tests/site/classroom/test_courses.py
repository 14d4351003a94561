"""A course has one roster, staff and gradebook, and several assignments."""

import csv
import io
from decimal import Decimal

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from tests.site.api.conftest import Caller
from tests.site.factories import PASSWORD, SOURCE, add_student, make_league, make_user, make_version
from tests.site.tournaments.contest import run_to_end
from tests.site.web.reading import at, text_of
from uno_arena.accounts.models import User
from uno_arena.accounts.users import find_user
from uno_arena.bots.house import house_versions
from uno_arena.classroom import marking
from uno_arena.classroom.courses import create_course
from uno_arena.classroom.invites import accept_invite
from uno_arena.classroom.models import Course, Criterion, Mark, RosterEntry
from uno_arena.classroom.roster import Person, import_roster
from uno_arena.classroom.runs import plan_grading, start_run
from uno_arena.classroom.schemes import save_scheme
from uno_arena.core.errors import ConflictError, NotAllowedError
from uno_arena.entrants.access import check_may_enter
from uno_arena.entrants.teams import assign_team
from uno_arena.flags.handouts import add_handout
from uno_arena.leagues.members import set_role, staff_may_reset_password
from uno_arena.leagues.models import Cohort, League, Membership
from uno_arena.workflows import accounts
from uno_arena.workflows.leagues import delete_league, open_league, set_archived
from uno_arena.workflows.next_term import copy_course


@pytest.fixture
def uno(course):
    return create_course(course.staff, slug="uno", name="Uno 101", first=course.league)


def assignment(uno, slug="cs2", **terms):
    teacher = uno.cohort.memberships.order_by("pk")[0].user
    terms = {"name": slug.capitalize(), "public": False, "largest_team": 2, **terms}
    return open_league(teacher, slug=slug, course=uno, **terms)


def teams(league):
    places = league.team_members.values_list("user__username", "team__team_name")
    return dict(places)


def grade(league, points, strength):
    random = house_versions(league)["random"]
    save_scheme(
        league.created_by, league, [Criterion(baseline=random, win_percent=50, points=points)]
    )
    return run_to_end(start_run(plan_grading(league.created_by, league, name="Marks")), strength)


def test_a_script_makes_a_course_whose_students_join_once(db, owner, outsider):
    teacher = Caller(make_league().created_by)
    assert Caller(owner).send("post", "/courses", slug="uno", name="Uno").status_code == 403
    made = teacher.send("post", "/courses", slug="uno", name="Uno")
    assert (made.status_code, made.json()) == (
        201,
        {"slug": "uno", "name": "Uno", "assignments": []},
    )
    assert teacher.send("post", "/courses", slug="UNO", name="Again").status_code == 409
    listed = io.BytesIO(b"Name,ID,Team\nOli,1,Owls\nPat,2,Owls")
    oli, _ = teacher.client.post("/api/v1/courses/uno/roster", {"file": listed}).json()["items"]
    assert Caller(owner).send("post", f"/invites/{oli['invite_code']}").json()["slug"] == "uno"

    for slug, size in (("one", 1), ("two", 2)):
        terms = {"slug": slug, "name": slug, "course": "uno", "largest_team": size}
        assert Caller(owner).send("post", "/leagues", **terms).status_code == 403
        assert teacher.send("post", "/leagues", **terms).json()["course"] == "uno"
        assert Caller(owner).upload(league=slug).status_code == 201
        assert Caller(outsider).get(f"/leagues/{slug}").status_code == 404
    teacher.client.post("/api/v1/leagues/one/roster", {"file": io.BytesIO(b"Name,ID\nQuin,3")})
    rosters = [teacher.get(f"{at}/roster").json() for at in ("/courses/uno", "/leagues/two")]
    assert rosters[0] == rosters[1]
    assert [(row["name"], row["team"]) for row in rosters[0]["items"]] == [
        ("Oli", "Owls"),
        ("Pat", "Owls"),
        ("Quin", ""),
    ]
    assert [teams(each) for each in Course.objects.get().assignments] == [{}, {"owner": "Owls"}]


def test_teams_are_carried_over_or_formed_anew_and_then_change_apart(course, uno):
    late = add_student(course.league, "Eve", student_id="9", team="Larks")
    kept, anew = assignment(uno, teams_from=course.league), assignment(uno, "cs3")
    accept_invite(course.outsider, late.invite_code)
    first = {"ada": "Wildcats", "ben": "Wildcats", "outsider": "Larks"}
    assert [teams(each) for each in (course.league, kept, anew)] == [first, first, {}]
    assign_team(course.staff, kept, course.ben, "Larks")
    import_roster(course.staff, anew, [Person(student_id="001", team="Owls")])
    assert [teams(each) for each in (course.league, kept, anew)] == [
        first,
        first | {"ben": "Larks"},
        {"ada": "Owls"},
    ]
    with pytest.raises(ConflictError, match="more members"):
        assignment(uno, "cs4", teams_from=course.league, largest_team=1)
    assert uno.assignments.count() == 3


def test_a_dropped_student_leaves_every_assignment_and_comes_back_to_each_team(course, uno, visit):
    second = assignment(uno)
    assign_team(course.staff, second, course.ben, "Owls")
    accounts.drop(course.staff, second, course.ben)
    pages = [at("league", "cs1"), at("league", "cs2"), at("course", "uno")]
    assert [visit(course.ben).get(page).status_code for page in pages] == [404] * 3
    accounts.bring_back(course.staff, course.league, course.ben)
    assert (teams(course.league)["ben"], teams(second)["ben"]) == ("Wildcats", "Owls")


def test_a_public_assignment_is_no_way_into_a_private_one(course, uno):
    public = assignment(uno, public=True)
    check_may_enter(course.cy, public)
    with pytest.raises(NotAllowedError, match="invite"):
        check_may_enter(course.outsider, public)


def test_the_gradebook_has_a_column_for_each_assignment_in_one_file(course, uno, visit):
    course.hand_in()
    first, second = course.grade(), assignment(uno, name="Final Grade")
    assignment(uno, "cs3")
    make_version(second, course.cy, "solo"), make_version(second, course.dee, "weak")
    run = grade(second, 20, {"solo": 100, "weak": -100})
    marking.adjust(course.staff, run, [course.ada], Decimal("2.5"), "=Ill")
    accounts.drop(course.staff, second, course.ben)

    def file(layout):
        data = visit(course.staff).get(at("course-file", "uno", layout, "csv")).getvalue()
        return list(csv.reader(io.StringIO(data.decode("utf-8-sig"))))

    assert [[row[0], *row[5:]] for row in file("marks")] == [
        ["name", "Cs1", "Final Grade", "total", "out_of"],
        ["Ada Reed", "10", "2.5", "12.5", "30"],
        ["Cy Reed", "6", "20", "26", "30"],
        ["Dee Reed", "0", "0", "0", "30"],
    ]
    assert [row[5:] for row in file("canvas")[:3]] == [
        ["Cs1", "Final-Grade"],
        ["10", "20"],
        ["10", "2.5"],
    ]
    assert file("moodle")[1][4:] == ["10", "", "2.5", "&#61;Ill"]
    marking.set_released(course.staff, first, released=True)
    own = text_of(visit(course.cy).get(at("course", "uno")))
    assert ("6 out of 10" in own, "20" in own.split("Final Grade")[1]) == (True, False)


def test_the_gradebook_filters_and_says_what_needs_attention(course, uno, visit):
    course.hand_in()
    add_student(course.league, "Eve", section="B")
    run = course.grade()
    make_version(course.league, course.dee, "newer")

    def shown(**query):
        pages = [at("marks", run.pk, **query), at("course-gradebook", "uno", **query)]
        one, other = (visit(course.staff).get(page).context for page in pages)
        assert [row.person.name for row in one["page"]] == [r.person.name for r in other["page"]]
        return [row.person.name for row in one["page"]], one

    assert shown(section="B")[0] == shown(show="no-id")[0] == shown(show="not joined")[0] == ["Eve"]
    assert shown(show="ungraded")[0] == ["Dee Reed"]
    assert shown(show="entered", section="B")[0] == []
    everyone = shown()[1]
    assert [(need, count) for need, _, count in everyone["needs"]] == [
        ("ungraded", 1),
        ("no-id", 1),
    ]
    assert [band.students for band in everyone["bands"]] == [2, 0, 0, 0, 0, 0, 1, 0, 0, 2]


def test_next_term_keeps_what_staff_made_and_nothing_of_the_students(course, uno):
    course.hand_in()
    course.grade(games=2)
    second, helper = assignment(uno), make_user()
    set_role(course.staff, uno, helper, "staff", assistant=True, sections=["A"])
    model = make_version(second, course.staff, "model", source=f"{SOURCE}# The answer.")
    lines = [
        Criterion(baseline=model, win_percent=40, points=5),
        Criterion(title="Style", points=2),
    ]
    save_scheme(course.staff, second, lines)
    add_handout(course.staff, second, io.BytesIO(b"x = 1"), "given.py")

    copy = copy_course(course.staff, uno, slug="spring", name="Spring")
    one, two = copy.assignments
    assert (one.name, two.name, two.largest_team, two.closes_at) == ("Cs1", "Cs2", 2, None)
    assert [(c.baseline.bot.name, c.baseline.league, c.points) for c in one.criteria.all()] == [
        ("random", one, 6),
        ("counter", one, 4),
    ]
    target, by_hand = two.criteria.all()
    assert (target.baseline.upload.data, by_hand.title) == (model.upload.data, "Style")
    assert (target.baseline.league, target.baseline.bot.is_secret) == (two, True)
    assert bytes(two.handouts.get().data) == b"x = 1"
    members = one.memberships.order_by("pk").values_list("user", "assistant")
    assert (list(members), copy.cohort.roster.count()) == (
        [(course.staff.pk, False), (helper.pk, True)],
        0,
    )


def test_the_roster_stays_until_the_last_assignment_is_deleted(course, uno):
    second = assignment(uno)
    course.set_scheme()
    for league, rows in ((course.league, 4), (second, 0)):
        set_archived(course.staff, league, archived=True)
        delete_league(course.staff, league)
        assert RosterEntry.objects.count() == rows
    assert (Course.objects.count(), Cohort.objects.count(), League.objects.count()) == (0, 0, 0)


def test_the_last_teacher_cannot_be_removed_in_any_way(course, uno, admin):
    set_role(course.staff, uno, course.outsider, "staff", assistant=True)
    for actor in (course.staff, admin):
        for role, assistant in (("entrant", False), ("staff", True)):
            with pytest.raises(ConflictError, match="another teacher"):
                set_role(actor, uno, course.staff, role, assistant=assistant)
    with pytest.raises(NotAllowedError, match="Only a teacher"):
        set_role(course.outsider, uno, course.staff, "entrant")
    with pytest.raises(ConflictError, match="only teacher of Uno 101"):
        accounts.delete_account(course.staff)
    set_role(course.staff, uno, course.outsider, "staff")
    accounts.delete_account(course.staff)


def test_a_teacher_resets_an_account_that_is_in_several_of_their_assignments(course, uno, client):
    second, invite = assignment(uno), at("invite", add_student(course.league, "Eve").invite_code)
    form = {"username": "eve", "password": PASSWORD, "password_again": PASSWORD}
    client.post(f"{at('signup')}?next={invite}", form)
    assert client.post(invite).url == at("course", "uno")
    eve = find_user("eve")
    for league in (course.league, second):
        make_version(league, eve)
    assert staff_may_reset_password(eve, second)
    make_version(make_league(), eve)
    assert not staff_may_reset_password(eve, second)


def enrol(runs, version, numbers):
    """Students who all have a mark, a team's name and a regrade request."""
    cohort = runs[0].league.cohort
    users = User.objects.bulk_create(User(username=f"s{number}") for number in numbers)
    Membership.objects.bulk_create(Membership(cohort=cohort, user=user) for user in users)
    RosterEntry.objects.bulk_create(
        RosterEntry(cohort=cohort, user=user, name=user.username, section="AB"[user.pk % 2])
        for user in users
    )
    marked = {"version": version, "status": "entered", "team": "Owls", "request_open": True}
    Mark.objects.bulk_create(Mark(run=run, user=user, **marked) for user in users for run in runs)
    if connection.vendor == "postgresql":
        # Its own upkeep can't see into this transaction, so it would plan for empty tables.
        connection.cursor().execute("ANALYZE")


def test_no_page_makes_more_queries_for_2000_students_than_for_20(course, uno, visit):
    _, solo = course.hand_in()
    course.set_scheme(Style=2)
    second = assignment(uno)
    make_version(second, course.cy)
    runs = [run_to_end(start_run(plan_grading(course.staff, course.league, name="One", games=2)))]
    runs.append(grade(second, 5, {}))
    marking.set_released(course.staff, runs[0], released=True)
    run = runs[0].pk
    both = [at("course", "uno"), at("league", "cs1"), at("home"), at("version", solo.pk)]
    staffs = [at(name, "cs1") for name in ("manage", "entrants", "staff", "league-scheme")]
    staffs += [at("marks", run), at("adjust", run, course.cy.pk), at("mark-history", run)]
    staffs += [at("course-gradebook", "uno"), at("course-file", "uno", "marks", "csv")]
    staffs += [at("student", "cs1", course.cy.pk), f"/api/v1/tournaments/{run}/marks"]
    visits = [
        (visit(course.staff), [*both, *staffs]),
        (visit(course.cy), [*both, at("own-mark", run)]),
    ]

    def count_queries():
        counts = []
        for client, pages in visits:
            for page in pages:
                with CaptureQueriesContext(connection) as queries:
                    assert client.get(page).status_code == 200
                counts.append((page, len(queries)))
        return counts

    enrol(runs, solo, range(16))
    count_queries()  # The first visit queues an estimate.
    small = count_queries()
    enrol(runs, solo, range(16, 1996))
    assert count_queries() == small
