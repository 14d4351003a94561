"""LTI's dynamic registration, in which an LMS and the site tell each other their addresses."""

from dataclasses import dataclass
from typing import Any
from urllib.parse import urlsplit

from pylti1p3.dynamic_registration import DynamicRegistration

from uno_arena.core.errors import InvalidError
from uno_arena.core.text import check_fields
from uno_arena.lms.calls import Session, calling
from uno_arena.lms.keys import signing_key
from uno_arena.lms.models import Platform, origin
from uno_arena.lms.scopes import COLUMNS, ROSTER, SCORES

_TOOL = "https://purl.imsglobal.org/spec/lti-tool-configuration"
_PLATFORM = "https://purl.imsglobal.org/spec/lti-platform-configuration"


@dataclass(frozen=True)
class Addresses:
    """What an LMS must know of the site."""

    login: str
    launch: str
    choose: str
    keys: str


def register(configuration_url: str, token: str, ours: Addresses) -> Platform:
    """Register with the LMS at this address. The caller has an admin's approval of it."""
    signing_key()
    with calling():
        platform: Platform = _Registration(configuration_url, token, ours).register()  # type: ignore[assignment]
    check_fields(platform)
    known = Platform.objects.filter(issuer=platform.issuer, client_id=platform.client_id).first()
    if not known:
        platform.save()
    return known or platform


@dataclass
class _Registration(DynamicRegistration):
    configuration_url: str
    token: str
    ours: Addresses

    def get_request_session(self) -> Session:
        return Session({origin(self.configuration_url)})

    def get_openid_configuration_endpoint(self) -> str:
        return self.configuration_url

    def get_registration_token(self) -> str:
        return self.token

    def get_openid_configuration(self) -> dict[str, Any]:
        configuration = super().get_openid_configuration()
        # Or one LMS could take another's name, and sign in as any of its people.
        if origin(configuration["issuer"]) != origin(self.configuration_url):
            raise InvalidError(
                f"That LMS calls itself {configuration['issuer']}, which is another host. "
                "If that is right, connect it by hand."
            )
        return configuration

    def lti_registration_data(self) -> dict[str, Any]:
        choosing = {
            "type": "LtiDeepLinkingRequest",
            "target_link_uri": self.ours.choose,
            "label": "Uno Arena",
            "placements": ["ContentArea", "assignment_selection"],
        }
        return {
            "application_type": "web",
            "client_name": "Uno Arena",
            "response_types": self.response_types,
            "grant_types": self.grant_types,
            "token_endpoint_auth_method": "private_key_jwt",
            "initiate_login_uri": self.ours.login,
            "redirect_uris": [self.ours.launch],
            "jwks_uri": self.ours.keys,
            "scope": f"{ROSTER} {COLUMNS} {SCORES}",
            _TOOL: {
                "domain": urlsplit(self.ours.launch).netloc,
                "target_link_uri": self.ours.launch,
                "description": "Students write bots that play Uno, and are marked on their games.",
                "claims": ["iss", "sub", "name", "given_name", "family_name", "email"],
                "messages": [choosing],
                "https://canvas.instructure.com/lti/privacy_level": "public",
            },
        }

    def complete_registration(
        self, openid_configuration: dict[str, Any], openid_registration: dict[str, Any]
    ) -> Platform:
        theirs = openid_configuration
        deployment = openid_registration[_TOOL].get("deployment_id")
        return Platform(
            name=theirs[_PLATFORM]["product_family_code"].title(),
            issuer=theirs["issuer"],
            client_id=openid_registration["client_id"],
            deployments=deployment or openid_registration.get("deployment_id") or "",
            sign_in_url=theirs["authorization_endpoint"],
            token_url=theirs["token_endpoint"],
            keys_url=theirs["jwks_uri"],
            token_audience=theirs.get("authorization_server") or "",
        )
