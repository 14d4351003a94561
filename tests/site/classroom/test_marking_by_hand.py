"""Lines that staff mark, and regrade requests."""

from decimal import Decimal

import pytest

from tests.site.api.conftest import Caller
from tests.site.factories import SOURCE, make_user, make_version
from tests.site.tournaments.contest import run_to_end
from tests.site.web.reading import at, text_of
from uno_arena.classroom import marking, requests
from uno_arena.classroom.history import history_of
from uno_arena.classroom.marks import marks_of
from uno_arena.classroom.runs import plan_grading, start_run
from uno_arena.core.errors import ConflictError, NotAllowedError
from uno_arena.leagues.members import set_role


@pytest.fixture
def run(course):
    course.set_scheme(Style=5)
    make_version(course.league, course.ben, "pair")
    make_version(course.league, course.cy, "solo", source=f"{SOURCE}# <b>Mine")
    plan = plan_grading(course.staff, course.league, name="Marks", games=4)
    return run_to_end(start_run(plan), {"pair": 300, "counter": 200, "solo": 100})


@pytest.fixture
def assistant(course):
    """For Ada's and Cy's section, but not for Ben's."""
    course.league.cohort.roster.filter(user=course.ben).update(section="B")
    set_role(
        course.staff,
        course.league,
        user := make_user("tam"),
        "staff",
        assistant=True,
        sections=["A"],
    )
    return user


def marks(run):
    return [row.value for row in marks_of(run).rows]


def resend(client, address, **changes):
    """Send a page's forms back as they were shown, but for some changes."""
    context = client.get(address).context
    sets = [context[name] for name in ("targets", "by_hand") if name in context]
    forms = [form for each in sets for form in (each.management_form, *each)] or [context["form"]]
    fields = {f.html_name: f.value() for form in forms for f in form if f.value() is not None}
    return client.post(address, fields | changes)


def test_the_marking_page_shows_the_source_and_goes_on_to_the_next_unmarked(course, run, visit):
    staff, style = visit(course.staff), f"line{course.league.criteria.get(title='Style').pk}"
    ada, cy = (at("adjust", run.pk, user.pk) for user in (course.ada, course.cy))
    assert "# &lt;b&gt;Mine" in staff.get(cy).text
    assert "less than or equal to 5" in text_of(resend(staff, ada, **{style: 6}))
    assert resend(staff, ada, next="", comment="Tidy.", **{style: "4.5"}).url == cy
    assert resend(staff, cy, next="", **{style: 0}).url == at("marks", run.pk)
    assert marks(run) == [Decimal("14.5"), Decimal("14.5"), 6, 0]
    assert [(c.before, c.after, c.reason) for c in history_of(run)][::2] == [
        (10, Decimal("14.5"), "Marked by hand."),
        (6, 6, "Marked by hand."),
    ]
    assert staff.get(at("marks", run.pk)).context["needs"] == []


def test_points_by_hand_outlast_a_rename_a_removal_and_a_regrade(course, run, visit):
    staff, page = visit(course.staff), at("league-scheme", "cs1")
    api = Caller(course.staff)
    assert (
        api.send("put", f"/tournaments/{run.pk}/marks/cy", by_hand={"Stile": 4}).status_code == 422
    )
    api.send("put", f"/tournaments/{run.pk}/marks/cy", by_hand={"Style": 4})
    api.send("post", f"/tournaments/{run.pk}/regrade", usernames=["cy"])
    seen = [marks(run)[2]]
    for changes in (
        {"hand-0-title": "Clarity"},
        {"hand-0-points": 3},
        {"hand-0-points": ""},
        {"hand-0-title": "Clarity", "hand-0-points": 5},
    ):
        assert resend(staff, page, **changes).status_code == 302
        seen.append(marks(run)[2])
    assert seen == [10, 10, 9, 6, 10]


def test_an_assistant_marks_only_their_own_sections(course, run, assistant, visit):
    client, style = visit(assistant), f"line{course.league.criteria.get(title='Style').pk}"
    assert "Ben Reed" not in client.get(at("league-gradebook", "cs1"), follow=True).text
    assert client.get(at("adjust", run.pk, course.ben.pk)).status_code == 404
    resend(client, at("adjust", run.pk, course.ada.pk), whole_team="on", **{style: 2})
    assert marks(run) == [12, 10, 6, 0]
    with pytest.raises(NotAllowedError, match="your own sections"):
        marking.adjust(assistant, run, [course.ben], Decimal(1), "")


def test_a_student_asks_an_assistant_answers_and_both_are_in_the_history(
    course, run, assistant, visit
):
    cy, own = visit(course.cy), at("own-mark", run.pk)
    assert cy.post(own, {"text": "Too soon."}).status_code == 404
    marking.set_released(course.staff, run, released=True)
    marking.adjust(course.staff, run, [course.cy], Decimal(7), "", reason="Only for staff.")
    assert cy.post(own, {"text": "<i>Why?"}).status_code == 302
    client, answer = visit(assistant), at("answer", run.pk, course.cy.pk)
    asking = client.get(at("marks", run.pk, show="request")).context["page"]
    assert [row.person.user for row in asking] == [course.cy]
    client.post(answer, {"text": "It lost to counter."})
    assert "no request to answer" in text_of(client.post(answer, {"text": "Again."}, follow=True))
    shown = cy.get(own).text
    assert ("&lt;i&gt;Why?" in shown, "It lost to counter." in shown) == (True, True)
    assert (
        "Only for staff."
        not in shown + Caller(course.cy).get(f"/tournaments/{run.pk}/mark/requests").text
    )
    history = Caller(course.staff).get(f"/tournaments/{run.pk}/history").json()["items"]
    assert [(each["kind"], each["by"], each["reason"]) for each in history[1:]] == [
        ("request", "cy", "<i>Why?"),
        ("answer", "tam", "It lost to counter."),
    ]


def test_one_request_is_open_at_a_time_and_there_is_an_end_to_them(course, run):
    marking.set_released(course.staff, run, released=True)
    for _ in range(requests.MAX_REQUESTS):
        requests.ask_for_regrade(course.dee, run, "Please?")
        with pytest.raises(ConflictError, match="still waiting"):
            requests.ask_for_regrade(course.dee, run, "Well?")
        requests.answer_request(course.staff, run, course.dee, "No.")
    with pytest.raises(ConflictError, match="asked 10 times"):
        requests.ask_for_regrade(course.dee, run, "Please?")
