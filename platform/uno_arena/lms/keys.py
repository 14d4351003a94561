"""The site's own keys, by which an LMS knows that a message came from it."""

from collections.abc import Mapping

from django.db import transaction
from pylti1p3.dynamic_registration import generate_key_pair
from pylti1p3.registration import Registration

from uno_arena.lms.models import Key

_BITS = 2048


def signing_key() -> Key:
    return Key.objects.first() or rotate_keys()


def rotate_keys() -> Key:
    """Sign with a new key. The one before is still published, for messages on their way."""
    private, public = generate_key_pair(_BITS)
    with transaction.atomic():
        key = Key.objects.create(private=private, public=public)
        Key.objects.exclude(pk__in=[kept.pk for kept in Key.objects.all()[:2]]).delete()
    return key


def public_keys() -> list[Mapping[str, object]]:
    return [Registration.get_jwk(key.public) for key in Key.objects.all()]
