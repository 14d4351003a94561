"""Users' text and secrets, in the forms that every database can hold."""

import hashlib
import unicodedata

from django.core.exceptions import NON_FIELD_ERRORS, ValidationError
from django.db.models import Model

from uno_arena.core.errors import InvalidError

# Unicode counts these as letters or symbols: Hangul's fillers, a Braille blank and a null note.
_BLANKS = "\u115f\u1160\u3164\uffa0\u2800\U0001d159"


def storable(text: str, limit: int | None = None) -> str:
    """Replace what a database refuses: NUL in PostgreSQL, and a lone surrogate in any."""
    return text[:limit].encode(errors="replace").decode().replace("\0", "\ufffd")


def is_visible(name: str) -> bool:
    """Whether it has a letter, a digit, a sign or a symbol that leaves a mark."""
    return any(unicodedata.category(char)[0] in "LNPS" and char not in _BLANKS for char in name)


def digest(secret: str) -> str:
    """Hash a secret for storage. A fast hash is enough, since the secrets are long and random."""
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


def check_fields(row: Model, *unchecked: str) -> None:
    """Raise InvalidError for the first field that the model's own validators refuse."""
    try:
        row.clean_fields(exclude=unchecked)
    except ValidationError as error:
        field, messages = next(iter(error.message_dict.items()))
        label = field.replace("_", " ").capitalize()
        raise InvalidError(
            f"{label}: {messages[0]}", field=None if field == NON_FIELD_ERRORS else field
        ) from None
