"""Why an operation was refused. Pages and the API show the message as it is."""

from http import HTTPStatus


class RefusalError(Exception):
    """An operation was refused, and changed nothing. `field` names any input at fault."""

    status = HTTPStatus.BAD_REQUEST

    def __init__(self, message: str, *, field: str | None = None) -> None:
        super().__init__(message)
        self.field = field


class InvalidError(RefusalError):
    """The input could never be accepted."""

    status = HTTPStatus.UNPROCESSABLE_ENTITY


class NotAllowedError(RefusalError):
    """This person may not do it."""

    status = HTTPStatus.FORBIDDEN


class ConflictError(RefusalError):
    """It can't be done as things now stand."""

    status = HTTPStatus.CONFLICT


class GoneError(RefusalError):
    """It has expired, or been used up or deleted."""

    status = HTTPStatus.GONE


class OversizeError(RefusalError):
    """The input is past a size limit."""

    status = HTTPStatus.REQUEST_ENTITY_TOO_LARGE


class RateLimitError(RefusalError):
    """It has been done too often, and will be allowed again in `retry_after` seconds."""

    status = HTTPStatus.TOO_MANY_REQUESTS

    def __init__(self, message: str, retry_after: int) -> None:
        super().__init__(message)
        self.retry_after = retry_after
