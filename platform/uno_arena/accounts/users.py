"""Making and erasing accounts."""

import re
from collections.abc import Iterable

from django.conf import settings
from django.db import IntegrityError, transaction
from django.db.models.functions import Lower
from django.utils import timezone

from uno_arena.accounts import links
from uno_arena.accounts.models import OneTimeLink, User
from uno_arena.core.errors import ConflictError, InvalidError, NotAllowedError
from uno_arena.core.rate_limits import GUESSING_WINDOW, spend
from uno_arena.core.text import check_fields, storable

HOUSE = "house"
_DELETED = "deleted-"
_SIGNUPS_FOR_AN_INVITE = 3
# ASCII alone, so that no name can pass for another and both databases fold case alike.
_NAME = re.compile(r"[A-Za-z0-9_][A-Za-z0-9_.@+-]{0,39}")


def find_user(name: str) -> User | None:
    """Find an account by its name, whatever the case of its letters."""
    return User.objects.alias(name=Lower("username")).filter(name=storable(name).lower()).first()


def find_users(names: Iterable[str]) -> list[User]:
    """Find each of these accounts once, or raise for a name that no account has."""
    wanted = dict.fromkeys(storable(name).lower() for name in names)
    users = User.objects.alias(name=Lower("username")).filter(name__in=wanted)
    found = {user.username.lower(): user for user in users}
    for name in wanted.keys() - found.keys():
        raise InvalidError(f'No account is called "{name}".', field="usernames")
    return [found[name] for name in wanted]


def house_user() -> User:
    """The owner of the house bots. No one can sign in as it."""
    return User.objects.get_or_create(username=HOUSE, defaults={"is_active": False})[0]


def create_user(
    name: str, password: str | None = None, *, email: str = "", admin: bool = False
) -> User:
    """Create an account. With no password, it works by token until a link sets one."""
    return _save(_draft(name, password, email, admin=admin))


def sign_up(name: str, password: str, *, email: str = "", address: str, invite: str = "") -> User:
    """A personal invite has an allowance of its own, which nobody else in the room can use up."""
    if settings.OIDC_ONLY:
        raise NotAllowedError("This site makes an account when you sign in with your school's.")
    user = _draft(name, password, email, admin=False)
    with transaction.atomic():
        if invite:
            spend("sign-ups with this invite", invite, _SIGNUPS_FOR_AN_INVITE)
        else:
            spend("sign-ups from this address", address, settings.SIGNUPS_PER_HOUR)
        return _save(user)


def create_first_admin(secret: str, name: str, password: str, email: str = "") -> User:
    """Create an admin by one-time link. A refused name or password leaves the link usable."""
    user = _draft(name, password, email, admin=True)
    with transaction.atomic():
        links.use_link(secret, OneTimeLink.Purpose.ADMIN)
        return _save(user)


def check_password(user: User, password: str) -> None:
    """Confirm the password, before a change that a stolen session or token must not make."""
    guess = spend("wrong passwords", user.pk, settings.SIGNIN_ATTEMPTS, GUESSING_WINDOW)
    if not user.check_password(storable(password)):
        raise NotAllowedError("That is not your password.", field="current_password")
    guess.delete()


def change_password(user: User, password: str) -> None:
    """Set a new password, which ends the account's other sessions and its reset links."""
    links.set_password(user, password)
    with transaction.atomic():
        user.save(update_fields=["password"])
        user.links.all().delete()


@transaction.atomic
def change_email(user: User, email: str) -> None:
    """Set a new address. Links mailed to the old one stop working."""
    draft = User(username=user.username, email=storable(email.strip()))
    check_fields(draft, "password")
    user.email = draft.email
    user.save(update_fields=["email"])
    user.links.all().delete()


def set_organiser(actor: User, user: User, *, organiser: bool) -> None:
    """Let someone create leagues, or stop them. The leagues that they run stay theirs."""
    if not actor.is_admin:
        raise NotAllowedError("Only an admin can appoint organisers.")
    if not user.is_active:
        raise InvalidError(f"{user.username} is not an active account.", field="user")
    user.is_organiser = organiser
    user.save(update_fields=["is_organiser"])


def anonymise(user: User) -> None:
    """Erase all that says who this was, but keep the row, which others' matches point to."""
    user.tokens.all().delete()
    user.links.all().delete()
    user.identities.delete()
    user.username = f"{_DELETED}{user.pk}"
    user.email = user.first_name = user.last_name = ""
    user.is_active = user.is_staff = user.is_superuser = user.is_organiser = False
    user.last_login = None
    user.deleted_at = timezone.now()
    user.set_unusable_password()
    user.save()


def _draft(name: str, password: str | None, email: str, *, admin: bool) -> User:
    """Build a valid, unsaved user. Hashing is slow, so it comes before any transaction."""
    if not _NAME.fullmatch(name):
        raise InvalidError(
            "A name has 1 to 40 characters: English letters, digits, and _ . @ + or - "
            "after the first.",
            field="username",
        )
    if name.lower() == HOUSE or name.lower().startswith(_DELETED):
        raise InvalidError("The site keeps that name for itself. Choose another.", field="username")
    user = User(username=name, email=storable(email), is_staff=admin, is_superuser=admin)
    check_fields(user, "password")
    if password is None:
        user.set_unusable_password()
    else:
        links.set_password(user, password)
    return user


def _save(user: User) -> User:
    try:
        with transaction.atomic():
            user.save()
    except IntegrityError:
        raise ConflictError(
            f'The name "{user.username}" is taken. Choose another.', field="username"
        ) from None
    return user
