import json

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from arena.records.verify import read_log
from arena.referee.match import commitment
from tests.site.factories import make_match, make_version, play
from tests.site.sample import PRINTED
from uno_arena.ladder.results import apply_results
from uno_arena.matches.models import StoredRecord


def test_the_ladder_is_in_order_of_mu_less_three_sigma(api, sample):
    unplayed = make_version(sample.league)
    ladder = api().get("/leagues/main/ladder").json()
    scores = [row["mu"] - 3 * row["sigma"] for row in ladder["items"]]
    assert scores == sorted(scores, reverse=True)
    assert [row["rank"] for row in ladder["items"]] == [1, 2, 3]
    assert {(r["version_id"], r["owner"], r["name"], r["games"]) for r in ladder["items"]} == {
        (version.pk, version.uploaded_by.username, version.bot.name, games)
        for version, games in [(sample.mine, 2), (sample.theirs, 2), (unplayed, 0)]
    }
    assert all(row["provisional"] for row in ladder["items"])


def test_a_page_or_a_filter_of_the_ladder_keeps_the_true_rank(api, sample):
    def ladder(**query):
        return api().get("/leagues/main/ladder", **query).json()

    last = ladder()["items"][1]
    assert ladder(limit=1, offset=1) == {"items": [last], "count": 2}
    assert ladder(version=last["version_id"]) == {"items": [last], "count": 1}
    assert ladder(search=last["name"].upper()) == {"items": [last], "count": 1}
    assert ladder(offset=2**53, limit=10**30) == {"items": [], "count": 2}
    assert ladder(search="\0") == ladder(version=sample.old.pk) == {"items": [], "count": 0}


def test_matches_are_newest_first_and_filter_by_version(api, sample):
    queued = make_match(sample.league, [sample.old, sample.old], rated=False)

    def ids(**query):
        return [
            match["id"] for match in api().get("/leagues/main/matches", **query).json()["items"]
        ]

    assert ids() == sorted(sample.league.matches.values_list("pk", flat=True), reverse=True)
    assert ids(version=sample.old.pk) == ids(status="queued") == [queued.pk]
    assert ids(bot=sample.theirs.bot_id) == ids()[1:]
    oldest = api().get("/leagues/main/matches").json()["items"][-1]
    version_ids = [sample.mine.pk, sample.theirs.pk]
    expected = {"status": "finished", "version_ids": version_ids, "games": 2, "rated": True}
    assert oldest.items() >= expected.items()


def test_the_seed_and_the_log_appear_only_once_played(api, sample):
    match = make_match(sample.league, games=2)
    before = api().get(f"/matches/{match.pk}")
    assert match.seed not in before.text
    assert api().get(f"/matches/{match.pk}/log").status_code == 409
    play(match)
    log = api().get(f"/matches/{match.pk}/log").getvalue().decode()
    seed = read_log(log.splitlines()).match.seed
    assert commitment(seed) == before.json()["commitment"]
    assert api().get(f"/matches/{match.pk}").json()["seed"] == seed


def test_an_expired_log_is_gone_but_the_result_stays(api, sample):
    StoredRecord.objects.all().delete()
    assert api().get(f"/matches/{sample.match.pk}/log").status_code == 410
    seats = api().get(f"/matches/{sample.match.pk}").json()["seats"]
    assert sum(seat["tallies"]["wins"] for seat in seats) == 2
    assert seats[0]["rating_before"]["mu"] == 25
    assert seats[0]["rating_after"]["sigma"] == sample.mine.rating.sigma


def test_a_replay_has_the_logs_events_and_hides_other_hands_from_a_seat(api, sample):
    route = f"/matches/{sample.match.pk}"
    logged = json.loads(api().get(f"{route}/log").getvalue().splitlines()[1])
    game = api().get(f"{route}/games").json()["items"][1]
    assert (game["number"], game["seating"], game["scores"]) == (2, [1, 0], logged["scores"])

    events = [event for played in logged["rounds"] for event in played["events"]]
    positions = api().get(f"{route}/games/2/positions").json()
    assert positions["count"] == len(events)
    assert [position["event"] for position in positions["items"]] == events[:100]
    opening = api().get(f"{route}/games/2/positions", seat=1).json()["items"][0]
    assert opening["hands"][0] is None
    assert sorted(opening["hands"][1]) == sorted(logged["rounds"][0]["hands"][1])
    assert api().get(f"{route}/games/3/positions").status_code == 404
    assert api().get(f"{route}/games/2/positions", seat=2).status_code == 422


def test_an_owner_reads_notes_and_a_diff(api, sample):
    ada = api(sample.ada)
    (note,) = ada.get(f"/matches/{sample.match.pk}/seats/0/notes").json()["items"]
    assert (note["decision"], note["text"]) == (1, PRINTED)
    diff = ada.get(f"/versions/{sample.mine.pk}/diff/{sample.old.pk}").json()["diff"]
    assert "\n-# An older one.\n" in diff


def test_a_bots_page_in_figures(api, sample):
    bot, version = f"/bots/{sample.mine.bot_id}", f"/versions/{sample.mine.pk}"
    versions = api().get(f"{bot}/versions").json()["items"]
    assert [(v["version"], v["status"]) for v in versions] == [(2, "active"), (1, "retired")]
    (point,) = api().get(f"{bot}/ratings").json()["items"]
    profile = api().get(f"{version}/profile").json()
    assert point["rating"] == profile["rating"]
    assert (profile["placing"]["games"], profile["placing"]["needed"]) == (2, 600)
    (rival,) = api().get(f"{version}/rivals").json()["items"]
    assert (rival["name"], rival["wins"]) == ("second", sample.match.seats.first().wins)
    owned = api().get("/leagues/main/bots", owner="ADA-main").json()["items"]
    assert owned == [api().get(bot).json()] == api(sample.ada).get("/me/bots").json()["items"]


def test_a_tournament_shows_its_standings_and_duels(api, sample):
    (final,) = api().get("/leagues/main/tournaments").json()["items"]
    assert (final["name"], final["status"]) == ("Final", "finished")
    standings = api().get(f"/tournaments/{final['id']}/standings").json()["items"]
    (duel,) = api().get(f"/tournaments/{final['id']}/duels").json()["items"]
    won = dict(zip(duel["version_ids"], duel["games_won"], strict=True))
    assert {row["version_id"]: row["games_won"] for row in standings} == won
    assert won.keys() == {sample.mine.pk, sample.theirs.pk}
    assert api().get(f"/matches/{duel['match_ids'][0]}").json()["kind"] == "tournament"


def test_a_list_makes_as_many_queries_however_long_it_is(api, sample):
    ada = api(sample.ada)
    routes = [f"/leagues/main/{what}" for what in ("ladder", "matches", "bots")]
    routes += ["/me/bots", f"/bots/{sample.mine.bot_id}/versions"]

    def queries():
        with CaptureQueriesContext(connection) as made:
            assert all(ada.get(route).status_code == 200 for route in routes)
        return len(made)

    queries()  # A token's first use is noted.
    before = queries()
    for name in ("first", "another"):
        play(
            make_match(
                sample.league, [make_version(sample.league, sample.ada, name), sample.theirs]
            )
        )
    apply_results(sample.league)
    assert queries() == before


@pytest.mark.parametrize(
    ("method", "path", "status"),
    [
        ("get", "/", 404),
        ("post", "/nowhere", 404),
        ("get", "/leagues/%00", 404),
        ("get", f"/versions/{2**70}", 404),
        ("get", "/versions/first", 422),
        ("get", "/leagues?limit=0", 422),
        ("get", "/leagues?offset=-1", 422),
        ("get", f"/leagues?offset={2**70}", 422),
        ("get", "/leagues?" + "a&" * 2000, 400),
        ("delete", "/leagues", 405),
        ("post", "/leagues/main/bots", 401),
    ],
    ids=lambda value: str(value)[:30],
)
def test_every_error_is_4xx_with_a_sentence(api, method, path, status):
    answer = getattr(api().client, method)(f"/api/v1{path}")
    assert answer.status_code == status
    assert answer.json()["detail"].endswith(".")
