"""Cancelling a challenge, and the estimate of a wait, through the pages and the API."""

import pytest

from tests.site.factories import claim, jobs_of, make_version
from tests.site.jobs import add_worker
from tests.site.web.reading import at, text_of
from uno_arena.accounts.tokens import issue_token
from uno_arena.bots.models import Version
from uno_arena.jobs.queues import Queue
from uno_arena.ladder.challenges import challenge


@pytest.fixture
def match(league, owner):
    return challenge(owner, make_version(league, owner), make_version(league))


def test_only_the_challenger_has_the_button_and_it_cancels(client, match, owner, outsider):
    page, cancel = at("match", match.pk), at("cancel-challenge", match.pk)
    client.force_login(outsider)
    assert cancel not in client.get(page).text
    assert "a challenge that you made" in text_of(client.post(cancel, follow=True))
    client.force_login(owner)
    assert cancel in client.get(page).text
    after = client.post(cancel, follow=True)
    assert "Its challenger cancelled it." in text_of(after)
    assert cancel not in after.text


def test_the_api_cancels_once_and_only_for_the_challenger(client, match, owner, outsider):
    def cancel(user):
        bearer = {"Authorization": f"Bearer {issue_token(user)[1]}"}
        return client.post(f"/api/v1/matches/{match.pk}/cancel", headers=bearer)

    assert cancel(outsider).status_code == 403
    assert cancel(owner).json()["status"] == "void"
    assert cancel(owner).status_code == 409


def test_a_slow_bots_page_and_profile_give_its_speed_and_its_wait(client, league):
    slow = make_version(league)
    Version.objects.filter(pk=slow.pk).update(seconds_per_game=4)
    add_worker()
    page = text_of(client.get(at("bot", slow.bot_id)))
    assert "About 40 minutes to go" in page
    assert "4.00 s a game" in page
    placing = client.get(f"/api/v1/versions/{slow.pk}/profile").json()["placing"]
    assert placing["seconds"] == pytest.approx(600 * 4, rel=0.01)


@pytest.mark.parametrize("queue", [Queue.MATCHES, Queue.SLOW])
def test_only_a_slow_match_states_the_bound_on_its_time(client, match, queue):
    claim(match)
    jobs_of(match).update(queue=queue)
    page = text_of(client.get(at("match", match.pk)))
    assert ("at most 76 minutes" in page) == (queue == Queue.SLOW)
