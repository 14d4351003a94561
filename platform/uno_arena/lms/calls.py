"""How the site calls an LMS: only at registered addresses, and never waiting for long."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from typing import Any

import requests
from django.utils.html import strip_tags
from django.utils.text import Truncator
from pylti1p3.exception import LtiException, LtiServiceException
from pylti1p3.registration import Registration
from pylti1p3.service_connector import ServiceConnector

from uno_arena.core.errors import ConflictError
from uno_arena.core.text import storable
from uno_arena.lms.keys import signing_key
from uno_arena.lms.models import Platform, origin

PATIENCE_SECONDS = 10


class CallError(ConflictError):
    """An LMS did not do as it was asked."""


class Session(requests.Session):
    def __init__(self, origins: Collection[str]) -> None:
        super().__init__()
        self.origins = origins
        self.headers["User-Agent"] = "Uno Arena"

    def send(self, request: requests.PreparedRequest, **options: Any) -> requests.Response:
        """Every redirect comes through here too."""
        if (wanted := origin(request.url or "")) not in self.origins:
            raise CallError(
                f"The LMS pointed to {wanted}. An admin must first add that to its other addresses."
            )
        options["timeout"] = PATIENCE_SECONDS
        response = super().send(request, **options)
        if onward := response.links.get("next"):
            # The library knows one spelling of this header, and would stop early at any other.
            response.headers["Link"] = f'<{onward["url"]}>; rel="next"'
        return response


class Connector(ServiceConnector):
    """It keeps its access tokens for its own short life."""

    def __init__(self, platform: Platform) -> None:
        super().__init__(registration_of(platform), Session(platform.origins))
        self._tokens: dict[str, str] = {}

    def _get_cached_access_token(self, scope_key: str) -> str | None:
        return self._tokens.get(scope_key)

    def _cache_access_token(self, scope_key: str, access_token: str, expires_in: float) -> None:
        self._tokens[scope_key] = access_token

    def close(self) -> None:
        self._requests_session.close()


def registration_of(platform: Platform) -> Registration:
    key = signing_key()
    return (
        Registration()
        .set_issuer(platform.issuer)
        .set_client_id(platform.client_id)
        .set_key_set_url(platform.keys_url)
        .set_auth_token_url(platform.token_url)
        .set_auth_audience(platform.token_audience)
        .set_tool_private_key(key.private)
        .set_tool_public_key(key.public)
    )


@contextmanager
def calling() -> Iterator[None]:
    """Turn whatever goes wrong with a call into a `CallError` that staff can read."""
    try:
        yield
    except LtiServiceException as error:
        raise CallError(answer_in(error.response)) from error
    except (requests.ConnectionError, requests.Timeout) as error:
        raise CallError("The LMS could not be reached, or did not answer in time.") from error
    # The library trusts an answer's shape, so a wrong one surfaces as any of these.
    except (
        LtiException,
        OSError,
        AssertionError,
        AttributeError,
        KeyError,
        TypeError,
        ValueError,
    ) as error:
        raise CallError(f"The LMS's answer made no sense: {storable(str(error), 200)}") from error


def answer_in(response: requests.Response) -> str:
    words = Truncator(" ".join(strip_tags(response.text[:5000]).split())).chars(300)
    return storable(f"The LMS answered {response.status_code} {response.reason}. {words}".strip())
