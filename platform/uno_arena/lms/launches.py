"""A launch: the site asks an LMS who has come, and checks its signed answer."""

import secrets
from datetime import timedelta
from typing import Any

import pydantic
from django.core import signing
from django.db import IntegrityError, transaction
from django.http import HttpRequest
from django.utils import timezone
from pylti1p3.contrib.django.message_launch import DjangoMessageLaunch
from pylti1p3.deployment import Deployment
from pylti1p3.exception import LtiException, LtiKeyException
from pylti1p3.registration import Registration
from pylti1p3.tool_config.abstract import ToolConfAbstract
from requests import Request

from uno_arena.core.errors import GoneError, InvalidError, NotAllowedError
from uno_arena.core.text import digest, storable
from uno_arena.lms.calls import Session, calling, registration_of
from uno_arena.lms.messages import Message
from uno_arena.lms.models import Launch, Platform

#: How long the LMS has to answer, and then how long its person has.
TO_ANSWER, TO_FINISH = timedelta(minutes=10), timedelta(hours=1)
_AGAIN = "Go back to your course, and open the assignment again."
_SALT = "lti state"


def find_platform(issuer: str, client_id: str) -> Platform:
    """An LMS need not say which client it means, if it has only one."""
    named = Platform.objects.filter(issuer=storable(issuer))
    found = named.filter(client_id=storable(client_id)) if client_id else named
    if len(found) != 1:
        raise NotAllowedError("That LMS is not connected to this site. Ask an admin to connect it.")
    return found[0]


def sign_in_url(platform: Platform, hints: dict[str, str], browser: str, launch_url: str) -> str:
    """Where to send a browser. The state is signed, so a stranger's visit stores nothing."""
    nonce = secrets.token_urlsafe(24)
    question = {
        "scope": "openid",
        "response_type": "id_token",
        "response_mode": "form_post",
        "prompt": "none",
        "client_id": platform.client_id,
        "redirect_uri": launch_url,
        "nonce": nonce,
        "state": signing.dumps([platform.pk, nonce, digest(browser)], salt=_SALT),
    }
    return str(Request("GET", platform.sign_in_url, params=hints | question).prepare().url)


def receive(request: HttpRequest) -> tuple[Launch, str]:
    """Check an LMS's answer, and store it. Return it with the secret that finds it again."""
    try:
        state = signing.loads(request.POST.get("state", ""), salt=_SALT, max_age=TO_ANSWER)
        pk, nonce, browser = state
        platform = Platform.objects.get(pk=pk)
    except (signing.BadSignature, Platform.DoesNotExist):
        raise NotAllowedError(f"It took too long, or did not begin here. {_AGAIN}") from None
    claims, secret = _checked_claims(request, platform, nonce), secrets.token_urlsafe(24)
    launch = Launch(platform=platform, nonce=nonce, digest=digest(secret), browser=browser)
    launch.claims, launch.expires_at = claims, timezone.now() + TO_FINISH
    message_of(launch)
    try:
        with transaction.atomic():
            launch.save()
    except IntegrityError:
        raise NotAllowedError(f"That message has been used already. {_AGAIN}") from None
    return launch, secret


def find_launch(secret: str) -> Launch:
    live = Launch.objects.filter(expires_at__gt=timezone.now()).exclude(claims={})
    if launch := live.filter(digest=digest(secret)).first():
        return launch
    raise GoneError(f"This page has been used, or has expired. {_AGAIN}")


def use_up(launch: Launch) -> None:
    """Of two requests that bring the same launch, one is refused."""
    if not Launch.objects.filter(pk=launch.pk).exclude(claims={}).update(claims={}):
        raise GoneError(f"This page has been used. {_AGAIN}")


def message_of(launch: Launch) -> Message:
    try:
        return Message.model_validate(launch.claims)
    except pydantic.ValidationError as error:
        claim = error.errors()[0]["loc"][0]
        raise InvalidError(f"The LMS sent no usable {claim}. Open it from a course.") from None


def _checked_claims(request: HttpRequest, platform: Platform, nonce: str) -> dict[str, Any]:
    with Session(platform.origins) as session, calling():
        message = DjangoMessageLaunch(request, _OnlyPlatform(platform), requests_session=session)
        # An LMS whose clock is a second fast would fail a check of `iat`.
        checks = {"verify_aud": False, "verify_iat": False, "require": ["exp"]}
        message.set_auto_validation(False).set_jwt_verify_options(checks)  # type: ignore[arg-type]
        try:
            message.validate_jwt_format().validate_registration().validate_jwt_signature()
            claims = dict(message.validate_deployment().validate_message().get_launch_data())
        except LtiKeyException as error:
            raise NotAllowedError(f"The LMS's signature could not be checked. {error}") from None
        except LtiException as error:
            raise NotAllowedError(f"The LMS's message was refused. {error}") from None
    if claims.get("nonce") != nonce or claims.get("azp", platform.client_id) != platform.client_id:
        raise NotAllowedError(f"The LMS's message was meant for another sign-in. {_AGAIN}")
    return claims


class _OnlyPlatform(ToolConfAbstract[Any]):
    """Only the LMS that was asked may answer."""

    def __init__(self, platform: Platform) -> None:
        self.platform = platform

    def find_registration_by_issuer(self, iss: str, *_: Any, **__: Any) -> Registration:
        if iss != self.platform.issuer:
            raise LtiException("It comes from another issuer than the one that was asked.")
        return registration_of(self.platform)

    def find_deployment(self, iss: str, deployment_id: str) -> Deployment | None:
        return Deployment() if str(deployment_id) in self.platform.deployments.split() else None

    def find_registration_by_params(
        self, iss: str, client_id: str, *_: Any, **__: Any
    ) -> Registration:
        return self.find_registration_by_issuer(iss)

    def find_deployment_by_params(
        self, iss: str, deployment_id: str, client_id: str, *_: Any, **__: Any
    ) -> Deployment | None:
        return self.find_deployment(iss, deployment_id)
