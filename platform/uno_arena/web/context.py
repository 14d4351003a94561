"""What every template gets."""

from django.conf import settings
from django.http import HttpRequest

from uno_arena.bots.reader import Reader


def reader(request: HttpRequest) -> dict[str, Reader]:
    return {"reader": Reader(request.user)}


def school(request: HttpRequest) -> dict[str, object]:
    return {"school": settings.OIDC_NAME, "school_only": settings.OIDC_ONLY}
