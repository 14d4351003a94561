"""Signing in, with a limit on guesses. The admin's form goes through it too."""

import ipaddress
from typing import Any

from django.conf import settings
from django.contrib.auth.backends import ModelBackend
from django.core.exceptions import ValidationError
from django.db import transaction
from django.http import HttpRequest

from uno_arena.accounts.models import User
from uno_arena.accounts.users import find_user
from uno_arena.core.errors import RateLimitError
from uno_arena.core.rate_limits import GUESSING_WINDOW, spend
from uno_arena.core.text import storable

ACCOUNTS_AT_AN_ADDRESS = 20
"""A whole class may share an address, so it is allowed this many accounts' worth of slips."""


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

    The limit is for a name at an address, so that a stranger can't lock an entrant out.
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
        address, allowed = client_address(request), settings.SIGNIN_ATTEMPTS
        limits = {
            f"{username.lower()} at {address}": allowed,
            address: allowed * ACCOUNTS_AT_AN_ADDRESS,
        }
        try:
            # Counted before the slow hash, or guesses sent together would all be tried.
            with transaction.atomic():
                spent = [
                    spend("failed sign-ins", *limit, GUESSING_WINDOW) for limit in limits.items()
                ]
        except RateLimitError as error:
            raise ValidationError(str(error), code="limited") from None
        known = find_user(username)
        user = super().authenticate(request, known.username if known else "", storable(password))
        if user:
            for attempt in spent:
                attempt.delete()
        return user
