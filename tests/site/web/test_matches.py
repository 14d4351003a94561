import re

from arena.records.verify import read_log
from arena.referee.match import commitment
from sandbox.host.report import Note
from tests.site.factories import claim, make_match, make_version, play
from tests.site.web.reading import at, keeps_refreshing, text_of
from uno_arena.ladder.history import rating_changes
from uno_arena.matches.models import StoredRecord
from uno_arena.matches.records import load_record
from uno_arena.matches.results import void_match
from uno_arena.web.matches import pages as matches


def listed(response):
    return [int(pk) for pk in re.findall(r'id="match-(\d+)"', response.text)]


def test_the_list_goes_from_newest_to_oldest(client, league, version, rival, monkeypatch):
    monkeypatch.setattr(matches, "MATCHES_ON_A_PAGE", 2)
    first, second, third = (make_match(league, [version, rival]).pk for _ in range(3))
    other = make_match(league).pk
    assert listed(client.get(at("league-matches", "main"))) == [other, third]
    page = client.get(at("league-matches", "main", version=version.pk))
    assert listed(page) == [third, second]
    assert f"?version={version.pk}&amp;before={second}" in page.text
    last = client.get(at("league-matches", "main", version=version.pk, before=second))
    assert listed(last) == [first]
    assert "Older" not in text_of(last)


def test_the_commitment_comes_first_and_the_seed_only_after_play(client, league):
    match = make_match(league, seed="a secret seed")
    queued = client.get(at("match", match.pk))
    assert commitment("a secret seed") in text_of(queued)
    assert "number 1 in the queue" in text_of(queued)
    claim(match)
    running = client.get(at("match", match.pk))
    assert "0 of 4 games" in text_of(running)
    for page in (queued, running):
        assert "a secret seed" not in page.text
        assert keeps_refreshing(page)
    assert client.get(at("match-log", match.pk)).status_code == 409
    assert client.get(at("replay", match.pk, 1)).status_code == 409


def test_a_finished_match_shows_its_seed_and_the_rating_change(client, match, version):
    page = client.get(at("match", match.pk))
    assert "Seed a known seed" in text_of(page)
    assert f"to {rating_changes(match)[version.pk].mu:.2f}" in text_of(page)
    assert not keeps_refreshing(page)


def test_a_boards_games_are_side_by_side_with_scores_in_the_bots_order(client, match):
    first, second, *_ = load_record(match).games
    tiles = [
        f"{'magpie' if magpie > heron else 'heron'}{magpie}\N{EN DASH}{heron}"
        for magpie, heron in (first.scores, second.scores[::-1])
    ]
    assert f"1 {''.join(tiles)} 2" in text_of(client.get(at("match", match.pk)))


def test_the_log_downloads_and_verifies(client, match):
    answer = client.get(at("match-log", match.pk))
    assert answer["Content-Disposition"] == f'attachment; filename="match-{match.pk}.jsonl"'
    assert read_log(answer.getvalue().decode().splitlines(True)).ranks() == match.game_ranks()


def test_a_failure_is_public_and_its_cause_is_for_the_owner(author, league, version, rival):
    loading = Note(0, 0, None, None, "print", "loading weights")
    match = make_match(league, [version, rival])
    play(match, failing={0: "timeout"}, notes={0: [loading]})
    page = text_of(author.get(at("match", match.pk)))
    assert "A test made it fail: timeout." in page
    assert "Printed outside its games loading weights" in page
    author.logout()
    assert "magpie failed with “timeout”" in text_of(author.get(at("match", match.pk)))


def test_a_void_match_says_why(client, league):
    match = make_match(league)
    void_match(match, "The season ended first.")
    assert "The season ended first." in text_of(client.get(at("match", match.pk)))


def test_an_expired_match_keeps_its_result(client, match):
    StoredRecord.objects.all().delete()
    page = text_of(client.get(at("match", match.pk)))
    assert "have expired" in page
    assert "v1 · owner" in page
    assert client.get(at("replay", match.pk, 1)).status_code == 410


def test_two_bots_of_one_name_are_told_apart(client, league, version, outsider):
    match = play(make_match(league, [version, make_version(league, outsider, "magpie")]))
    page = text_of(client.get(at("replay", match.pk, 1)))
    assert "As owner/magpie v1 saw it As outsider/magpie v1 saw it" in page
