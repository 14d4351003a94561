"""Answer each refusal with a 4xx status and a JSON object whose `detail` is a sentence."""

import logging
from collections.abc import Callable
from functools import wraps
from http import HTTPStatus
from typing import Any

from django.core.exceptions import BadRequest, RequestDataTooBig, SuspiciousOperation
from django.db import InterfaceError, OperationalError
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse, UnreadablePostError
from django.http.multipartparser import MultiPartParserError
from django.views.decorators.csrf import csrf_exempt
from ninja import NinjaAPI
from ninja.errors import HttpError, ValidationError
from pydantic import BaseModel, Field

from sandbox.limits import KIB
from uno_arena.core.errors import RateLimitError, RefusalError
from uno_arena.core.http import JSON_LIMIT

logger = logging.getLogger(__name__)

View = Callable[..., HttpResponse]

_TOO_LARGE = (
    f"The request is too large. Send an upload as a file, and at most {JSON_LIMIT // KIB} KiB of "
    "JSON."
)
_PRIVATE = "A private league shows only with a member's token."


class Error(BaseModel):
    detail: str = Field(description="The cause and the cure.")


def handle_errors(api: NinjaAPI) -> None:
    handlers: dict[type[Exception], Callable[[HttpRequest, Any], HttpResponse]] = {
        RefusalError: _refused,
        Http404: lambda _, error: _answer(404, f"{error} {_PRIVATE}"),
        HttpError: _http_error,
        ValidationError: _invalid,
        RequestDataTooBig: lambda *_: _answer(413, _TOO_LARGE),
        **dict.fromkeys(
            [BadRequest, MultiPartParserError, SuspiciousOperation, UnreadablePostError], _garbled
        ),
        **dict.fromkeys([InterfaceError, OperationalError], _database_down),
    }
    for kind, handler in handlers.items():
        api.add_exception_handler(kind, handler)


@csrf_exempt
def no_such_route(request: HttpRequest) -> HttpResponse:
    return _answer(404, "There is no such route. They are listed at /api/v1/docs.")


def explaining_wrong_method(view: View) -> View:
    """Make a view answer a wrong method in JSON. Ninja uses plain text, and has no hook."""

    @wraps(view)
    def explained(request: HttpRequest, **parameters: object) -> HttpResponse:
        response = view(request, **parameters)
        if response.status_code != HTTPStatus.METHOD_NOT_ALLOWED:
            return response
        allowed = response["Allow"]
        return _answer(405, f"This route takes only {allowed}.", Allow=allowed)

    return explained


def _answer(status: int, detail: str, **headers: str) -> HttpResponse:
    if status == HTTPStatus.UNAUTHORIZED:
        headers["WWW-Authenticate"] = "Bearer"
    return JsonResponse({"detail": detail}, status=status, headers=headers)


def _refused(request: HttpRequest, error: RefusalError) -> HttpResponse:
    wait = {"Retry-After": str(error.retry_after)} if isinstance(error, RateLimitError) else {}
    return _answer(error.status, str(error), **wait)


def _http_error(request: HttpRequest, error: HttpError) -> HttpResponse:
    if isinstance(error.__cause__, RefusalError):  # Ninja wraps whatever its parser raises.
        return _refused(request, error.__cause__)
    return _answer(error.status_code, str(error))


def _invalid(request: HttpRequest, error: ValidationError) -> HttpResponse:
    faults = (f"{fault['loc'][-1]}: {fault['msg']}." for fault in error.errors)
    return _answer(422, " ".join(faults))


def _garbled(request: HttpRequest, error: Exception) -> HttpResponse:
    return _answer(400, f"The request can't be read: {error}")


def _database_down(request: HttpRequest, error: Exception) -> HttpResponse:
    logger.error("the database failed a request", exc_info=error, extra={"path": request.path})
    return _answer(503, "The site's database is not working. Try again in a minute.")
