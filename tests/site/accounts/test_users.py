from datetime import timedelta

import pytest
from django.utils import timezone

from tests.site.factories import PASSWORD, make_user
from uno_arena.accounts.links import (
    issue_admin_link,
    issue_reset_link,
    mail_reset_link,
    reset_password,
)
from uno_arena.accounts.models import OneTimeLink, Token, User
from uno_arena.accounts.tokens import MAX_TOKENS, issue_token, revoke_token, user_for_token
from uno_arena.accounts.users import (
    change_email,
    change_password,
    check_password,
    create_first_admin,
    create_user,
    sign_up,
)
from uno_arena.core.errors import (
    ConflictError,
    GoneError,
    InvalidError,
    NotAllowedError,
    RateLimitError,
)

pytestmark = pytest.mark.django_db

NEW_PASSWORD = "another long password"


@pytest.mark.parametrize(
    "name", ["", "a b", "ada\n", "a\0", "\ud800", "\u0430da", "-x", "x" * 41, "House", "deleted-7"]
)
def test_a_name_that_could_mislead_is_refused(name):
    with pytest.raises(InvalidError) as refusal:
        create_user(name)
    assert refusal.value.field == "username"


def test_a_name_is_taken_in_every_letter_case():
    create_user("Ada")
    with pytest.raises(ConflictError, match="taken"):
        create_user("aDA")


@pytest.mark.parametrize(
    ("field", "details"),
    [("password", {"password": "password"}), ("email", {"password": PASSWORD, "email": "a\0b"})],
)
def test_a_weak_password_or_a_false_address_is_refused(field, details):
    with pytest.raises(InvalidError) as refusal:
        sign_up("ada", address="10.0.0.1", **details)
    assert refusal.value.field == field


def test_sign_ups_are_limited_for_each_address_and_a_refused_one_costs_nothing(settings):
    settings.SIGNUPS_PER_HOUR = 2
    sign_up("a", PASSWORD, address="10.0.0.1")
    with pytest.raises(ConflictError):
        sign_up("a", PASSWORD, address="10.0.0.1")
    sign_up("b", PASSWORD, address="10.0.0.1")
    with pytest.raises(RateLimitError, match="Try again in 60 minutes"):
        sign_up("c", PASSWORD, address="10.0.0.1")
    sign_up("c", PASSWORD, address="10.0.0.2")


def test_a_token_is_stored_only_as_a_hash_and_works_until_it_is_revoked(owner, outsider):
    token, secret = issue_token(owner, "laptop")
    assert secret[12:] not in str(Token.objects.values().get())
    assert not revoke_token(outsider, token.pk)
    assert user_for_token(secret) == owner
    assert revoke_token(owner, token.pk)
    assert user_for_token(secret) is None


def test_a_token_is_worthless_while_its_account_is_suspended(owner):
    _, secret = issue_token(owner)
    User.objects.update(is_active=False)
    assert user_for_token(secret) is None


@pytest.mark.parametrize("secret", ["", "\0", "\ud800", "uno_" + "0" * 48])
def test_a_made_up_token_finds_no_one(owner, secret):
    issue_token(owner)
    assert user_for_token(secret) is None


def test_a_busy_token_does_not_write_on_every_use(owner, django_assert_num_queries):
    _, secret = issue_token(owner)
    user_for_token(secret)
    assert Token.objects.get().last_used_at
    with django_assert_num_queries(1):
        user_for_token(secret)


def test_an_account_has_a_bounded_number_of_tokens(owner):
    for _ in range(MAX_TOKENS):
        issue_token(owner)
    with pytest.raises(ConflictError, match="Revoke one"):
        issue_token(owner)


def test_the_newest_admin_link_works_once_and_survives_a_slip():
    stale, secret = issue_admin_link(), issue_admin_link()
    with pytest.raises(GoneError):
        create_first_admin(stale, "root", PASSWORD)
    make_user("taken")
    with pytest.raises(ConflictError):
        create_first_admin(secret, "taken", PASSWORD)
    assert create_first_admin(secret, "root", PASSWORD).is_admin
    with pytest.raises(GoneError):
        create_first_admin(secret, "second", PASSWORD)
    assert issue_admin_link() is None


def test_the_admin_link_ends_when_an_admin_is_made_some_other_way():
    secret = issue_admin_link()
    make_user(admin=True)
    with pytest.raises(GoneError):
        create_first_admin(secret, "root", PASSWORD)


def test_a_reset_link_cannot_make_an_admin(admin, owner):
    secret = issue_reset_link(admin, owner)
    admin.delete()
    with pytest.raises(GoneError):
        create_first_admin(secret, "root", PASSWORD)


def test_a_reset_ends_the_accounts_tokens_and_nobody_elses(admin, owner):
    own, others = issue_token(owner)[1], issue_token(admin)[1]
    secret = issue_reset_link(admin, owner)
    with pytest.raises(InvalidError):
        reset_password(secret, "short")
    assert user_for_token(own) == owner
    reset_password(secret, NEW_PASSWORD)
    assert (user_for_token(own), user_for_token(others)) == (None, admin)


def test_a_reset_ends_the_accounts_other_links(admin, owner):
    used, other = issue_reset_link(admin, owner), issue_reset_link(admin, owner)
    with pytest.raises(InvalidError):
        reset_password(used, "short")
    reset_password(used, NEW_PASSWORD)
    owner.refresh_from_db()
    assert owner.check_password(NEW_PASSWORD)
    for secret in (used, other):
        with pytest.raises(GoneError):
            reset_password(secret, PASSWORD)


@pytest.mark.parametrize(
    ("change", "value"), [(change_password, NEW_PASSWORD), (change_email, "new@example.org")]
)
def test_a_new_password_or_address_ends_the_links_sent_before(admin, owner, change, value):
    secret, before = issue_reset_link(admin, owner), User.objects.values().get(pk=owner.pk)
    with pytest.raises(InvalidError):
        change(owner, "x")
    change(owner, value)
    assert User.objects.values().get(pk=owner.pk) != before
    with pytest.raises(GoneError):
        reset_password(secret, PASSWORD)


def test_a_signed_in_guesser_is_limited_too(owner, settings):
    settings.SIGNIN_ATTEMPTS = 1
    check_password(owner, PASSWORD)
    with pytest.raises(NotAllowedError):
        check_password(owner, "guess")
    with pytest.raises(RateLimitError):
        check_password(owner, PASSWORD)


def test_a_link_expires(admin, owner):
    secret = issue_reset_link(admin, owner)
    OneTimeLink.objects.update(expires_at=timezone.now() - timedelta(seconds=1))
    with pytest.raises(GoneError):
        reset_password(secret, NEW_PASSWORD)


def test_only_an_admin_makes_reset_links(staff, owner):
    with pytest.raises(NotAllowedError):
        issue_reset_link(staff, owner)


def ask_for_mail(who):
    mail_reset_link(who, address="10.0.0.1", url_for=lambda secret: f"<{secret}>")


def test_a_mailed_link_resets_the_password(settings, mailoutbox):
    settings.MAIL_ENABLED = True
    user = make_user("ada", email="ada@example.org")
    ask_for_mail(" ADA@example.org ")
    (letter,) = mailoutbox
    assert letter.to == ["ada@example.org"]
    assert reset_password(letter.body.split("<")[1].split(">")[0], NEW_PASSWORD) == user


def test_asking_for_mail_neither_reveals_an_account_nor_floods_it(settings, mailoutbox):
    settings.MAIL_ENABLED = True
    make_user("ada", email="ada@example.org")
    make_user("no-address")
    for who in ["nobody", "no-address", "", "\0", *["ada"] * 5]:
        ask_for_mail(who)
    assert len(mailoutbox) == 3


def test_with_no_mail_the_cure_is_an_admins_link():
    with pytest.raises(ConflictError, match="Ask an admin"):
        ask_for_mail("ada")
