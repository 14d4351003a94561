import re

import pytest
from django.contrib.auth import get_user
from django.test import Client

from tests.site.factories import PASSWORD
from tests.site.web.reading import at, text_of
from uno_arena.accounts.tokens import issue_token, user_for_token

CHANGES = {"password": "another long one", "password_again": "another long one", "email": "a@b.org"}


def test_a_token_is_shown_once_and_can_be_revoked(author, owner):
    made = author.post(at("account"), {"label": "laptop"})
    secret = re.search(r"uno_\w{40,}", made.text)[0]
    assert user_for_token(secret) == owner
    assert "no-store" in made["Cache-Control"]
    assert secret not in author.get(at("account")).text
    author.post(at("revoke-token", owner.tokens.get().pk))
    assert user_for_token(secret) is None


def test_no_one_revokes_anothers_token(author, outsider):
    token, secret = issue_token(outsider)
    author.post(at("revoke-token", token.pk))
    assert user_for_token(secret) == outsider


def test_a_new_password_keeps_this_session_and_ends_the_others(author, owner):
    elsewhere = Client()
    elsewhere.force_login(owner)
    author.post(at("change-password"), {"current_password": PASSWORD, **CHANGES})
    assert get_user(author).check_password(CHANGES["password"])
    assert get_user(elsewhere).is_anonymous


def test_the_email_can_be_changed(author):
    answer = author.post(at("change-email"), {"current_password": PASSWORD, **CHANGES}, follow=True)
    assert "a@b.org" in text_of(answer)


@pytest.mark.parametrize("page", ["change-password", "change-email", "delete-account"])
def test_a_session_alone_changes_nothing(author, page):
    answer = author.post(at(page), {"current_password": "a guess", **CHANGES})
    assert "That is not your password" in text_of(answer)
    assert get_user(author).check_password(PASSWORD)
    assert get_user(author).email == ""


def test_a_deleted_account_leaves_the_opponents_history_whole(author, match, version, rival):
    author.post(at("delete-account"), {"current_password": PASSWORD})
    assert get_user(author).is_anonymous
    pages = [at("match", match.pk), at("replay", match.pk, 1), at("bot", rival.bot_id)]
    for page in [*pages, at("bot", version.bot_id)]:
        assert "magpie" in text_of(author.get(page))
    assert "v1 · deleted-" in text_of(author.get(pages[0]))
