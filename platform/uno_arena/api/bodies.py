"""Reading a request's JSON, which takes many times its own size in memory once it is parsed."""

from typing import Any

from django.http import HttpRequest
from ninja.parser import Parser

from sandbox.limits import KIB
from uno_arena.core.errors import OversizeError
from uno_arena.core.http import JSON_LIMIT


class SmallJson(Parser):
    """Refuses a body past the limit, whatever content type it claims."""

    def parse_body(self, request: HttpRequest) -> dict[str, Any]:
        if len(request.body) > JSON_LIMIT:
            raise OversizeError(f"A JSON body may be at most {JSON_LIMIT // KIB} KiB. Send less.")
        return super().parse_body(request)
