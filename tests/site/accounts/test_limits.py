from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.contrib.auth.forms import AuthenticationForm
from django.db import connection
from django.db.models import F
from django.test import RequestFactory

from tests.site.factories import PASSWORD
from uno_arena.accounts.signin import ACCOUNTS_AT_AN_ADDRESS, client_address
from uno_arena.core.errors import RateLimitError
from uno_arena.core.models import Attempt
from uno_arena.core.rate_limits import GUESSING_WINDOW, spend, spend_as_visitor


def let_pass(**span):
    Attempt.objects.update(expires_at=F("expires_at") - timedelta(**span))


def sign_in(name, password, address="10.0.0.1"):
    """The code of the form's error, or None."""
    request = RequestFactory().post("/", REMOTE_ADDR=address)
    form = AuthenticationForm(request, {"username": name, "password": password})
    return None if form.is_valid() else form.non_field_errors().as_data()[0].code


def test_each_use_counts_for_an_hour_of_its_own(db):
    spend("waves", "ada", 2)
    let_pass(minutes=45)
    spend("waves", "ada", 2)
    with pytest.raises(RateLimitError, match=r"Too many waves.*15 minutes") as refusal:
        spend("waves", "ada", 2)
    assert 14 * 60 < refusal.value.retry_after <= 15 * 60
    let_pass(minutes=15)
    spend("waves", "ada", 2)
    with pytest.raises(RateLimitError):
        spend("waves", "ada", 2)


@pytest.mark.django_db(transaction=True)
def test_requests_sent_together_do_not_slip_past_the_limit():
    def allowed(_):
        try:
            return bool(spend("waves", "ada", 5))
        except RateLimitError:
            return False
        finally:
            connection.close()

    with ThreadPoolExecutor(8) as pool:
        assert sum(pool.map(allowed, range(24))) == 5


def test_guessing_locks_out_the_guesser_for_a_while_but_not_the_owner(owner, settings):
    settings.SIGNIN_ATTEMPTS = 3
    assert {sign_in(name, "guess") for name in ("owner", "Owner", "OWNER")} == {"invalid_login"}
    assert sign_in("owner", PASSWORD) == "limited"
    assert sign_in("owner", PASSWORD, address="10.0.0.2") is None
    let_pass(minutes=15)
    assert sign_in("owner", PASSWORD) is None


def test_signing_in_costs_no_attempt_and_ignores_the_case_of_the_name(owner, settings):
    settings.SIGNIN_ATTEMPTS = 1
    assert [sign_in("OWNER", PASSWORD) for _ in range(3)] == [None] * 3


def test_one_address_cannot_try_a_password_on_every_account(db, settings):
    settings.SIGNIN_ATTEMPTS = 1
    codes = [sign_in(f"user{number}", "guess") for number in range(ACCOUNTS_AT_AN_ADDRESS + 1)]
    assert codes[-2:] == ["invalid_login", "limited"]


def test_a_prankster_slows_guessing_from_a_room_but_locks_nobody_else_out(owner, staff):
    for number in range(10 * ACCOUNTS_AT_AN_ADDRESS):
        spend("failed sign-ins", "10.0.0.1", number + 1, GUESSING_WINDOW)
    assert [sign_in("owner", each) for each in ("slip", PASSWORD)] == ["invalid_login", None]
    guesses = [sign_in(staff.username, "guess") for _ in range(3)]
    assert guesses == ["invalid_login", "invalid_login", "limited"]


def test_guests_are_counted_apart_but_under_one_cap_that_spares_accounts(db):
    for number in range(50):
        spend_as_visitor("waves", f"guest {number}", 1)
    with pytest.raises(RateLimitError, match="Too many waves: the limit is 1 "):
        spend_as_visitor("waves", "guest 0", 1)
    with pytest.raises(RateLimitError, match="not signed in: the limit is 50 "):
        spend_as_visitor("waves", "guest 50", 1)
    spend_as_visitor("waves", "user 1", 1)


@pytest.mark.parametrize(
    ("proxies", "forwarded", "address"),
    [
        (0, "192.0.2.9", "10.0.0.1"),
        (1, "192.0.2.9, 198.51.100.7", "198.51.100.7"),
        (2, "192.0.2.9, 198.51.100.7", "192.0.2.9"),
        (2, "192.0.2.9", "10.0.0.1"),
        (1, "nonsense", "10.0.0.1"),
        (1, "2001:db8::1:2", "2001:db8::/64"),
        (1, "::ffff:192.0.2.9", "192.0.2.9"),
    ],
)
def test_a_client_cannot_choose_its_address(rf, settings, proxies, forwarded, address):
    settings.TRUSTED_PROXIES = proxies
    request = rf.get("/", REMOTE_ADDR="10.0.0.1", HTTP_X_FORWARDED_FOR=forwarded)
    assert client_address(request) == address
