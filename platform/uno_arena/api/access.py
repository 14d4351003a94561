"""Who is asking, and the rows that they may see. A hidden row reads exactly like a missing one."""

from typing import TypeVar

from django.contrib.auth.models import AnonymousUser
from django.db.models import Model, QuerySet
from django.http import HttpRequest
from ninja.errors import AuthenticationError, HttpError
from ninja.security import HttpBearer

from uno_arena.accounts.models import User, Viewer
from uno_arena.accounts.tokens import user_for_token
from uno_arena.bots.models import Bot, Version
from uno_arena.core.text import storable
from uno_arena.leagues.models import League
from uno_arena.matches.models import Match

Row = TypeVar("Row", bound=Model)


class Request(HttpRequest):
    """What a route is called with. `auth` is anonymous if no token was sent."""

    auth: Viewer


class SignedRequest(Request):
    """What a route that needs a `Token` is called with."""

    auth: User


class Token(HttpBearer):
    """Cookies count for nothing here, so no other site can make a browser call the API."""

    def __call__(self, request: HttpRequest) -> Viewer | None:
        scheme, _, secret = request.headers.get("Authorization", "").partition(" ")
        if scheme.lower() != "bearer":
            raise AuthenticationError(
                message="Send a token from your account page, as `Authorization: Bearer TOKEN`."
            )
        return self.authenticate(request, secret.strip())

    def authenticate(self, request: HttpRequest, token: str) -> User:
        if user := user_for_token(token):
            return user
        raise AuthenticationError(
            message="That token is wrong or has been revoked. Make a new one on your account page."
        )


class OptionalToken(Token):
    """A wrong token is an error even here, or a private league would just seem to be gone."""

    def __call__(self, request: HttpRequest) -> Viewer | None:
        if request.headers.get("Authorization", "").lower().startswith("bearer"):
            return super().__call__(request)
        return AnonymousUser()


def find(rows: QuerySet[Row], **lookup: object) -> Row:
    if row := rows.filter(**lookup).first():
        return row
    raise HttpError(
        404,
        f"There is no such {rows.model._meta.verbose_name}. "
        "A private league shows only with a member's token.",
    )


def find_league(request: Request, slug: str) -> League:
    return find(League.objects.visible_to(request.auth), slug=storable(slug))


def find_bot(request: Request, pk: int) -> Bot:
    return find(Bot.objects.visible_to(request.auth).select_related("league", "owner"), pk=pk)


def find_version(request: Request, pk: int) -> Version:
    versions = Version.objects.visible_to(request.auth)
    return find(versions.select_related("league", "bot__owner"), pk=pk)


def find_match(request: Request, pk: int) -> Match:
    return find(Match.objects.visible_to(request.auth).select_related("league"), pk=pk)
