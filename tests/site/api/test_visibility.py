"""These walk the schema, so a new route is covered without being named here."""

import io
import re

import pytest

from tests.site.factories import make_match, make_user, play
from tests.site.sample import make_sample
from uno_arena.api.urls import api as ninja

#: Their own tests try these as every kind of member.
FOR_STAFF = re.compile(r"/(roster|export|marks?|gradebook|history|flags|requests)$")


def routes(sample):
    """Every method and path that names one of the sample's rows."""
    ids = {
        "bots": sample.mine.bot_id,
        "versions": sample.mine.pk,
        "matches": sample.match.pk,
        "tournaments": sample.tournament.pk,
        "practice": sample.table.pk,
        "leagues": None,
        "courses": None,
    }
    others = {"league": sample.league.slug, "old_id": sample.old.pk, "position": 0, "number": 1}
    others |= {"username": "ada", "course": sample.league.slug}
    for template, methods in ninja.get_openapi_schema(path_prefix="/")["paths"].items():
        area = template.split("/")[1]
        if "{" in template and area not in {"me", "invites"}:
            yield from ((method, template.format(id=ids[area], **others)) for method in methods)


def call(caller, method, path):
    if method == "get":
        return caller.get(path)
    if path.endswith(("/roster", "/handouts")):
        return caller.client.post(f"/api/v1{path}", {"file": io.BytesIO(b"Name\nLi")})
    marking = {
        "baseline_ids": [],
        "lines": [],
        "released": True,
        "published": True,
        "usernames": ["ada"],
        "team": None,
        "text": "Why?",
    }
    by_hand = {"opponent_ids": [], "move": "draw"}
    return caller.send(method, path, opponent_id=0, version_id=None, **marking, **by_hand)


def test_a_private_league_reads_to_an_outsider_as_if_it_did_not_exist(api, outsider):
    sample = make_sample("class", public=False)
    member, stranger = api(sample.ada), api(outsider)
    everything = list(routes(sample))
    reads = [path for verb, path in everything if verb == "get" and not FOR_STAFF.search(path)]
    assert {member.get(path).status_code for path in reads} == {200}
    assert {call(api(), *route).status_code for route in everything} == {401, 404}
    assert stranger.get("/leagues").json() == {"items": [], "count": 0}

    hidden = [call(stranger, *route) for route in everything]
    sample.league.slug = "missing"
    sample.mine.pk = sample.mine.bot_id = sample.match.pk = sample.tournament.pk = 10**6
    sample.table.pk = 10**6
    missing = [call(stranger, *route) for route in routes(sample)]
    assert {answer.status_code for answer in hidden} == {404}
    assert [answer.content for answer in hidden] == [answer.content for answer in missing]


def test_an_invite_opens_a_private_league(api, outsider):
    league, stranger = make_sample("class", public=False).league, api(outsider)
    assert stranger.send("post", "/invites/wrong").status_code == 410
    assert stranger.send("post", f"/invites/{league.invite_code}").json()["slug"] == "class"
    assert stranger.get("/leagues/class/ladder").json()["count"] == 2


@pytest.mark.parametrize("reader", ["ada", "staff", "admin", "bob", "nobody"])
def test_only_the_owner_the_staff_and_admins_see_inside_a_bot(api, sample, reader):
    sample.match.seats.filter(position=0).update(cause="Its traceback.")
    sample.mine.upload.check_output = "Its trial."
    sample.mine.upload.save()
    people = {**vars(sample), "admin": make_user(admin=True), "nobody": None}
    caller = api(people[reader])
    reads = [path for method, path in routes(sample) if method == "get"]
    seen = b"".join(caller.get(path).getvalue() for path in reads).decode()
    secrets = ["It passed.", "def play", "An older one", "Its traceback.", "Its trial.", "[31m"]
    allowed = reader in {"ada", "staff", "admin"}
    assert [secret in seen for secret in secrets] == [allowed] * len(secrets)
    assert sample.league.invite_code not in seen


def test_a_match_on_secret_boards_is_only_for_the_staff(api, sample):
    secret = play(make_match(sample.league, [sample.mine, sample.theirs], games=2, staff_only=True))
    for reader, status in [(sample.ada, 404), (sample.staff, 200)]:
        caller = api(reader)
        assert caller.get(f"/matches/{secret.pk}/log").status_code == status
        newest = caller.get("/leagues/main/matches").json()["items"][0]
        assert (newest["id"] == secret.pk) == (status == 200)


def test_no_write_is_open_to_a_cookie_or_a_wrong_token(api, sample):
    browser, guesser = api(), api()
    browser.client.force_login(sample.ada)
    guesser.client.defaults["HTTP_AUTHORIZATION"] = "Bearer uno_wrong"
    writes = [route for route in routes(sample) if route[0] != "get"]
    assert {call(browser, *route).status_code for route in writes} == {401}
    assert {call(guesser, *route).status_code for route in routes(sample)} == {401}
