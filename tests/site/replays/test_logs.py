import gzip
from datetime import timedelta

import pytest
from django.db.models import F
from django.test import Client

from arena.records.verify import read_log
from arena.rules import Rules
from tests.site.factories import make_league, make_match, play
from uno_arena.accounts.tokens import issue_token
from uno_arena.core.models import Attempt
from uno_arena.matches.records import load_record
from uno_arena.replays.allowance import AT_ONCE, AT_ONCE_FOR_A_VISITOR, DECISIONS_IN_A_LOG


@pytest.fixture
def match(db):
    return play(make_match(make_league(rules=Rules(rounds=2))))


@pytest.fixture(params=["/api/v1/matches/{}/log", "/matches/{}/log/"], ids=["api", "page"])
def url(request, match):
    return request.param.format(match.pk)


def fetch(url, **request):
    answer = Client().get(url, **request)
    answer.body = answer.getvalue()
    return answer


def test_a_log_is_compressed_only_for_those_who_ask(url, match):
    plain, packed = fetch(url), fetch(url, headers={"Accept-Encoding": "gzip, br"})
    assert read_log(plain.body.decode().splitlines()) == load_record(match)
    assert (packed["Content-Encoding"], gzip.decompress(packed.body)) == ("gzip", plain.body)
    assert len(packed.body) < len(plain.body) / 4


def test_past_the_limit_a_visitor_waits_as_long_as_they_are_told_and_others_do_not(url, settings):
    settings.LOGS_PER_MINUTE = 2
    first, second, refused = (fetch(url) for _ in range(3))
    assert [each.status_code for each in (first, second, refused)] == [200, 200, 429]
    assert fetch(url, REMOTE_ADDR="192.0.2.7").status_code == 200
    wait = timedelta(seconds=int(refused["Retry-After"]))
    assert wait <= timedelta(seconds=30)
    Attempt.objects.update(expires_at=F("expires_at") - wait)
    assert [fetch(url).status_code for _ in range(2)] == [200, 429]


def test_a_log_of_any_length_can_be_had_and_counts_as_several(match, settings, owner):
    settings.LOGS_PER_MINUTE = 1
    match.seats.update(decisions=50 * DECISIONS_IN_A_LOG)
    url = f"/api/v1/matches/{match.pk}/log"
    assert fetch(url).status_code == 200
    assert 90 * 60 < int(fetch(url)["Retry-After"]) <= 100 * 60
    assert (
        fetch(url, headers={"Authorization": f"Bearer {issue_token(owner)[1]}"}).status_code == 200
    )


def test_few_logs_are_made_at_once_and_one_visitor_cannot_take_every_place(url):
    def start(address):
        return Client().get(url, REMOTE_ADDR=f"192.0.2.{address}")

    own = [start(0) for _ in range(AT_ONCE)]
    others = [start(address) for address in range(1, AT_ONCE + 1)]
    admitted = [answer for answer in own + others if answer.status_code == 200]
    assert sum(answer in own for answer in admitted) == AT_ONCE_FOR_A_VISITOR
    assert len(admitted) == AT_ONCE
    assert others[-1]["Retry-After"] == "2"
    for answer in admitted:
        answer.getvalue()
    assert fetch(url, REMOTE_ADDR="192.0.2.0").status_code == 200
