"""Outside identities: who someone is to their school. Each is an issuer and a subject.

They are allauth's social accounts, whether they came by OpenID Connect or from an LMS.
"""

import secrets
from collections.abc import Collection, Iterable

from allauth.socialaccount.models import SocialAccount
from django.core.exceptions import ValidationError
from django.core.validators import validate_email
from django.utils.text import slugify

from uno_arena.accounts.models import User
from uno_arena.accounts.users import create_user
from uno_arena.core.errors import ConflictError, InvalidError


def find_account(issuer: str, subject: str) -> User | None:
    return accounts_at(issuer, [subject]).get(subject)


def accounts_at(issuer: str, subjects: Collection[str]) -> dict[str, User]:
    found = SocialAccount.objects.filter(provider=issuer, uid__in=subjects)
    return {identity.uid: identity.user for identity in found.select_related("user")}


def add_identity(user: User, issuer: str, subject: str) -> None:
    identity = SocialAccount.objects.get_or_create(
        provider=issuer, uid=subject, defaults={"user": user}
    )[0]
    if identity.user != user:
        raise ConflictError("Another account here has that school account already.")


def remove_identity(user: User, pk: int) -> None:
    if not user.has_usable_password():
        raise ConflictError("Set a password first, or you would have no way to sign in.")
    user.identities.filter(pk=pk).delete()


def create_outside_user(names: Iterable[str], email: str) -> User:
    """Create an account with no password, named after the first of these that will do."""
    stems = (slugify(name.partition("@")[0].replace(".", "-"))[:30] for name in names)
    stem = next(filter(None, stems), "player")
    try:
        validate_email(email := email[:254])
    except ValidationError:
        email = ""
    try:
        return create_user(stem, email=email)
    except (ConflictError, InvalidError):  # It is taken, or the site keeps it for itself.
        return create_user(f"{stem.replace('-', '_')}_{secrets.token_hex(3)}", email=email)
