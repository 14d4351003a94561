"""Links that work once: to create the first admin, and to set a forgotten password."""

import logging
import secrets
from collections.abc import Callable
from datetime import timedelta

from django.conf import settings
from django.contrib.auth.password_validation import validate_password
from django.core.exceptions import ValidationError
from django.core.mail import send_mail
from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from uno_arena.accounts.models import OneTimeLink, User
from uno_arena.core.errors import (
    ConflictError,
    GoneError,
    InvalidError,
    NotAllowedError,
    RateLimitError,
)
from uno_arena.core.rate_limits import spend
from uno_arena.core.text import digest, storable

LIFETIME = timedelta(days=3)
_MAILS_FOR_AN_ACCOUNT = 3
_USED_OR_EXPIRED = "This link has been used or has expired. Ask for a new one."

log = logging.getLogger(__name__)


def issue_link(
    purpose: OneTimeLink.Purpose, user: User | None = None, *, keeps_tokens: bool = False
) -> str:
    """Make a link and return its secret. The caller has checked the right to have one."""
    secret = secrets.token_urlsafe(24)
    OneTimeLink.objects.create(
        purpose=purpose,
        user=user,
        digest=digest(secret),
        expires_at=timezone.now() + LIFETIME,
        keeps_tokens=keeps_tokens,
    )
    return secret


def issue_admin_link() -> str | None:
    """Replace the link that creates the first admin. None if the site has an admin."""
    OneTimeLink.objects.filter(purpose=OneTimeLink.Purpose.ADMIN).delete()
    return None if _has_admin() else issue_link(OneTimeLink.Purpose.ADMIN)


def issue_reset_link(actor: User, user: User) -> str:
    if not actor.is_admin:
        raise NotAllowedError("Only an admin can make a link that resets a password.")
    if not user.is_active:
        raise ConflictError(f"No one can sign in as {user.username}: the account is not active.")
    return issue_link(OneTimeLink.Purpose.RESET, user)


def find_link(secret: str, purpose: OneTimeLink.Purpose) -> OneTimeLink | None:
    """Look a link up without using it, because mail filters follow links too."""
    if purpose == OneTimeLink.Purpose.ADMIN and _has_admin():
        return None
    return OneTimeLink.objects.filter(
        digest=digest(secret), purpose=purpose, expires_at__gt=timezone.now()
    ).first()


def use_link(secret: str, purpose: OneTimeLink.Purpose) -> None:
    """Use a link up. Of two requests that bring the same one, one is refused."""
    link = find_link(secret, purpose)
    if link is None or not link.delete()[0]:
        raise GoneError(_USED_OR_EXPIRED)


def reset_password(secret: str, password: str) -> User:
    """Set a password by link, ending sessions, API tokens and other links. A refusal keeps it."""
    link = find_link(secret, OneTimeLink.Purpose.RESET)
    if link is None or link.user is None:
        raise GoneError(_USED_OR_EXPIRED)
    set_password(link.user, password)
    with transaction.atomic():
        use_link(secret, OneTimeLink.Purpose.RESET)
        link.user.links.all().delete()
        if not link.keeps_tokens:
            link.user.tokens.all().delete()
        link.user.save(update_fields=["password"])
    return link.user


def mail_reset_link(name_or_email: str, *, address: str, url_for: Callable[[str], str]) -> None:
    """Mail a reset link. The caller can't tell whether there is such an account."""
    if not settings.MAIL_ENABLED:
        raise ConflictError("This site sends no mail. Ask an admin for a link.")
    spend("requests for a reset", address, settings.SIGNUPS_PER_HOUR)
    wanted = storable(name_or_email.strip())
    users = User.objects.filter(Q(username__iexact=wanted) | Q(email__iexact=wanted))
    for user in users.filter(is_active=True).exclude(email=""):
        try:
            spend("reset mails", user.pk, _MAILS_FOR_AN_ACCOUNT)
            url = url_for(issue_link(OneTimeLink.Purpose.RESET, user))
            send_mail("Set a new Uno Arena password", _reset_mail(user, url), None, [user.email])
        except (RateLimitError, OSError) as error:
            log.warning("reset mail not sent", extra={"user": user.pk, "cause": str(error)})


def set_password(user: User, password: str) -> None:
    """Validate and hash a new password, without saving the user."""
    try:
        validate_password(storable(password), user)
    except ValidationError as error:
        raise InvalidError(" ".join(error.messages), field="password") from None
    user.set_password(storable(password))


def _has_admin() -> bool:
    return User.objects.filter(is_superuser=True, is_active=True).exists()


def _reset_mail(user: User, url: str) -> str:
    return (
        f"Someone asked to reset the password of {user.username}. To choose a new one, open\n\n"
        f"{url}\n\nThe link works once, within {LIFETIME.days} days. "
        "If you didn't ask for it, there is nothing to do.\n"
    )
