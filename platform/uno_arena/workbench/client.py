"""Speaks to a site's API, and words whatever goes wrong for the author."""

import json
import secrets
import urllib.request
from dataclasses import dataclass, field
from http import HTTPStatus
from http.client import HTTPException
from typing import Any, NoReturn, TypeVar
from urllib.error import HTTPError, URLError
from urllib.parse import quote, urlsplit

_TIMEOUT_SECONDS = 60
_LONGEST_ANSWER = 2**22
_LOOPBACK = ("localhost", "127.0.0.1", "::1")

_T = TypeVar("_T")


class AddressError(ValueError):
    """The text is not a site's address."""


class SiteError(Exception):
    """The site can't be reached, or is not working."""


class RefusedError(Exception):
    """The site understood the request and said no."""

    def __init__(self, message: str, status: int) -> None:
        super().__init__(message)
        self.status = status


@dataclass(frozen=True)
class Version:
    id: int
    name: str
    version: int
    status: str
    message: str
    warnings: tuple[str, ...]


@dataclass(frozen=True)
class Standing:
    rank: int
    of: int
    games: int
    provisional: bool


def site_address(text: str) -> str:
    """The root of the site, from an address as it is typed or copied from a browser."""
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
    url: str
    token: str = field(repr=False)

    def username(self) -> str:
        return self._call("/me").take("username", str)

    def upload(self, league: str, name: str, filename: str, content: bytes) -> Version:
        boundary = secrets.token_hex(16)
        part = f"--{boundary}\r\nContent-Disposition: form-data; name="
        filename = filename.replace('"', "'")
        head = f'{part}"name"\r\n\r\n{name}\r\n{part}"file"; filename="{filename}"\r\n\r\n'
        body = head.encode(errors="replace") + content + f"\r\n--{boundary}--\r\n".encode()
        form = {"Content-Type": f"multipart/form-data; boundary={boundary}"}
        return _version(self._call(f"{_league_route(league)}/bots", body, form))

    def version(self, version_id: int) -> Version:
        return _version(self._call(f"/versions/{version_id}"))

    def standing(self, league: str, version_id: int) -> Standing | None:
        """The version's row of the ladder, if it has one."""
        ladder = f"{_league_route(league)}/ladder"
        rows = self._call(f"{ladder}?version={version_id}").take("items", list)
        if not rows:
            return None
        row = _Answer(self.url, rows[0])
        return Standing(
            rank=row.take("rank", int),
            of=self._call(f"{ladder}?limit=1").take("count", int),
            games=row.take("games", int),
            provisional=row.take("provisional", bool),
        )

    def _call(
        self, route: str, body: bytes | None = None, headers: dict[str, str] | None = None
    ) -> "_Answer":
        headers = {"Authorization": f"Bearer {self.token}", **(headers or {})}
        request = urllib.request.Request(f"{self.url}/api/v1{route}", body, headers)
        opener = urllib.request.build_opener(_NoRedirects)
        try:
            with opener.open(request, timeout=_TIMEOUT_SECONDS) as response:
                return _Answer(self.url, _parse(response.read(_LONGEST_ANSWER)))
        except HTTPError as error:
            with error:
                self._explain(error)
        except (OSError, HTTPException, UnicodeError) as error:
            cause = error.reason if isinstance(error, URLError) else error
            raise SiteError(
                f"{self.url} can't be reached: {getattr(cause, 'strerror', None) or cause}. "
                "Check the address, and that the site is running."
            ) from error

    def _explain(self, error: HTTPError) -> NoReturn:
        if error.code >= HTTPStatus.INTERNAL_SERVER_ERROR:
            raise SiteError(f"{self.url} is not working (HTTP {error.code}). Try again later.")
        if moved := error.headers.get("Location"):
            message = f"{self.url} has moved to {moved}. Run `uno-arena login` with that address."
        elif error.code == HTTPStatus.UNAUTHORIZED:
            message = (
                f"{self.url} doesn't accept the token. "
                f"Make a new one on your account page, and run `uno-arena login {self.url}`."
            )
        else:
            try:
                detail = _parse(error.read(_LONGEST_ANSWER))["detail"]
            except (OSError, HTTPException, KeyError, TypeError):
                detail = f"HTTP {error.code} {error.reason}. Is that an Uno Arena site?"
            message = f"{self.url} refused: {detail}"
        raise RefusedError(message, error.code)


class _NoRedirects(urllib.request.HTTPRedirectHandler):
    """Following one would hand the token to another host, and turn an upload into a GET."""

    def redirect_request(self, *_: object, **__: object) -> None:
        return None


@dataclass(frozen=True)
class _Answer:
    """JSON from a server that may turn out to be something else altogether."""

    url: str
    data: Any

    def take(self, key: str, kind: type[_T]) -> _T:
        value = self.data.get(key) if isinstance(self.data, dict) else None
        if not isinstance(value, kind):
            raise SiteError(f"{self.url} doesn't answer like an Uno Arena site. Check the address.")
        return value


def _parse(body: bytes) -> Any:
    try:
        return json.loads(body)
    except (ValueError, RecursionError):
        return None


def _version(answer: _Answer) -> Version:
    return Version(
        id=answer.take("id", int),
        name=answer.take("name", str),
        version=answer.take("version", int),
        status=answer.take("status", str),
        message=answer.take("retired_reason", str) or answer.take("message", str),
        warnings=tuple(map(str, answer.take("warnings", list))),
    )


def _league_route(league: str) -> str:
    return f"/leagues/{quote(league, safe='', errors='replace')}"
