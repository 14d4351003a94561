"""Signing in, with a limit on guesses. The admin's form goes through it too."""

import ipaddress
from functools import partial
from typing import Any

from django.conf import settings
from django.contrib.auth.backends import ModelBackend
from django.core.exceptions import ValidationError
from django.db import transaction
from django.http import HttpRequest

from uno_arena.accounts.models import User
from uno_arena.accounts.users import find_user
from uno_arena.core.errors import RateLimitError
from uno_arena.core.models import Attempt
from uno_arena.core.rate_limits import GUESSING_WINDOW, spend
from uno_arena.core.text import storable

ACCOUNTS_AT_AN_ADDRESS = 20
"""A whole class may share an address, so it is allowed this many accounts' worth of slips."""
_TRIES_AT_A_SUSPECT_ADDRESS = 2


def client_address(request: HttpRequest | None) -> str:
    """Return the address to rate-limit, trusting X-Forwarded-For only from our own proxies."""
    if request is None:
        return ""
    hops = [*request.headers.get("X-Forwarded-For", "").split(","), request.META.get("REMOTE_ADDR")]
    try:
        address = ipaddress.ip_address(str(hops[-1 - settings.TRUSTED_PROXIES]).strip())
    except (IndexError, ValueError):
        return str(hops[-1])
    if isinstance(address, ipaddress.IPv4Address):
        return str(address)
    # One IPv6 subscriber has a whole /64 to choose from.
    return str(address.ipv4_mapped or ipaddress.ip_network((int(address), 64), strict=False))


class LimitedBackend(ModelBackend):
    """Checks a password, ignoring the name's case. Past the limit, even the right one fails.

    The limit is for a name at an address, so that a stranger can't lock an entrant out. An address
    that has tried many names gets fewer tries at each, so that a prankster can't lock a room out.
    """

    def authenticate(
        self,
        request: HttpRequest | None,
        username: str | None = None,
        password: str | None = None,
        **kwargs: Any,
    ) -> User | None:
        if username is None or password is None:
            return None
        known = find_user(username)
        try:
            # Counted before the slow hash, or guesses sent together would all be tried.
            spent = _count_a_try(username, client_address(request), exists=known is not None)
        except RateLimitError as error:
            raise ValidationError(str(error), code="limited") from None
        user = super().authenticate(request, known.username if known else "", storable(password))
        if user:
            for attempt in spent:
                attempt.delete()
        return user


@transaction.atomic
def _count_a_try(username: str, address: str, *, exists: bool) -> list[Attempt]:
    allowed, spent = settings.SIGNIN_ATTEMPTS, []
    count = partial(spend, "failed sign-ins", per=GUESSING_WINDOW)
    try:
        spent.append(count(address, allowed * ACCOUNTS_AT_AN_ADDRESS))
    except RateLimitError:
        if not exists:  # Made-up names have no end, and each would cost a slow hash.
            raise
        allowed = min(allowed, _TRIES_AT_A_SUSPECT_ADDRESS)
    return [*spent, count(f"{username.lower()} at {address}", allowed)]
