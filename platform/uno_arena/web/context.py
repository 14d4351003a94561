"""What every template gets."""

from django.http import HttpRequest

from uno_arena.bots.reader import Reader


def reader(request: HttpRequest) -> dict[str, Reader]:
    return {"reader": Reader(request.user)}
