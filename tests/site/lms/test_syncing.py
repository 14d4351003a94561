"""The roster follows the LMS, and its gradebook follows the released marks."""

import socket
from datetime import timedelta
from decimal import Decimal

import pytest
from django.utils import timezone

from tests.lms import ASSISTANT, STUDENT, TEACHER, Lms
from tests.site.classroom.conftest import Course
from tests.site.factories import add_student, make_user
from tests.site.web.reading import at, text_of
from uno_arena.classroom import marking
from uno_arena.classroom.models import RosterEntry, course_of, roster_of
from uno_arena.classroom.roster import Person, import_roster
from uno_arena.entrants.teams import create_team, join_team
from uno_arena.leagues.access import staff_role
from uno_arena.leagues.members import set_role
from uno_arena.lms import calls, gradebook
from uno_arena.lms.models import Context, Platform
from uno_arena.lms.syncing import due_contexts
from uno_arena.workflows.leagues import change_league


def names(league):
    return [row.name.split()[0] for row in roster_of(league)]


def members(league):
    return sorted(league.memberships.values_list("user__username", flat=True))


def test_every_page_is_read_and_an_imported_row_is_matched_not_doubled(lms, assignment):
    imported = [
        Person("Adeline", "ADA@example.org", section="A"),
        Person("Benny", student_id="002"),
    ]
    imported += [Person("Other", "cy@example.org", "999")]
    import_roster(lms.account("tess"), assignment, imported)
    for _ in range(2):
        assert lms.sync().roster_problem == ""
        assert names(assignment) == ["Adeline", "Benny", "Other", "Cy"]
    lms.launch("ada")
    row = lms.account("ada").roster_entries.get()
    assert (row.name, row.section, row.student_id) == ("Adeline", "A", "001")


def test_drops_follow_the_lms_and_can_be_undone_there(lms, assignment):
    lms.launch("ada")
    lms.sync()
    ben, lms.people["ada"]["status"] = lms.people.pop("ben"), "Inactive"
    lms.sync()
    assert (names(assignment), members(assignment)) == (["Ada", "Cy"], ["tess"])
    lms.people["ben"], lms.people["ada"]["status"] = ben, "Active"
    lms.sync()
    assert (names(assignment), members(assignment)) == (["Ada", "Cy", "Ben"], ["ada", "tess"])


@pytest.mark.parametrize("status", [200, 403, 503])
def test_part_of_a_list_drops_nobody(lms, assignment, status):
    lms.launch("cy")
    lms.faults = {"page=2": status}
    assert "LMS" in lms.sync().roster_problem
    assert (names(assignment), members(assignment)) == (["Cy"], ["cy", "tess"])


def test_an_empty_list_drops_nobody(lms, assignment):
    lms.launch("cy")
    lms.people.clear()
    assert "listed nobody" in lms.sync().roster_problem
    assert members(assignment) == ["cy", "tess"]


def test_roles_follow_the_lms_but_a_change_made_here_stays(lms, assignment):
    lms.enrol("tam", TEACHER)
    lms.launch("tam")
    lms.sync()
    tess, tam = lms.account("tess"), lms.account("tam")
    set_role(tess, assignment, tam, "staff", assistant=True, sections=["A"])
    lms.launch("tam")
    assert staff_role(tam, assignment).sections == ["A"]
    lms.enrol("tam", STUDENT)
    lms.sync()
    assert (staff_role(tam, assignment), "Tam" in names(assignment)) == (None, True)
    lms.enrol("tam", ASSISTANT)
    lms.sync()
    assert staff_role(tam, assignment).assistant
    del lms.people["tam"], lms.people["tess"]
    lms.sync()
    assert members(assignment) == ["tess"]  # A course keeps its last teacher.


@pytest.mark.parametrize("listed_first", [False, True])
def test_moodles_non_editing_teacher_is_an_assistant_and_stays_one(lms, assignment, listed_first):
    def launch_as(roles):
        lms.enrol("tam", roles)
        lms.launch("tam")
        lms.enrol("tam", STUDENT)

    lms.enrol("tam", STUDENT)
    if listed_first:
        lms.sync()
    launch_as(TEACHER)
    assert Context.objects.get().roster_read_at is None
    for step in (lms.sync, lambda: launch_as(TEACHER), lms.sync):
        step()
        assert staff_role(lms.account("tam"), assignment).assistant
    assert not roster_of(assignment).filter(name="Tam Reed", user=None).exists()
    launch_as(STUDENT)
    assert staff_role(lms.account("tam"), assignment) is None


def test_no_address_is_called_that_an_admin_has_not_registered(lms, assignment):
    with Lms() as other:
        for url in (f"{other.url}/members", f"{lms.url}/away?to={other.url}/members"):
            Context.objects.update(members_url=url)
            assert f"pointed to {other.url}" in lms.sync().roster_problem
        assert other.calls == []
        Platform.objects.update(other_urls=other.url)
        lms.sync()
        assert other.calls == ["/members"]


def test_an_lms_that_never_answers_is_given_up_on(lms, assignment, monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        Platform.objects.update(token_url=f"http://127.0.0.1:{silent.getsockname()[1]}/token")
        monkeypatch.setattr(calls, "PATIENCE_SECONDS", 0.05)
        assert "did not answer in time" in lms.sync().roster_problem


@pytest.fixture
def run(lms, assignment):
    """Ada and Ben get 10 as a team, Cy gets 6, and Dee never opens the assignment."""
    lms.enrol("dee")
    for name in ("ada", "ben", "cy"):
        lms.launch(name)
    people = [lms.account(name) for name in ("tess", "ada", "ben", "cy")]
    change_league(people[0], assignment, largest_team=2)
    join_team(people[2], create_team(people[1], assignment, "Owls").invite_code)
    course = Course(assignment, *people, None, None)
    course.hand_in()
    lms.sync()
    return course.grade(games=4)


CANVAS = "https://canvas.instructure.com/lti/submission"
RELEASED = {"ada": 10, "ben": 10, "cy": 6, "dee": 0}


def release(lms, run, *, released=True):
    marking.set_released(lms.account("tess"), run, released=released)


def status_page(lms, client, run, **pressed):
    client.force_login(lms.account("tess"))
    address = at("course-lms", course_of(run.league).slug)
    return text_of(client.post(address, pressed, follow=True) if pressed else client.get(address))


def test_marks_go_after_release_and_follow_each_change_and_a_withdrawal(lms, run, client):
    lms.sync()
    assert (lms.marks(), list(due_contexts())) == ({}, [])
    release(lms, run)
    assert due_contexts().exists()
    assert "4 waiting" in status_page(lms, client, run)
    lms.sync()
    assert lms.marks() == RELEASED
    handed_in = run.marks.get(user=lms.account("cy")).version.received_at.isoformat()
    sent = lms.scores[0]["id-cy"]
    assert (sent["scoreMaximum"], sent["submission"]) == (10, {"submittedAt": handed_in})
    for mark, comment in ((Decimal("7.5"), ""), (Decimal("7.5"), "<b>Good</b>")):
        marking.adjust(lms.account("tess"), run, [lms.account("cy")], mark, comment)
        assert due_contexts().exists()
        lms.calls.clear()
        lms.sync()
        assert lms.calls.count("/columns/0/scores") == 1
    assert (lms.marks()["cy"], lms.scores[0]["id-cy"]["comment"]) == (7.5, "<b>Good</b>")
    attempts = [each[CANVAS]["new_submission"] for each in (sent, lms.scores[0]["id-cy"])]
    assert attempts == [True, False]
    assert "4 arrived" in status_page(lms, client, run)
    release(lms, run, released=False)
    lms.sync()
    assert lms.marks() == dict.fromkeys(RELEASED)


@pytest.mark.parametrize("fault", [{"/token": 400}, {"type=1": 503}, {"type=1": 429}])
def test_marks_wait_while_the_lms_is_down(lms, run, client, fault, monkeypatch):
    release(lms, run)
    lms.faults = fault
    context = lms.sync()
    assert "Marks could not be sent" in status_page(lms, client, run)
    lms.faults = {}
    assert context.due_at < timezone.now() + timedelta(minutes=2)
    monkeypatch.setattr(gradebook, "AT_A_TIME", 3)
    lms.sync()
    assert (len(lms.marks()), due_contexts().exists()) == (3, True)
    assert (lms.sync().marks_problem, lms.marks()) == ("", RELEASED)


def test_staff_read_why_a_mark_was_refused_and_can_have_it_sent_again(lms, run, client):
    release(lms, run)
    lms.faults = {"type=1": 422}
    lms.sync()
    page = status_page(lms, client, run)
    assert "4 not delivered" in page
    assert "422 UNPROCESSABLE ENTITY. This assignment is still unpublished." in page
    lms.faults = {}
    status_page(lms, client, run, sync="")
    lms.sync()
    assert lms.marks() == RELEASED
    lms.scores.clear()
    status_page(lms, client, run, resend="")
    lms.sync()
    assert lms.marks() == RELEASED


def test_a_link_that_is_deleted_and_added_again_gets_the_marks_unopened(lms, run, client):
    release(lms, run)
    lms.sync()
    lms.links[0] = None
    lms.add_assignment(league=run.league_id)
    lms.sync()
    assert lms.marks(1) == RELEASED
    assert "4 arrived" in status_page(lms, client, run)


def test_the_mark_of_a_claimed_row_is_not_sent_until_it_is_linked(lms, run, client):
    RosterEntry.objects.filter(name="Dee Reed").delete()
    add_student(run.league, "Dee", dee := make_user("dorothy"), email="dee@example.org")
    release(lms, run)
    lms.sync()
    assert "dee" not in lms.marks()
    assert "have yet to open an assignment" in status_page(lms, client, run)
    client.force_login(dee)
    lms.launch("dee", client=client)
    lms.sync()
    assert lms.marks() == RELEASED
