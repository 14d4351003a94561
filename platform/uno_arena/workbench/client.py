"""Calls a site's API for `login` and `submit`, and puts whatever goes wrong in plain words."""

import ssl
from dataclasses import dataclass, field
from http import HTTPStatus
from typing import Any, Self, TypeVar
from urllib.parse import quote, urlsplit

import requests
from pydantic import BaseModel, Field, ValidationError, model_validator

_TIMEOUT_SECONDS = 60
_LONGEST_REPLY = 2**22
_LOOPBACK = ("localhost", "127.0.0.1", "::1")


class AddressError(ValueError):
    """The text is not a site's address."""


class SiteError(Exception):
    """The site can't be reached, or is not working."""


class RefusedError(Exception):
    """The site understood the request and said no."""

    def __init__(self, message: str, status: int) -> None:
        super().__init__(message)
        self.status = status


class _Reply(BaseModel, strict=True):
    """The fields that the commands read from a reply. Any others are ignored."""


_R = TypeVar("_R", bound=_Reply)


class Version(_Reply):
    """An uploaded version. `message` says why it was retired, or else how its check went."""

    id: int
    name: str
    version: int
    status: str
    message: str
    warnings: list[str]
    retired_reason: str = Field(exclude=True)

    @model_validator(mode="after")
    def _prefer_retired_reason(self) -> Self:
        self.message = self.retired_reason or self.message
        return self


class _Account(_Reply):
    username: str


class _LadderRow(_Reply):
    rank: int
    games: int
    provisional: bool


class _LadderPage(_Reply):
    count: int
    items: list[_LadderRow]


class _Refusal(_Reply):
    detail: Any


class Standing(_LadderRow):
    """A version's place on a ladder that has `of` rows."""

    of: int


def site_address(text: str) -> str:
    """Find the root of a site in an address as it is typed, or copied from a browser."""
    text = text.strip()
    try:
        parts = urlsplit(text if "://" in text else f"//{text}")
        usable = parts.hostname and parts.port != 0 and "@" not in parts.netloc
    except ValueError:
        usable = False
    if not usable or parts.scheme not in ("", "http", "https") or len(text.split()) > 1:
        raise AddressError(f'"{text}" is not a site\'s address, such as http://127.0.0.1:8000.')
    scheme = parts.scheme or ("http" if parts.hostname in _LOOPBACK else "https")
    return f"{scheme}://{parts.netloc}"


@dataclass(frozen=True)
class Client:
    """One account on one site. A call that fails raises `SiteError` or `RefusedError`."""

    url: str
    token: str = field(repr=False)

    def username(self) -> str:
        return self._call(_Account, "GET", "/me").username

    def upload(self, league: str, name: str, filename: str, content: bytes) -> Version:
        form = {
            "name": (None, name.encode(errors="replace")),
            "file": (filename.replace('"', "'"), content),
        }
        return self._call(Version, "POST", f"{_league_route(league)}/bots", files=form)

    def version(self, version_id: int) -> Version:
        return self._call(Version, "GET", f"/versions/{version_id}")

    def standing(self, league: str, version_id: int) -> Standing | None:
        """Look up the version's place on the ladder, if it has one."""
        ladder = f"{_league_route(league)}/ladder"
        rows = self._call(_LadderPage, "GET", ladder, params={"version": version_id}).items
        if not rows:
            return None
        size = self._call(_LadderPage, "GET", ladder, params={"limit": 1}).count
        return Standing(**rows[0].model_dump(), of=size)

    def _call(self, reply: type[_R], method: str, route: str, **options: Any) -> _R:
        url = f"{self.url}/api/v1{route}"
        # The machine's own certificates, which include any that a school has added.
        trusted = ssl.get_default_verify_paths()
        options |= {"verify": trusted.cafile or trusted.capath or True, "timeout": _TIMEOUT_SECONDS}
        try:
            with (
                _SiteSession(self.token) as session,
                session.request(method, url, stream=True, **options) as response,
            ):
                if response.status_code >= HTTPStatus.MULTIPLE_CHOICES:
                    raise self._error_for(response)
                return reply.model_validate_json(_read_body(response))
        except ValidationError as error:
            message = f"{self.url} doesn't answer like an Uno Arena site. Check the address."
            raise SiteError(message) from error
        except (OSError, ValueError) as error:  # urllib3 raises the second for a bad host name.
            raise SiteError(
                f"{self.url} can't be reached: {_root_cause(error)}. "
                "Check the address, and that the site is running."
            ) from error

    def _error_for(self, response: requests.Response) -> SiteError | RefusedError:
        status = response.status_code
        if status >= HTTPStatus.INTERNAL_SERVER_ERROR:
            return SiteError(f"{self.url} is not working (HTTP {status}). Try again later.")
        if moved := response.headers.get("Location"):
            message = f"{self.url} has moved to {moved}. Run `uno-arena login` with that address."
        elif status == HTTPStatus.UNAUTHORIZED:
            message = (
                f"{self.url} doesn't accept the token. "
                f"Make a new one on your account page, and run `uno-arena login {self.url}`."
            )
        else:
            try:
                detail = _Refusal.model_validate_json(_read_body(response)).detail
            except (OSError, ValidationError):
                detail = f"HTTP {status} {response.reason}. Is that an Uno Arena site?"
            message = f"{self.url} refused: {detail}"
        return RefusedError(message, status)


class _SiteSession(requests.Session):
    """Sends the token with each request, and never follows a redirect."""

    def __init__(self, token: str) -> None:
        super().__init__()
        self._token = token
        self.auth = self._add_token  # A plain header would be replaced by a login in ~/.netrc.

    def _add_token(self, request: requests.PreparedRequest) -> requests.PreparedRequest:
        request.headers["Authorization"] = f"Bearer {self._token}"
        return request

    def get_redirect_target(self, resp: requests.Response) -> None:
        """A redirect could lead the token elsewhere, and would turn an upload into a GET.

        With only `allow_redirects=False`, its body would still be read, however long.
        """


def _read_body(response: requests.Response) -> bytes:
    """Read a reply, but stop once it is longer than any that a site sends."""
    body = bytearray()
    for chunk in response.iter_content(2**16):
        body += chunk
        if len(body) >= _LONGEST_REPLY:
            break
    return bytes(body)


def _root_cause(error: BaseException) -> str:
    """The system's own few words, such as "Connection refused", from under the libraries'."""
    while cause := error.__cause__ or error.__context__:
        error = cause
    return getattr(error, "strerror", None) or str(error)


def _league_route(league: str) -> str:
    return f"/leagues/{quote(league, safe='', errors='replace')}"
