import re

import pytest
from django.contrib.auth import get_user

from tests.site.factories import PASSWORD, add_student, make_league, make_user
from tests.site.web.reading import at, text_of
from uno_arena.accounts.links import issue_admin_link
from uno_arena.accounts.models import User

pytestmark = pytest.mark.django_db

NEW_PASSWORD = {"password": "another long one", "password_again": "another long one"}
ADA = {"username": "ada", **NEW_PASSWORD}


def test_a_newcomer_signs_up_and_lands_on_the_upload_form(client, league):
    sign_up = client.get(at("upload", "main")).url
    answer = client.post(sign_up, ADA)
    assert answer.url == at("upload", "main")
    assert get_user(client).username == "ada"


@pytest.mark.parametrize("onward", ["https://example.org/", "//example.org", "no-such-view"])
def test_signing_up_leads_only_to_this_site(client, onward):
    assert client.post(at("signup", next=onward), ADA).url == "/"


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"username": "OWNER"}, "is taken"),
        ({"username": "a b"}, "A name has 1 to 40 characters"),
        ({"username": "a\0"}, "Null characters"),
        ({"password_again": "different"}, "The two passwords differ"),
        ({"password": "password", "password_again": "password"}, "too common"),
    ],
)
def test_a_refused_sign_up_says_why(client, owner, change, message):
    assert message in text_of(client.post(at("signup"), ADA | change))
    assert list(User.objects.all()) == [owner]


def test_sign_in_and_out(client, owner):
    client.post(at("signin"), {"username": "Owner", "password": PASSWORD})
    assert get_user(client) == owner
    client.post(at("signout"))
    assert get_user(client).is_anonymous


def test_too_many_guesses_get_a_message_and_no_session(client, owner, settings):
    settings.SIGNIN_ATTEMPTS = 1
    first = client.post(at("signin"), {"username": "owner", "password": "a guess"})
    second = client.post(at("signin"), {"username": "owner", "password": PASSWORD})
    assert "don't match" in text_of(first)
    assert "failed sign-ins" in text_of(second)
    assert get_user(client).is_anonymous


def test_the_admin_link_works_once(client):
    link = at("first-admin", issue_admin_link())
    assert "Create the admin" in text_of(client.get(link))
    client.post(link, ADA)
    assert get_user(client).is_admin
    assert client.post(link, ADA | {"username": "eve"}).status_code == 410


def test_a_forgotten_password_is_reset_by_mail(client, settings, mailoutbox):
    settings.MAIL_ENABLED, settings.SITE_URL = True, "https://arena.example"
    ada = make_user("ada", email="ada@example.org")
    client.post(at("forgotten-password"), {"account": "ada@example.org"})
    link = re.search(r"https://arena\.example(/\S+)", mailoutbox[0].body)[1]
    client.post(link, NEW_PASSWORD)
    assert get_user(client) == ada
    assert get_user(client).check_password(NEW_PASSWORD["password"])
    assert client.get(link).status_code == 410


def test_with_no_mail_an_admin_makes_the_link(client, admin, owner):
    assert "Ask an admin" in text_of(client.get(at("forgotten-password")))
    client.force_login(admin)
    assert "No account has that name" in text_of(client.post(at("reset-link"), {"username": "x"}))
    link = re.search(r"http://\S+", text_of(client.post(at("reset-link"), {"username": "owner"})))
    client.post(link[0], NEW_PASSWORD)
    assert get_user(client) == owner


def test_only_an_admin_makes_reset_links(author):
    assert author.post(at("reset-link"), {"username": "owner"}).status_code == 403


def test_an_invite_is_accepted_by_its_button_and_not_by_looking(author):
    league = make_league("class", public=False)
    invite = at("invite", league.invite_code)
    assert "Join as owner" in text_of(author.get(invite))
    assert author.get(at("league", "class")).status_code == 404
    assert "You have joined Class" in text_of(author.post(invite, follow=True))


def test_a_roster_invite_leads_its_user_back_and_refuses_others(author, outsider):
    entry = add_student(make_league("class", public=False), "Ada")
    invite = at("invite", entry.invite_code)
    author.post(invite)
    assert author.get(invite).url == at("league", "class")
    author.force_login(outsider)
    assert (author.get(invite).status_code, author.post(invite).status_code) == (410, 410)
