"""What a stored site tells its users, read through the API, the exports and the pages.

It imports no model, so the same code reads the release that stored a site and every later one.
Only named fields are kept, since a release may add others. Runs by `LiveSite.call`.

A guide says whom to visit as, and what no list would lead to:

    staff      An admin's username first, then the other staff, who get no marks.
    tokens     An API token for each account that can still sign in.
    password   The password of all those accounts.
    guest      The key in the session of a visitor who played by hand.
    practice   The owner and the id of each game played by hand. A guest's has no owner.
    trials     The owner and the id of each trial.
    reviews    Who asked for each review, and the address of the game.
"""

import csv
import io
import re
from hashlib import sha256

from django.contrib.auth import authenticate, get_user_model
from django.test import Client, override_settings
from django.utils.html import strip_tags

PERSON = "name email student_id section team username status bot version received"
MARK = "username team version_id mark out_of earned days_late override comment"
ATTEMPT = "baseline win_percent points wins games met close"
VERSION = "id version status owner team uploaded_by received_at message filename sha256"
LEAGUE = "slug name public largest_team late_hours late_penalty closes_at sealed_at"
STANDING = "version_id owner team games counted_games wins provisional mu sigma interval"


class Visitor:
    """A browser and an API client for one account, or for the guest if there is no name."""

    def __init__(self, guide, name=None):
        self.client = Client(SERVER_NAME="localhost")
        if name:
            self.client.defaults["HTTP_AUTHORIZATION"] = f"Bearer {guide['tokens'][name]}"
            self.client.force_login(get_user_model().objects.get(username=name))
        else:
            session = self.client.session
            session["guest"] = guide["guest"]
            session.save()

    def read(self, address):
        answer = self.client.get(address, follow=True)
        assert answer.status_code == 200, f"{address} gave {answer.status_code}."
        return answer.getvalue().decode("utf-8-sig")

    def may_read(self, address):
        return self.client.get(address, follow=True).status_code == 200

    def api(self, path):
        answer = self.client.get(f"/api/v1{path}")
        assert answer.status_code == 200, f"{path} gave {answer.status_code}."
        return answer.json()

    def items(self, path):
        return self.api(f"{path}?limit=1000")["items"]

    def sheet(self, path):
        return list(csv.DictReader(io.StringIO(self.read(f"/api/v1{path}"))))


@override_settings(LOGS_PER_MINUTE=1_000_000)
def facts(guide):
    people = {name: Visitor(guide, name) for name in guide["tokens"]}
    admin, guest = people[guide["staff"][0]], Visitor(guide)
    assert authenticate(username=guide["staff"][0], password=guide["password"])
    students = {name: each for name, each in people.items() if name not in guide["staff"]}
    return {
        "leagues": [
            _league(league, admin, students, guide["staff"]) for league in admin.items("/leagues")
        ],
        "practice": [
            _game_by_hand(people[name], pk) if name else _guests_game(guest, pk)
            for name, pk in guide["practice"]
        ],
        "trials": [_trial(people[name], admin, pk) for name, pk in guide["trials"]],
        "reviews": [_review(people[name], address) for name, address in guide["reviews"]],
    }


def ratings(guide):
    """Every league's ladder, and the rating of each version that is not a house bot's."""
    admin = Visitor(guide, guide["staff"][0])
    return {league["slug"]: _ratings(admin, league["slug"]) for league in admin.items("/leagues")}


def _ratings(admin, slug):
    ladder = admin.items(f"/leagues/{slug}/ladder")
    profiles = {
        version["id"]: admin.api(f"/versions/{version['id']}/profile")
        for bot in _uploaded_bots(admin, slug)
        for version in admin.items(f"/bots/{bot['id']}/versions")
    }
    return {
        "ladder": [_pick(row, STANDING) for row in ladder if not row["house"]],
        "versions": [
            {"id": pk, "games": profile["games"], **_pick(profile["rating"], "mu sigma")}
            for pk, profile in profiles.items()
        ],
    }


def _league(league, admin, students, staff):
    path = f"/leagues/{league['slug']}"
    members = {name: each for name, each in students.items() if each.may_read(f"/api/v1{path}")}
    people = [row for row in admin.sheet(f"{path}/export") if row["username"] not in staff]
    tournaments = sorted(admin.items(f"{path}/tournaments"), key=lambda each: each["id"])
    flags = sorted(admin.items(f"{path}/flags"), key=lambda each: each["id"])
    return _pick(league, LEAGUE) | {
        "people": [_pick(row, PERSON) for row in people],
        "deadlines": {
            name: _deadline(member, path) for name, member in members.items() if league["closes_at"]
        },
        "bots": [_bot(bot, admin, members) for bot in _uploaded_bots(admin, league["slug"])],
        "matches": [_match(match, admin) for match in admin.items(f"{path}/matches")],
        "tournaments": [
            _grading_run(each, admin, members, people, staff)
            if each["format"] == "grading"
            else _tournament(each, admin)
            for each in tournaments
        ],
        "flags": [
            _pick(flag, "id kind version_ids raised_at dismissed_at note")
            | _pick(flag["evidence"], "summary")
            for flag in flags
        ],
    }


def _uploaded_bots(admin, slug):
    """House bots are left out, since each release adds its own."""
    return [bot for bot in admin.items(f"/leagues/{slug}/bots") if not bot["house"]]


def _deadline(member, path):
    """The last minute for a late upload, which the refusal of a later one names."""
    refusal = member.client.post(f"/api/v1{path}/bots", {"name": "too late", "file": "pass"})
    assert refusal.status_code == 403
    detail = refusal.json()["detail"]
    if "disqualified" in detail:
        return "disqualified"
    return " ".join(re.search(r"(\d\d:\d\d):\d\d UTC on (\d+ \w+ \d+)", detail).groups())


def _bot(bot, admin, members):
    versions = admin.items(f"/bots/{bot['id']}/versions")
    sources = [f"/api/v1/versions/{version['id']}/source" for version in versions]
    return _pick(bot, "id name owner team disqualified disqualified_reason") | {
        "versions": [_pick(version, VERSION) for version in versions],
        "sources": [_digest(admin.read(source)) for source in sources],
        "readers": [name for name, member in members.items() if member.may_read(sources[0])],
    }


def _match(match, admin):
    found = _pick(match, "id kind version_ids games rated wins commitment")
    # An upgrade may take a running match back from its worker, to be played again.
    found["status"] = "queued" if match["status"] == "running" else match["status"]
    if match["status"] == "finished":
        found["log"] = _digest(admin.read(f"/api/v1/matches/{match['id']}/log"))
        notes = admin.items(f"/matches/{match['id']}/seats/0/notes")
        found["notes"] = [note["text"] for note in notes]
    return found


def _tournament(tournament, admin):
    rows = admin.sheet(f"/tournaments/{tournament['id']}/export")
    return _pick(tournament, "id name format status") | {
        "places": [_pick(row, "username bot version place wins games") for row in rows]
    }


def _grading_run(run, admin, members, people, staff):
    path = f"/tournaments/{run['id']}"
    marks = [mark for mark in admin.items(f"{path}/marks") if mark["username"] not in staff]
    # A student who has left the class keeps their mark, but may be named and listed otherwise.
    enrolled = {person["username"] or None for person in people}
    return _pick(run, "id name status") | {
        "marks": [
            _pick(mark, MARK)
            | (_pick(mark, "name student_id status") if mark["username"] in enrolled else {})
            | {"attempts": [_pick(attempt, ATTEMPT) for attempt in mark["attempts"]]}
            for mark in sorted(marks, key=lambda mark: mark["username"] or mark["name"])
        ],
        "shown to students": {
            name: _pick(member.api(f"{path}/mark"), "mark comment")
            for name, member in members.items()
            if member.may_read(f"/api/v1{path}/mark")
        },
        "for canvas": {
            row["SIS User ID"]: row[run["name"]]
            for row in admin.sheet(f"{path}/gradebook?layout=canvas")
            if row["SIS User ID"]
        },
    }


def _game_by_hand(owner, pk):
    game = owner.api(f"/practice/{pk}")
    shown = _pick(game, "status names turn round hand top counts scores moves message seed")
    return shown | {"log": game["log"] and _pick(game["log"], "scores ranks")}


def _guests_game(guest, pk):
    game = guest.client.get(f"/play/{pk}/moves/", follow=True).json()
    return _pick(game, "status turn") | {"moves": [offer["move"] for offer in game["moves"]]}


def _trial(owner, other, pk):
    page = owner.read(f"/trials/{pk}/")
    assert not other.may_read(f"/trials/{pk}/")
    return {
        "won": [list(score) for score in re.findall(r"won (\d+) of (\d+) games", page)],
        "waiting": "Playing against" in page,
        "error": _element(page, "pre", "trial-error"),
        "output": _element(page, "pre", "trial-output"),
    }


def _review(reader, address):
    """A finished review is known by the graph of each seat's chance to win."""
    page = reader.read(f"{_replay_of(reader, address)}?ahead=1")
    graphs = re.findall(r'<polyline[^>]* points="([^"]+)"', page)
    return {"graphs": [_digest(graph) for graph in graphs], "pending": "is judging" in page}


def _replay_of(reader, address):
    """A game by hand is reached from its own page, which knows the match that holds it."""
    _, kind, pk, _, game, _ = address.split("/")
    if kind != "play":
        return address
    page = reader.read(f"/play/{pk}/moves/")
    return re.search(r"/matches/\d+/games/", page)[0] + f"{game}/"


def _element(page, tag, name):
    found = re.search(rf'<{tag} id="{name}".*?</{tag}>', page, re.DOTALL)
    return found and strip_tags(found[0])


def _pick(fields, names):
    return {name: _rounded(fields[name]) for name in names.split()}


def _rounded(value):
    """The last digits of a fit depend on the machine's linear algebra."""
    if isinstance(value, list):
        return [_rounded(each) for each in value]
    return round(value, 6) if isinstance(value, float) else value


def _digest(text):
    return sha256(text.encode()).hexdigest()[:16]
