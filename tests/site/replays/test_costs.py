"""What a page costs is counted here in choices replayed and records read, never in seconds."""

import json
import re
from collections import Counter
from datetime import timedelta
from pathlib import Path

import pytest
from django.utils import timezone

from arena.records import rounds
from arena.records.log import game_log
from arena.records.record import Record
from arena.records.replay import replay
from arena.rules.revisions import read_rules
from sandbox.host.report import Note
from tests.site.factories import make_league, make_match, make_version, play
from tests.site.web.reading import at, positions_of, text_of
from uno_arena.matches.records import expire_records, load_record
from uno_arena.replays import games, indexing
from uno_arena.replays.indexing import index_backlog
from uno_arena.replays.models import IndexedGame, RecordIndex
from uno_arena.web.replays import story

NEVER_OUT = (Path(__file__).parents[2] / "arena/bots/never_out.py").read_text()
ROUNDS = 5


@pytest.fixture
def stalled(db, owner, monkeypatch):
    """Two games that stall as the first release let them, cut short to be quick."""
    monkeypatch.setattr(indexing, "LONG_GAME_DECISIONS", 1000)
    league = make_league(rules=read_rules({"preset": "classic", "rounds": ROUNDS}))
    bots = [make_version(league, owner, name, source=NEVER_OUT) for name in ("ann", "{0}")]
    note = Note(leg=0, seat=0, game=0, decision=1200, kind="print", text="still here")
    return play(make_match(league, bots, games=2, seed="stall"), notes={0: [note]})


@pytest.fixture
def work(monkeypatch):
    """Counts the rounds that are replayed, and the games that are read from records."""
    done = Counter()
    played_round, unpack = rounds.PlayedRound, Record.unpack

    def counted_round(*fields):
        done["rounds"] += 1
        return played_round(*fields)

    def counted_unpack(data):
        record = unpack(data)
        done.update(["games read"] * len(record.games))
        return record

    monkeypatch.setattr(rounds, "PlayedRound", counted_round)
    monkeypatch.setattr(Record, "unpack", counted_unpack)
    return done


def test_a_page_of_an_indexed_game_replays_only_the_rounds_that_it_shows(client, stalled, work):
    index_backlog(seconds=600)
    positions = f"/api/v1/matches/{stalled.pk}/games/1/positions"
    count = client.get(positions).json()["count"]
    for url, expected in {
        at("replay", stalled.pk, 1, round=ROUNDS): {"rounds": 1},
        at("replay", stalled.pk, 2, seat=1, decision=1500): {"rounds": 1},
        f"{positions}?offset={count - 5}": {"rounds": 1},
        f"{positions}?offset={count}": {},
        f"/api/v1/matches/{stalled.pk}/games": {},
        at("match", stalled.pk): {},
    }.items():
        work.clear()
        assert client.get(url).status_code == 200
        assert work == expected, url


def test_a_page_that_comes_before_the_scheduler_outlines_its_game_once(client, stalled, work):
    first = client.get(at("replay", stalled.pk, 2, round=3))
    assert work == {"games read": 2, "rounds": ROUNDS + 1}
    work.clear()
    assert positions_of(client.get(at("replay", stalled.pk, 2, round=3))) == positions_of(first)
    assert work == {"rounds": 1}
    index_backlog(seconds=600)
    assert work == {"rounds": 1 + ROUNDS}


def test_outlining_counts_against_the_visitors_limit(client, stalled, settings):
    settings.LOGS_PER_MINUTE = 1
    pages = [client.get(at("replay", stalled.pk, game)) for game in (1, 1, 2)]
    assert [page.status_code for page in pages] == [200, 200, 429]


@pytest.mark.parametrize("seat", [None, 1])
def test_a_page_of_positions_is_that_part_of_the_whole_game(client, stalled, seat):
    whole = replay(load_record(stalled), 1, seat).positions
    second_round = next(place for place, each in enumerate(whole) if each.round == 1)
    for offset in (0, second_round - 20, second_round, len(whole) - 20):
        query = {"offset": offset, "limit": 40} | ({"seat": seat} if seat else {})
        page = client.get(f"/api/v1/matches/{stalled.pk}/games/2/positions", query).json()
        assert page["count"] == len(whole)
        assert [(each["event"], each["counts"], each["decisions"]) for each in page["items"]] == [
            (each.event, list(each.counts), list(map(list, each.decisions)))
            for each in whole[offset : offset + 40]
        ]


def test_the_transcripts_pages_hold_each_round_once_and_replay_no_other(client, stalled, work):
    index_backlog(seconds=600)
    last = client.get(at("transcript", stalled.pk, 1, page=99))
    pages, told = last.context["page"].number, []
    for number in range(1, pages + 1):
        work.clear()
        page = client.get(at("transcript", stalled.pk, 1, page=number))
        shown = re.findall(r">Round (\d+)<", page.text)
        assert work == {"rounds": len(shown)}
        told += map(int, shown)
    assert pages > 1
    assert told == list(range(1, ROUNDS + 1))
    assert "The game is over" in text_of(last)


def test_a_long_games_log_is_sent_as_it_is_made(client, stalled, work):
    pieces = iter(client.get(f"/api/v1/matches/{stalled.pk}/log"))
    first = next(pieces)
    assert 0 < work["rounds"] < ROUNDS
    lines = (first + b"".join(pieces)).splitlines()
    assert list(map(json.loads, lines)) == [game_log(load_record(stalled), game) for game in (0, 1)]


def test_a_note_in_another_round_is_a_link_away(client, stalled, owner, monkeypatch):
    client.force_login(owner)
    page = client.get(at("replay", stalled.pk, 1))
    link = re.search(r'href="(\?round=\d+&amp;step=note)"', page.text)[1].replace("&amp;", "&")
    step = client.get(at("replay", stalled.pk, 1) + link).context["step"]
    assert (step.round > 1, step.decisions) == (True, ((0, 1200),))
    assert "still here" not in page.text

    monkeypatch.setattr(story, "MOMENTS_SHOWN", 0)
    assert "The game has 1 more." in text_of(client.get(at("replay", stalled.pk, 1)))


def test_a_match_of_many_games_reads_alike_whole_and_game_by_game(client, db, monkeypatch, work):
    match = play(make_match(make_league(rules=read_rules({"rounds": 1})), games=6))
    routes = [f"/api/v1/matches/{match.pk}/games{end}" for end in ("?offset=3", "/4/positions")]
    whole = [client.get(route).json() for route in routes]
    boards = client.get(at("match", match.pk)).context["boards"]
    assert not RecordIndex.objects.exists()

    monkeypatch.setattr(indexing, "LONG_MATCH_GAMES", 4)
    index_backlog(seconds=600)
    work.clear()
    assert [client.get(route).json() for route in routes] == whole
    assert client.get(at("match", match.pk)).context["boards"] == boards
    assert [game["number"] for game in whole[0]["items"]] == [4, 5, 6]
    assert "games read" not in work


def test_the_scheduler_reads_each_record_once_and_passes_over_a_damaged_one(league, work):
    sound, damaged = (play(make_match(league, games=2)) for _ in range(2))
    damaged.record.data = b"damaged"
    damaged.record.save()
    for _ in range(2):
        index_backlog(seconds=600)
    assert work == {"games read": sound.games}
    assert (RecordIndex.objects.count(), IndexedGame.objects.count()) == (2, 0)


def test_an_index_expires_with_its_record(client, stalled):
    games.games_of(stalled)
    assert expire_records(timezone.now() + timedelta(seconds=1)) == 1
    assert not IndexedGame.objects.exists()
    assert client.get(at("replay", stalled.pk, 1)).status_code == 410
