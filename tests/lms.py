"""An LMS on loopback. `lti1p3platform` speaks LTI for it, but for registration, which it lacks.

It refuses scores as Canvas and Moodle do, and has one course unless a launch names another.
"""

import threading
from datetime import datetime
from functools import cache
from html import escape
from urllib.parse import urlencode

import requests
from flask import Flask, abort, jsonify, redirect, request
from lti1p3platform.exceptions import LineItemNotFoundException
from lti1p3platform.ltiplatform import LTI1P3PlatformConfAbstract
from lti1p3platform.membership import Context
from lti1p3platform.message_launch import LTIAdvantageMessageLaunchAbstract
from lti1p3platform.oidc_login import OIDCLoginAbstract
from lti1p3platform.registration import Registration
from lti1p3platform.request import Request
from lti1p3platform.response import generate_next_link
from lti1p3platform.score import UpdateScoreStatus
from lti1p3platform.service_connector import AssignmentsGradesService, NamesRoleProvisioningService
from pylti1p3.dynamic_registration import generate_key_pair
from werkzeug.serving import make_server

CLAIM = "https://purl.imsglobal.org/spec/lti/claim/"
ROLE = "http://purl.imsglobal.org/vocab/lis/v2/membership"
TEACHER, STUDENT = [f"{ROLE}#Instructor"], [f"{ROLE}#Learner"]
ASSISTANT = [*TEACHER, f"{ROLE}/Instructor#TeachingAssistant"]
TOOL = "https://purl.imsglobal.org/spec/lti-tool-configuration"
ON_A_PAGE = 2


@cache
def key_pair(name):
    return generate_key_pair(2048)


class Lms(LTI1P3PlatformConfAbstract):
    def init_platform_config(self):
        self.people, self.links, self.scores, self.calls = {}, [], {}, []
        #: Statuses to answer with, by how a request's path and query end.
        self.faults = {}
        #: What to change in the next launches, and the key to sign them with.
        self.forged, self.signing_key = {}, key_pair("lms")[0]
        self.server = make_server("127.0.0.1", 0, _site_of(self), threaded=True)
        # To a browser, this is another site than 127.0.0.1.
        self.url = f"http://localhost:{self.server.port}"
        self._registration = Registration().set_iss(self.url).set_client_id("arena")
        self._registration.set_deployment_id("1").set_platform_private_key(key_pair("lms")[0])
        self._registration.set_platform_public_key(key_pair("lms")[1])
        self.tool_keys = lambda: requests.get(self.tool["jwks_uri"], timeout=60).json()

    def get_registration_by_params(self):
        return self._registration

    def get_tool_key_set(self):
        return self.tool_keys()

    def __enter__(self):
        threading.Thread(target=self.server.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *_):
        self.server.shutdown()
        self.server.server_close()

    def enrol(self, name, roles=STUDENT, **details):
        person = {"user_id": f"id-{name}", "roles": roles, "name": f"{name.title()} Reed"}
        self.people[name] = person | {"email": f"{name}@example.org"} | details

    def opening(self, name, link="choose", course="uno"):
        """The address at which this person begins a launch of the link with that number."""
        login = _Login(None, self)
        login.set_lti_message_hint(hint=f"{course} {link}")
        return (login.set_deeplinking_launch_url() if link == "choose" else login).initiate_login(
            name
        )

    def marks(self, link=0):
        scores = self.scores.get(link, {}).items()
        return {user.removeprefix("id-"): score.get("scoreGiven") for user, score in scores}

    def column_url(self, link):
        return f"{self.url}/columns/{link}?type=1"


class _Request(Request):
    def build_metadata(self, request):
        return {
            "method": request.method,
            "form_data": request.form.to_dict(),
            "get_data": request.args.to_dict(),
            "headers": request.headers,
            "json": request.get_json(force=True, silent=True),
        }


class _Login(OIDCLoginAbstract):
    def set_lti_message_hint(self, hint):
        self._lti_message_hint = hint

    def get_redirect(self, url):
        return url


class _Launch(LTIAdvantageMessageLaunchAbstract):
    def prepare_launch(self, asked):
        lms, (course, link) = self._platform_config, asked["lti_message_hint"].split()
        person = lms.people[asked["login_hint"]]
        self.set_user_data(person["user_id"], person["roles"], person["name"], person["email"])
        self.set_extra_claims(
            {CLAIM + "lis": {"person_sourcedid": person.get("lis_person_sourcedid")}}
        )
        self.set_launch_context_claim(course, context_title="Programming <1>")
        self.set_nrps(f"{lms.url}/members?limit={ON_A_PAGE}")
        if link == "choose":
            self.set_ags(f"{lms.url}/columns")
            self.set_dl(f"{lms.url}/chosen")
        else:
            self.set_ags(f"{lms.url}/columns", lms.column_url(link))
            self.set_resource_link_claim(f"link-{link}")
            self.set_custom_parameters_claim(lms.links[int(link)]["custom"])

    def get_launch_data(self):
        claims, state = super().get_launch_data()
        return claims | self._platform_config.forged, state

    def render_launch_form(self, launch):
        return f"""<form method="post" action="{launch["launch_url"]}">
            <input type="hidden" name="state" value="{launch["state"]}">
            <input type="hidden" name="id_token" value="{launch["id_token"]}">
            </form><script>document.forms[0].submit()</script>"""


class _Roster(NamesRoleProvisioningService):
    def get_member_data_page(self, page, limit):
        people, end = list(self.platform_config.people.values()), page * int(limit)
        return {"content": people[end - int(limit) : end], "has_next": end < len(people)}

    def get_context_by_id(self):
        return Context("uno", "P1", "Programming")


class _Gradebook(AssignmentsGradesService):
    find_lineitem = create_lineitem = update_lineitem = delete_lineitem = get_results = None

    def find_lineitems(self):
        lms = self.platform_config
        links = [(number, link) for number, link in enumerate(lms.links) if link]
        items = [link["lineItem"] | {"id": lms.column_url(number)} for number, link in links]
        return {"content": items, "has_next": False}

    def update_score(self, link, score):
        lms = self.platform_config
        if not lms.links[link]:
            raise LineItemNotFoundException
        column = lms.scores.setdefault(link, {})
        if last := column.get(score["userId"]):
            before, now = (datetime.fromisoformat(each["timestamp"]) for each in (last, score))
            if int(now.timestamp()) <= int(before.timestamp()):
                return UpdateScoreStatus.OLD_TIMESTAMP
        if "scoreGiven" in score and "scoreMaximum" not in score:
            return UpdateScoreStatus.NOTAPPLIED
        column[score["userId"]] = score
        return UpdateScoreStatus.SUCCESS


def _site_of(lms):
    site = Flask(__name__)

    @site.before_request
    def fail_if_told_to():
        lms.calls.append(request.path)
        for ending, status in lms.faults.items():
            if request.full_path.rstrip("?").endswith(ending):
                return "<p>This assignment is still unpublished.</p>", status
        return None

    @site.get("/configuration")
    def configuration():
        ends = {"authorization_endpoint": "auth", "token_endpoint": "token", "jwks_uri": "keys"}
        ends["registration_endpoint"] = "register"
        about = {"product_family_code": "blackboard"}
        return {name: f"{lms.url}/{end}" for name, end in ends.items()} | {
            "issuer": lms.forged.get("iss", lms.url),
            "https://purl.imsglobal.org/spec/lti-platform-configuration": about,
        }

    @site.post("/register")
    def register():
        if request.headers["Authorization"] != "Bearer once":
            abort(401)
        lms.tool = tool = request.json
        lms._registration.set_oidc_login_url(tool["initiate_login_uri"])
        lms._registration.set_launch_url(tool[TOOL]["target_link_uri"])
        lms._registration.set_deeplink_launch_url(tool[TOOL]["messages"][0]["target_link_uri"])
        return tool | {"client_id": "arena", TOOL: tool[TOOL] | {"deployment_id": "1"}}

    @site.get("/frame")
    def frame():
        return f'<iframe src="{escape(request.args["url"])}" width="800" height="700"></iframe>'

    @site.get("/away")
    def away():
        return redirect(request.args["to"])

    @site.get("/auth")
    def auth():
        assert request.args["redirect_uri"] in lms.tool["redirect_uris"]
        registration = lms._registration
        kid = registration.get_kid()
        registration.platform_encode_and_sign = lambda claims, expiration: (
            registration.encode_and_sign(
                claims, lms.signing_key, {"kid": kid}, "exp" not in claims and expiration
            )
        )
        return _Launch(_Request(request), lms).lti_launch()

    @site.post("/chosen")
    def chosen():
        lms.links += lms.validate_deeplinking_resp(request.form)
        return f"Added {escape(lms.links[-1]['title'])}"

    @site.get("/members")
    def members():
        asked = _Request(request)
        asked.get_data["page"] = request.args.get("page", 1, int)
        page = _Roster(asked, lms, f"{lms.url}/members").handle_get_members().result
        onward = page.pop("next", None)
        return page, {"Link": generate_next_link(onward)} if onward else {}

    def gradebook():
        return _Gradebook(_Request(request), lms, f"{lms.url}/columns")

    @site.get("/columns")
    def columns():
        return jsonify(gradebook().handle_get_lineitems().result["content"])

    @site.post("/columns/<int:link>/scores")
    def scores(link):
        assert request.args["type"] == "1"
        answer = gradebook().handle_update_score(link)
        return {"message": answer.message}, answer.code

    site.add_url_rule("/keys", "keys", lms.get_jwks)
    site.add_url_rule(
        "/token", "token", lambda: lms.get_access_token(request.form), methods=["POST"]
    )
    return site


def registering(lms, site_url=""):
    """The address that an LMS opens when its admin pastes the site's."""
    asked = {"openid_configuration": f"{lms.url}/configuration", "registration_token": "once"}
    return f"{site_url}/lti/register/?{urlencode(asked)}"
