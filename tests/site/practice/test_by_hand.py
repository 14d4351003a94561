"""Playing by hand, through the API and the pages."""

import json
from datetime import timedelta
from itertools import pairwise

import pytest
from django.test import Client
from django.utils import timezone

from arena.editions import DISTINCT_PRESETS
from arena.records.replay import replay
from arena.records.verify import read_game
from arena.rules.reading import make_rules
from tests.site.factories import claim, make_league, make_match, make_user, make_version
from tests.site.jobs import add_worker, do_all, start, waiting
from tests.site.web.reading import at, text_of
from uno_arena.accounts.tokens import issue_token
from uno_arena.bots.house import add_house_bots, house_versions
from uno_arena.jobs.kinds import practice
from uno_arena.jobs.models import Job
from uno_arena.jobs.runner import fail_lapsed_jobs
from uno_arena.matches.models import Match
from uno_arena.practice import by_hand
from uno_arena.practice.models import PracticeGame
from uno_arena.workflows.accounts import delete_account
from uno_arena.workflows.expiry import delete_expired
from uno_arena.workflows.leagues import change_league

COUNTING = """
class Bot:
    asked = 0

    def play(self, view):
        self.asked += 1
        plays = [move for move in view.moves if move.card and not move.bluff] or view.moves[:1]
        return plays[self.asked % len(plays)]
"""


class Person:
    def __init__(self, user):
        self.client = Client(headers={"Authorization": f"Bearer {issue_token(user)[1]}"})

    def post(self, path, **body):
        return self.client.post(f"/api/v1{path}", body, content_type="application/json")

    def ask_to_sit(self, *opponents, **more):
        ids = [each.pk for each in opponents]
        return self.post(f"/leagues/{opponents[0].league.slug}/practice", opponent_ids=ids, **more)

    def sit(self, *opponents, **more):
        answer = self.ask_to_sit(*opponents, **more)
        assert answer.status_code == 201, answer.text
        return answer.json()

    def look(self, table):
        return self.client.get(f"/api/v1/practice/{table['id']}")

    def move(self, table, move=None, **more):
        return self.post(f"/practice/{table['id']}/moves", move=move or table["moves"][0], **more)

    def play_out(self, table, backend=None):
        """Returns every state that was shown."""
        seen = [table]
        while (table := seen[-1])["status"] != "over":
            if table["status"] == "waiting":
                assert do_all(Job.Kind.REPLY, backend) == 1
            seen.append((self.move(table) if table["moves"] else self.look(table)).json())
        return seen


@pytest.fixture
def person(owner):
    return Person(owner)


@pytest.mark.parametrize("preset", DISTINCT_PRESETS)
def test_every_edition_can_be_played_and_shows_only_the_seats_own_view(person, preset):
    league = make_league(rules=make_rules({"preset": preset}), players=3)
    add_house_bots(league)
    *during, last = person.play_out(person.sit(house_versions(league)["counter"], one_round=True))
    record = read_game(json.dumps(last["log"]))
    as_seen = [position.event for position in replay(record, 0, 0).positions]
    assert last["events"] == as_seen
    assert last["names"] == ["owner", "counter", "offensive"]
    assert during
    for table in during:
        assert table["events"] == as_seen[: len(table["events"])]
        assert (table["seed"], table["log"]) == (None, None)
    assert not Match.objects.exclude(kind="practice", rated=False).exists()


def test_the_page_is_sent_no_other_hand_until_the_round_ends(client, league, house):
    page = client.post(at("play", "main"), {"seat1": house["master"].pk}).url
    state, steps = client.get(f"{page}moves/").json(), []
    while state["status"] != "over":
        steps += state["steps"]
        move = {"move": state["moves"][0]["move"], "turn": state["turn"]}
        state = client.post(f"{page}moves/?step={steps[-1]['number']}", move).json()
        assert "secret seed" not in json.dumps(state)
    *steps, end = steps + state["steps"]
    assert [step["number"] for step in steps] == list(range(1, len(steps) + 1))
    assert {step["hands"][1] for step in steps} == {None}
    assert not any("master draws" in s["sentence"] and ":" in s["sentence"] for s in steps)
    assert None not in end["hands"]
    assert "wins the game" in state["result"]
    assert client.get(state["review"], follow=True).status_code == 200


def test_a_table_is_nobody_elses_to_see(client, person, house, staff):
    table = person.sit(house["random"])
    assert Person(staff).look(table).status_code == 404
    assert Person(staff).move(table).status_code == 404
    guests = Client().post(at("play", "main"), {"seat1": house["random"].pk}).url
    client.post(at("play", "main"), {"seat1": house["random"].pk})
    assert [client.get(p).status_code for p in (guests, at("practice", table["id"]))] == [404, 404]


def test_a_game_is_replayed_only_once_it_is_over_and_only_for_its_player(
    client, owner, staff, admin, person, house
):
    table = person.sit(house["random"])
    while table["round"] == 0:
        table = person.move(table).json()
    assert not Match.objects.exists()
    person.post(f"/practice/{table['id']}/leave")
    pk = Match.objects.get().pk
    for reader, status in ((owner, 200), (staff, 404), (admin, 404)):
        client.force_login(reader)
        pages = [at(page, pk, 1) for page in ("replay", "transcript", "review")]
        assert [client.get(page, follow=True).status_code for page in pages] == [status] * 3
        assert [client.get(at(page, pk)).status_code for page in ("match", "match-log")] == [
            404
        ] * 2
        assert at("match", pk) not in client.get(at("league-matches", "main")).text
    assert at("match", pk) not in client.get(at("league", "main")).text


def test_a_wrong_or_repeated_move_changes_nothing(person, house):
    table = person.sit(house["random"])
    refused = person.move(table, "W+9\0")
    assert (refused.status_code, "not on offer" in refused.text) == (422, True)
    assert person.look(table).json() == table
    after = person.move(table, turn=0).json()
    assert person.move(after, turn=0).status_code == 409
    assert person.look(table).json() == after


def test_an_uploaded_bot_keeps_its_notes_though_each_reply_has_a_new_sandbox(
    person, league, backend, monkeypatch
):
    rival = make_version(league, source=COUNTING)
    restarted = person.play_out(person.sit(rival, one_round=True), backend)

    # Now one job lasts the whole game, and the person moves while it waits.
    table, waits = person.sit(rival, one_round=True), []

    def move_meanwhile(seconds):
        waits.append(seconds)
        if (now := person.look(table).json())["moves"]:
            person.move(now)

    while table["status"] == "your-turn":
        table = person.move(table).json()
    monkeypatch.setattr(practice, "WAIT_SECONDS", 600)
    monkeypatch.setattr(practice, "_QUICK_REPLY_SECONDS", 600)
    monkeypatch.setattr(practice, "sleep", move_meanwhile)
    assert do_all(Job.Kind.REPLY, backend) == 1
    assert waits
    assert person.look(table).json()["log"] == restarted[-1]["log"]
    assert not Job.objects.unfinished().filter(kind=Job.Kind.REPLY)


def test_a_resting_table_leaves_when_its_workers_pool_fills_up(
    person, league, backend, monkeypatch
):
    table = person.sit(make_version(league))
    while table["status"] == "your-turn":
        table = person.move(table).json()
    add_worker(slots=3)
    states = []

    def start_a_match(seconds):
        states.append(Job.objects.get(kind=Job.Kind.REPLY).state)
        assert len(states) < 5
        claim(make_match(league))

    monkeypatch.setattr(practice, "WAIT_SECONDS", 600)
    monkeypatch.setattr(practice, "sleep", start_a_match)
    do_all(Job.Kind.REPLY, backend)
    assert states == ["resting"] * 2
    assert person.look(table).json()["status"] == "your-turn"


def test_a_wait_does_not_show_whether_the_bot_has_a_choice(person, league, backend):
    seen = person.play_out(person.sit(make_version(league), one_round=True), backend)
    assert any(table["status"] == "waiting" for table in seen)
    for before, after in pairwise(seen):
        if before["status"] == "your-turn":
            news = after["events"][len(before["events"]) :]
            assert not [
                e
                for e in news
                if e["seat"] == 1
                and e.get("reason", "turn") == "turn"
                and e["type"] in ("draw", "pass", "play")
            ]


def test_a_bot_that_crashes_forfeits(person, league, backend):
    rival = make_version(league, source="import os\ndef play(view):\n    os._exit(1)\n")
    last = person.play_out(person.sit(rival), backend)[-1]
    assert last["log"]["ranks"] == [0, 1]
    assert "forfeit" in [event["type"] for event in last["events"]]


def test_a_dead_workers_table_goes_to_another(person, league, backend):
    table = person.sit(make_version(league))
    while table["status"] == "your-turn":
        table = person.move(table).json()
    start(Job.Kind.REPLY)
    assert not list(waiting(Job.Kind.REPLY))
    Job.objects.update(lease_until=timezone.now() - timedelta(days=1))
    fail_lapsed_jobs()
    assert do_all(Job.Kind.REPLY, backend) == 1
    assert person.look(table).json()["status"] == "your-turn"


def test_leaving_keeps_the_finished_rounds(person, house):
    table = person.sit(house["random"])
    while table["round"] == 0:
        table = person.move(table).json()
    left = person.post(f"/practice/{table['id']}/leave").json()
    assert (left["status"], left["moves"], len(left["log"]["rounds"])) == ("over", [], 1)
    assert list(read_game(json.dumps(left["log"])).games[0].scores) == table["scores"]
    assert person.move(table).status_code == 409


def test_an_idle_table_closes_and_an_old_one_is_deleted(person, house):
    idle, fresh = person.sit(house["random"]), person.sit(house["random"])
    while idle["round"] == 0:
        idle = person.move(idle).json()
    PracticeGame.objects.filter(pk=idle["id"]).update(
        changed_at=timezone.now() - by_hand.IDLE_LIMIT
    )
    by_hand.end_idle_games()
    assert person.look(idle).json()["message"] == "Nobody moved for 30 minutes."
    PracticeGame.objects.filter(pk=idle["id"]).update(changed_at=timezone.now() - timedelta(days=8))
    delete_expired()
    assert person.look(idle).status_code == 404
    assert not Match.objects.exists()
    assert person.look(fresh).json() == fresh


def test_a_deleted_account_leaves_no_table(person, owner, house):
    person.sit(house["random"])
    delete_account(owner)
    assert not PracticeGame.objects.exists()


def test_tables_against_entrants_are_limited_and_count_as_challenges(
    person, owner, league, house, settings
):
    settings.CHALLENGES_PER_HOUR = by_hand.MOST_OPEN + 1
    rival, own = make_version(league), make_version(league, owner)
    first, *_ = [person.sit(rival) for _ in range(by_hand.MOST_OPEN)]
    assert person.ask_to_sit(rival).status_code == 409
    person.post(f"/practice/{first['id']}/leave")
    person.sit(rival)
    assert person.post(f"/versions/{own.pk}/challenges", opponent_id=rival.pk).status_code == 429
    person.sit(house["random"])


def test_a_visitor_has_an_hourly_limit(client, house, settings):
    settings.TABLES_PER_HOUR = 1
    client.post(at("play", "main"), {"seat1": house["random"].pk})
    refused = client.post(at("play", "main"), {"seat1": house["random"].pk})
    assert "Too many games by hand" in text_of(refused)
    assert PracticeGame.objects.count() == 1
    Client().post(at("play", "main"), {"seat1": house["random"].pk})  # From the same address.
    assert PracticeGame.objects.count() == 2


@pytest.mark.parametrize(
    ("by_hand", "allowed"),
    [
        ("off", []),
        ("house", ["house"]),
        ("entrants", ["house", "entrant"]),
        ("all", ["house", "entrant", "staff"]),
    ],
)
def test_a_league_says_whom_people_may_play(client, person, league, house, staff, by_hand, allowed):
    change_league(staff, league, by_hand=by_hand)
    bots = {
        "house": house["random"],
        "entrant": make_version(league),
        "staff": make_version(league, staff),
        "retired": make_version(league, status="retired"),
    }
    assert [n for n, bot in bots.items() if person.ask_to_sit(bot).status_code == 201] == allowed
    visits = {n: client.post(at("play", "main"), {"seat1": bot.pk}) for n, bot in bots.items()}
    assert [name for name, answer in visits.items() if answer.status_code == 302] == allowed[:1]


def test_a_private_league_has_no_table_for_an_outsider(db):
    rival = make_version(make_league(public=False))
    assert Person(make_user()).ask_to_sit(rival).status_code == 404
