"""What holds for all the pages: safe text, a strict policy, and a fixed number of queries."""

import re
from html import unescape
from unittest import mock

import pytest
from django.db import OperationalError, connection
from django.test import Client
from django.test.utils import CaptureQueriesContext

from arena.rules import Rules
from benchmarks.harness.large_league import fill
from sandbox.host.report import Note
from tests.site.factories import SOURCE, make_league, make_match, make_version, play
from tests.site.jobs import do_all
from tests.site.web.reading import at, text_of
from uno_arena.accounts.tokens import issue_token
from uno_arena.jobs.models import Job
from uno_arena.ladder.results import apply_results
from uno_arena.leagues.models import League
from uno_arena.practice.by_hand import start_game
from uno_arena.reviews.queue import ask_for_reviews

MARKUP = "</script><img src=x>\"'{{7}}"


@pytest.fixture
def pages(league, owner, rival):
    """The pages of a league in which all that a user can write is markup."""
    league.name = league.description = MARKUP
    league.save()
    make_version(league, owner, MARKUP)
    source = f"# {MARKUP}\n{SOURCE}"
    version = make_version(league, owner, MARKUP, source=source, warnings=[MARKUP], output=MARKUP)
    rejected = make_version(
        league, owner, "broken", status="rejected", message=MARKUP, output=MARKUP
    )
    issue_token(owner, MARKUP)
    notes = {0: [Note(0, 0, 0, 0, "print", MARKUP)]}
    match = play(make_match(league, [version, rival]), notes=notes)
    apply_results(league)
    table = start_game(owner, league, [version.pk], visitor="test")
    ask_for_reviews(match, [0], "test")
    do_all(Job.Kind.REVIEW)
    return [
        *(at(name) for name in ("home", "leagues", "account")),
        *(at(name, "main") for name in ("league", "league-matches", "league-rules", "upload")),
        *(at(name, version.pk) for name in ("version", "version-changes")),
        *(at(name, match.pk, 1) for name in ("replay", "transcript")),
        at("wall", "main"),
        at("practice", table.pk),
        at("play", "main"),
        at("version", rejected.pk),
        at("bot", version.bot_id),
        at("bot", rival.bot_id),
        at("match", match.pk),
        at("invite", league.invite_code),
        at("league", "main", q=MARKUP),
        at("upload", "main", **{"from": version.pk}),
    ]


def test_users_text_stays_text(author, pages):
    for page in pages:
        answer = author.get(page)
        assert MARKUP in unescape(answer.text), page
        assert "<img src=x" not in answer.text, page


def test_users_text_stays_text_in_a_playback(client, league, rival):
    match = play(make_match(league, [make_version(league, name=MARKUP), rival]))
    for part in (at("match-playback", match.pk), at("wall-showing", "main")):
        answer = client.get(part)
        assert MARKUP in unescape(answer.text), part
        assert "<img src=x" not in answer.text, part


def test_pages_hold_nothing_that_their_policy_forbids(author, pages):
    for page in [*pages, at("guide"), at("manual", "bots"), at("signin"), "/no-such-page/"]:
        answer = author.get(page)
        assert "default-src 'none'" in answer["Content-Security-Policy"]
        assert "unsafe" not in answer["Content-Security-Policy"]
        inline = r"<style|<[^>]*\s(style|on\w+)=|<script(?![^>]*src=)"
        assert not re.search(inline, answer.text), page
        assert not re.search(r'(src|href)="(\w+:)?//', answer.text), page
        assert "UNO is a trademark of Mattel" in answer.text


@pytest.mark.parametrize("value", ["0", "-1", "9" * 18, "9" * 50, "\0", "²"], ids=ascii)
def test_no_query_string_breaks_a_page(author, pages, value):
    names = ["page", "q", "v", "before", "version", "from", "file", "round", "step", "seat", "by"]
    for page in {page.partition("?")[0] for page in pages}:
        for asked in (names, [name for name in names if name not in ("v", "version")]):
            assert author.get(page, dict.fromkeys(asked, value)).status_code in (200, 404), page


@pytest.mark.parametrize("page", ["bot", "version", "match", "match-log"])
def test_an_id_past_the_databases_range_is_not_found(client, db, page):
    assert client.get(at(page, 10**30)).status_code == 404


def count_queries(bots, matches):
    league = make_league("main", rules=Rules(rounds=1), games_per_match=4, placing_games=4)
    author, pages = fill(league, bots, matches)
    client, counts = Client(), {}
    client.force_login(author)
    for name, page in pages.items():
        with CaptureQueriesContext(connection) as queries:
            assert client.get(page).status_code == 200
        counts[name] = len(queries)
    league.slug = "former" + str(bots)
    league.save()
    return counts


def test_a_bigger_league_takes_no_more_queries(db):
    small = count_queries(bots=4, matches=12)
    assert count_queries(bots=40, matches=400) == small
    assert max(small.values()) < 40


def test_the_health_check_follows_the_database(client, db):
    assert client.get("/healthz").status_code == 200
    with mock.patch.object(League.objects, "exists", side_effect=OperationalError):
        assert client.get("/healthz").status_code == 503


def test_the_error_page_needs_no_database():
    # With no `db` fixture, any query fails, as it would with the database down.
    answer = Client(raise_request_exception=False).get("/")
    assert answer.status_code == 500
    assert "Try again in a moment" in text_of(answer)
