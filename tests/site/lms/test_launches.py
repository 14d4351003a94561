"""Connecting an LMS, adding an assignment from it, and opening one."""

import time

import pytest
from django.test import Client

from tests.lms import ASSISTANT, CLAIM, STUDENT, TEACHER, key_pair, registering
from tests.site.factories import add_student, make_league, make_user
from tests.site.lms.conftest import fields_of
from tests.site.web.reading import at, text_of
from uno_arena.accounts.identities import add_identity
from uno_arena.accounts.models import User
from uno_arena.accounts.users import change_password
from uno_arena.classroom.models import course_of, roster_of
from uno_arena.leagues.access import is_teacher, may_create_league, staff_role
from uno_arena.leagues.members import staff_may_reset_password
from uno_arena.lms.models import Launch, Platform
from uno_arena.workflows.accounts import delete_account

PASSWORD = "a long test password"


def who(page):
    return page.wsgi_request.user.username


def with_password(user):
    change_password(user, PASSWORD)
    return user


def test_the_site_calls_an_lms_only_once_an_admin_approves(stranger, client, owner, admin):
    approve = registering(stranger).replace("/?", "/approve/?")
    assert client.get(registering(stranger)).status_code == 200
    client.force_login(owner)
    assert client.post(approve).status_code == 403
    client.force_login(admin)
    assert f"{stranger.url}/configuration" in text_of(client.get(approve))
    assert stranger.calls == []
    for _ in range(2):
        assert "Blackboard is connected" in text_of(client.post(approve, follow=True))
    assert Platform.objects.get().deployments == "1"


def test_an_lms_cannot_register_under_the_name_of_another(stranger, client, admin):
    stranger.forged = {"iss": "https://other.example.org"}
    client.force_login(admin)
    page = client.post(registering(stranger).replace("/?", "/approve/?"), follow=True)
    assert "which is another host" in text_of(page)
    assert not Platform.objects.exists()


def test_an_admin_connects_one_by_hand_and_can_disconnect_it(lms, assignment, client, admin):
    client.force_login(admin)
    given = Platform.objects.values().get()
    assert "connected already" in text_of(client.post(at("platforms"), given))
    client.post(at("delete-platform", given["id"]))
    assert client.get(lms.opening("ada", 0)).status_code == 403
    for wrong in ({"keys_url": "http://["}, {"other_urls": "school.example.org"}):
        assert "whole web address" in text_of(client.post(at("platforms"), given | wrong))
    client.post(at("platforms"), given)
    assert lms.add_assignment(league=assignment.pk) == assignment
    assert who(lms.launch("ada")) == "ada"


def test_a_new_key_signs_at_once_and_only_the_one_before_stays(lms, client, admin):
    def published():
        return [key["kid"] for key in Client().get("/lti/jwks/").json()["keys"]]

    client.force_login(admin)
    (first,) = published()
    client.post(at("new-lti-key"))
    keys = Client().get("/lti/jwks/").json()
    assert [key.get("d") for key in keys["keys"]] == [None, None]
    assert published()[1] == first
    lms.tool_keys = lambda: {"keys": keys["keys"][:1]}
    assert lms.add_assignment(name="Signed anew").name == "Signed anew"
    client.post(at("new-lti-key"))
    assert first not in published()


def test_a_teacher_gets_a_private_course_and_no_right_outside_it(lms, assignment):
    tess = lms.account("tess")
    assert (course_of(assignment).name, assignment.public) == ("Programming <1>", False)
    assert is_teacher(tess, assignment)
    assert not may_create_league(tess)
    assert lms.add_assignment(name="Second").cohort_id == assignment.cohort_id


def test_a_teacher_can_pick_only_a_league_that_they_teach(lms):
    own, other = make_league("own"), make_league("other")
    page = lms.launch("tess", "choose")
    given = fields_of(page) | {"link": "", "username": with_password(own.created_by).username}
    assert "don't match" in text_of(Client().post("/lti/choose/", given | {"password": "x"}))
    page = Client().post("/lti/choose/", given | {"password": PASSWORD})
    assert list(page.context["form"].fields["league"].queryset) == [own]
    page = Client().post("/lti/choose/", fields_of(page) | {"add": "", "league": other.pk})
    assert "valid choice" in text_of(page)
    assert lms.add_assignment(league=own.pk) == own
    assert "league" not in lms.launch("tess", "choose", course="next").context["form"].fields


def test_choosing_works_once_and_only_for_a_teacher(lms):
    lms.enrol("tam", ASSISTANT)
    assert [lms.launch(name, "choose").status_code for name in ("ada", "tam")] == [403, 403]
    given = fields_of(lms.launch("tess", "choose")) | {"add": "", "name": "Once"}
    assert [Client().post("/lti/choose/", given).status_code for _ in range(2)] == [200, 410]


def test_a_student_is_signed_in_enrolled_and_on_the_assignment(lms, assignment):
    for _ in range(2):
        page = lms.launch("ada")
        assert (who(page), page.request["PATH_INFO"]) == ("ada", at("league", assignment.slug))
    row = roster_of(assignment).get()
    assert (row.name, row.student_id, row.user) == ("Ada Reed", "001", lms.account("ada"))
    assert not staff_may_reset_password(row.user, assignment)
    assert not any(launch.claims for launch in Launch.objects.all())


@pytest.mark.parametrize(
    ("roles", "expected"), [(TEACHER, False), (ASSISTANT, True), (["Instructor"], False)]
)
def test_staff_get_their_role_in_the_course(lms, assignment, roles, expected):
    lms.enrol("tam", roles)
    lms.launch("tam")
    assert staff_role(lms.account("tam"), assignment).assistant == expected


@pytest.mark.parametrize(
    "role", ["institution/person#Instructor", "system/person#Administrator", "membership#Mentor"]
)
def test_a_role_outside_the_course_gives_nothing(lms, assignment, role):
    lms.enrol("tam", role := [f"http://purl.imsglobal.org/vocab/lis/v2/{role}"])
    assert (lms.launch("tam").status_code, lms.account("tam")) == (403, None)
    lms.enrol("tam", role + STUDENT)
    assert who(lms.launch("tam")) == "tam"
    assert staff_role(lms.account("tam"), assignment) is None


@pytest.mark.parametrize(
    ("forged", "why"),
    [
        ({"iss": "https://other.example.org"}, "another issuer"),
        ({"aud": "other"}, "Client id not registered"),
        ({"azp": "other"}, "another sign-in"),
        ({"nonce": "old"}, "another sign-in"),
        ({CLAIM + "deployment_id": "2"}, 'deployment ID "2"'),
        ({"exp": 1}, "expired"),
        ({"sub": ""}, "Must have a user"),
        ({CLAIM + "context": None}, "no usable"),
        ({CLAIM + "custom": {"league": "main"}}, "no assignment of this course"),
    ],
)
def test_a_wrong_launch_is_refused(lms, assignment, league, forged, why):
    lms.forged = forged
    page = lms.launch("ada")
    assert why in text_of(page)
    assert (page.status_code in (403, 422), who(page), lms.account("ada")) == (True, "", None)


def test_a_wrong_signature_is_refused(lms, assignment):
    lms.signing_key = key_pair("forger")[0]
    assert "Signature verification failed" in text_of(lms.launch("ada"))


def test_an_lms_whose_clock_is_fast_is_not_refused(lms, assignment):
    lms.forged = {"iat": time.time() + 3000, "exp": time.time() + 6000}
    assert who(lms.launch("ada")) == "ada"


def test_a_launch_works_once_and_only_in_the_browser_that_began_it(lms, assignment, client):
    answer = lms.answer(client, "ada", 0)
    assert client.post("/lti/launch/", answer | {"state": "x"}).status_code == 403
    onward = client.post("/lti/launch/", answer).url
    assert "another browser" in text_of(Client().get(onward))
    assert "used already" in text_of(client.post("/lti/launch/", answer))
    assert [client.get(onward).status_code for _ in range(2)] == [302, 410]


def test_a_launch_from_one_course_cannot_open_anothers_league(lms, assignment):
    assert lms.launch("ada", course="other").status_code == 403
    lms.add_assignment(course="other", name="Theirs")
    assert lms.launch("ada", 0, course="other").status_code == 403
    assert not assignment.memberships.filter(role="entrant").exists()


def test_in_a_frame_a_launch_offers_a_window_but_choosing_goes_on(lms, assignment):
    framed = Client(headers={"Sec-Fetch-Dest": "iframe"})
    page = framed.get(lms.opening("ada", 0))
    assert "new window" in text_of(page)
    assert "X-Frame-Options" not in page
    assert framed.get(lms.opening("tess")).url.startswith(f"{lms.url}/auth?")


def test_an_address_alone_never_opens_an_account(lms, assignment):
    namesake = make_user("ada", email="ada@example.org")
    assert who(lms.launch("ada")).startswith("ada_")
    assert lms.account("ada") != namesake


def test_a_claimed_row_is_linked_only_once_its_account_has_signed_in(lms, assignment, client):
    add_student(assignment, "Ada", old := make_user("lovelace"), student_id="001")
    lms.sync()
    page = lms.launch("ada", client=client)
    assert (page.request["PATH_INFO"], lms.account("ada")) == (at("signin"), None)
    client.force_login(old)
    assert who(client.get(page.context["next"], follow=True)) == "lovelace"
    assert who(lms.launch("ada")) == "lovelace"
    assert roster_of(assignment).filter(student_id="001").count() == 1


def test_a_launch_alone_never_signs_an_admin_in(lms, assignment, admin, client):
    add_identity(admin, lms.url, "id-ada")
    assert who(lms.launch("ada")) == ""
    client.force_login(admin)
    assert lms.launch("ada", client=client).request["PATH_INFO"] == at("league", assignment.slug)


def test_a_session_left_open_is_linked_only_with_its_password(lms, assignment, client, owner):
    client.force_login(with_password(owner))
    question = lms.launch("ada", client=client).request["PATH_INFO"]
    assert client.post(question, {"username": "owner", "password": "x"}).status_code == 200
    assert who(client.post(question, {"new": ""}, follow=True)) == "ada"
    question = lms.launch("ben", client=client).request["PATH_INFO"]
    client.post(question, {"username": "owner", "password": PASSWORD})
    assert lms.account("ben") == owner


def test_a_closed_account_stays_closed_and_a_deleted_one_starts_again(lms, assignment):
    lms.launch("ada")
    User.objects.filter(username="ada").update(is_active=False)
    assert "closed your account" in text_of(lms.launch("ada"))
    delete_account(old := lms.account("ada"))
    assert who(lms.launch("ada")) == "ada"
    assert lms.account("ada") != old


def test_an_account_with_no_password_can_set_one_just_after_a_launch(lms, assignment, client):
    lms.launch("ada", client=client)
    identity = at("unlink-school", lms.account("ada").identities.get().pk)
    assert "Set a password first" in text_of(client.post(identity, follow=True))
    new = {"password": PASSWORD, "password_again": PASSWORD}
    (session := client.session)["signed_in_at"] -= 3600
    session.save()
    assert "sign out and in again" in text_of(client.post(at("change-password"), new))
    lms.launch("ada", client=client)
    assert client.post(at("change-password"), new).url == at("account")
    client.post(identity)
    assert lms.account("ada") is None
