"""API tokens. A token is shown once, when it is made."""

import secrets
from datetime import timedelta

from django.utils import timezone

from uno_arena.accounts.models import Token, User
from uno_arena.core.errors import ConflictError
from uno_arena.core.text import digest, storable

MAX_TOKENS = 20
_USE_NOTED_EVERY = timedelta(minutes=5)


def issue_token(user: User, label: str = "") -> tuple[Token, str]:
    if user.tokens.count() >= MAX_TOKENS:
        raise ConflictError(f"You have {MAX_TOKENS} tokens, which is the limit. Revoke one first.")
    secret = f"uno_{secrets.token_hex(24)}"
    token = user.tokens.create(label=storable(label, 60), prefix=secret[:10], digest=digest(secret))
    return token, secret


def user_for_token(secret: str) -> User | None:
    tokens = Token.objects.filter(digest=digest(secret))
    token = tokens.filter(user__is_active=True).select_related("user").first()
    if token is None:
        return None
    now = timezone.now()
    # A client that polls would otherwise turn every read into a write.
    if token.last_used_at is None or token.last_used_at < now - _USE_NOTED_EVERY:
        tokens.update(last_used_at=now)
    return token.user


def revoke_token(user: User, pk: int) -> bool:
    """Delete one of the user's tokens. False if they have no such token."""
    return user.tokens.filter(pk=pk).delete()[0] > 0
