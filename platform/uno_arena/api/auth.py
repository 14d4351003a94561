"""Work out who is calling the API, from the token that they send."""

from django.contrib.auth.models import AnonymousUser
from django.http import HttpRequest
from ninja.errors import AuthenticationError
from ninja.security import HttpBearer

from uno_arena.accounts.models import User, Viewer
from uno_arena.accounts.tokens import user_for_token


class Request(HttpRequest):
    """What a route is called with. `auth` is anonymous if no token was sent."""

    auth: Viewer


class SignedRequest(Request):
    """What a route that needs a `Token` is called with."""

    auth: User


class Token(HttpBearer):
    """Requires a token. Cookies count for nothing, so no other site can make a browser call."""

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
    """Allows no token, but not a wrong one, or a private league would just seem to be gone."""

    def __call__(self, request: HttpRequest) -> Viewer | None:
        if request.headers.get("Authorization", "").lower().startswith("bearer"):
            return super().__call__(request)
        return AnonymousUser()


PUBLIC = OptionalToken()
"""A route needs a token, unless it has this as its `auth`."""
