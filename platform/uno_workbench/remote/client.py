"""Calls a site's API for the authors' commands, and puts whatever goes wrong in plain words."""

import ssl
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from http import HTTPStatus
from typing import Any
from urllib.parse import quote, urlsplit

import requests
from pydantic import ValidationError

from uno_workbench.remote.replies import (
    Account,
    Item,
    LadderRow,
    League,
    Match,
    Page,
    Place,
    Refusal,
    Standing,
    Version,
)

_TIMEOUT_SECONDS = 60
_LONGEST_REPLY = 2**22
_CHUNK_BYTES = 2**16
_PAGE_ITEMS = 500
_LOOPBACK = ("localhost", "127.0.0.1", "::1")


class AddressError(ValueError):
    """The text is not a site's address."""


class SiteError(Exception):
    """The site can't be reached, or is not working."""


class RefusedError(Exception):
    """The site understood the request and said no."""

    def __init__(self, message: str, status: int, retry_after: int | None = None) -> None:
        super().__init__(message)
        self.status = status
        self.retry_after = retry_after  #: Seconds, if it only asks for a pause.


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
        return self._call(Account, "GET", "/me").username

    def upload(self, league: str, name: str, filename: str, content: bytes) -> Version:
        form = {
            "name": (None, name.encode(errors="replace")),
            "file": (filename.replace('"', "'"), content),
        }
        return self._call(Version, "POST", f"{_league_route(league)}/bots", files=form)

    def version(self, version_id: int) -> Version:
        return self._call(Version, "GET", f"/versions/{version_id}")

    def league(self, league: str) -> League:
        return self._call(League, "GET", _league_route(league))

    def standing(self, league: str, version_id: int) -> Standing | None:
        """Look up the version's place on the ladder, if it has one."""
        ladder = f"{_league_route(league)}/ladder"
        rows = self._call(Page[Place], "GET", ladder, params={"version": version_id}).items
        if not rows:
            return None
        size = self._call(Page[Place], "GET", ladder, params={"limit": 1}).count
        return Standing(**rows[0].model_dump(), of=size)

    def ladder(self, league: str, most: int = sys.maxsize, search: str = "") -> Page[LadderRow]:
        route = f"{_league_route(league)}/ladder"
        return self._list(Page[LadderRow], route, most, search=search.encode(errors="replace"))

    def finished_matches(self, league: str, most: int, bot_id: int | None) -> list[int]:
        """The ids of a league's latest finished matches, or of one bot's, newest first."""
        route = f"{_league_route(league)}/matches"
        matches = self._list(Page[Match], route, most, status="finished", bot=bot_id).items
        # A match that finishes between two requests makes another appear on both pages.
        return list(dict.fromkeys(match.id for match in matches))

    def log(self, match_id: int) -> Iterator[bytes]:
        with self._request("GET", f"/matches/{match_id}/log") as response:
            yield from response.iter_content(_CHUNK_BYTES)

    def _list(self, page: type[Page[Item]], route: str, most: int, **query: object) -> Page[Item]:
        """Join the pages of a list, up to `most` items."""
        items: list[Item] = []
        while True:
            query |= {"offset": len(items), "limit": min(most - len(items), _PAGE_ITEMS)}
            reply = self._call(page, "GET", route, params=query)
            items += reply.items
            if not reply.items or len(items) >= min(most, reply.count):
                return page(items=items, count=reply.count)

    def _call(self, reply: type[Item], method: str, route: str, **options: Any) -> Item:
        with self._request(method, route, **options) as response:
            return reply.model_validate_json(_read_body(response))

    @contextmanager
    def _request(self, method: str, route: str, **options: Any) -> Iterator[requests.Response]:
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
                yield response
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
                detail = Refusal.model_validate_json(_read_body(response)).detail
            except (OSError, ValidationError):
                detail = f"HTTP {status} {response.reason}. Is that an Uno Arena site?"
            message = f"{self.url} refused: {detail}"
        pause = response.headers.get("Retry-After", "")
        return RefusedError(message, status, int(pause) if pause.isdecimal() else None)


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
    for chunk in response.iter_content(_CHUNK_BYTES):
        body += chunk
        if len(body) >= _LONGEST_REPLY:
            break
    return bytes(body)


def _root_cause(error: BaseException) -> str:
    """Find the system's own message, such as "Connection refused", under the libraries' errors."""
    while cause := error.__cause__ or error.__context__:
        error = cause
    return getattr(error, "strerror", None) or str(error)


def _league_route(league: str) -> str:
    return f"/leagues/{quote(league, safe='', errors='replace')}"
