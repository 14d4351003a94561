import pytest

from tests.site.factories import SOURCE, make_match, make_version, play
from tests.site.ladder.scripted import finish
from tests.site.web.reading import at, keeps_refreshing, text_of
from uno_arena.bots.entries import final_entry
from uno_arena.bots.house import add_house_bots, house_versions
from uno_arena.bots.source import MOST_LINES_COMPARED, diff
from uno_arena.ladder.results import apply_results
from uno_arena.matches.models import Career, Match
from uno_arena.matches.profile import Style, style_of, style_of_field, worst_losses
from uno_arena.matches.results import void_match


def test_a_bot_being_placed_shows_its_progress_until_it_is_done(client, league, version, match):
    page = client.get(at("bot", version.bot_id))
    assert "in the queue" in text_of(page)
    assert "4 of 600 games" in text_of(page)
    assert keeps_refreshing(page)
    league.placing_games = 4
    league.save()
    assert not keeps_refreshing(client.get(at("bot", version.bot_id)))


def test_head_to_head_gives_the_share_won_with_its_interval(client, league, version, rival):
    play(make_match(league, [version, rival]), failing={1: "crash"})
    apply_results(league)
    page = text_of(client.get(at("bot", version.bot_id)))
    assert f"heron ({rival.uploaded_by.username}) v1 100% of 4 stronger" in page
    assert "Against heron it really wins 51% to 100% of games" in page


def test_style_is_a_versions_rates_beside_those_of_the_active_field(client, league, version, rival):
    tallies = {"games": 10, "rounds": 100, "decisions": 1000, "cpu_seconds": 0.5}
    Career.objects.create(version=version, bluffs=8, bluffs_caught=2, points_left=1500, **tallies)
    Career.objects.create(version=rival, challenges=10, challenges_won=4, faults=1, **tallies)
    Career.objects.create(version=make_version(league, status="retired"), bluffs=99, **tallies)
    assert style_of(version) == Style(0.8, 0.25, 0, None, 15, 0.5, 0)
    assert style_of_field(league) == Style(0.4, 0.25, 0.5, 0.4, 7.5, 0.5, 0.05)


def test_worst_losses_are_rated_defeats_with_the_heaviest_first(league, version, rival):
    def result(wins, **options):
        match = make_match(league, [version, rival], **options)
        return finish(match, ranks=[(0, 1)] * wins + [(1, 0)] * (4 - wins))

    narrow, heavy, _drawn = result(1), result(0), result(2)
    result(0, rated=False)
    void_match(result(0), "The host was overloaded.")
    assert [seat.match for seat in worst_losses(version)] == [heavy, narrow]


def test_the_page_shows_the_playing_version_and_not_a_rejected_newer_one(client, league, version):
    make_version(league, version.uploaded_by, "magpie", status="rejected")
    assert "Version 1 · by owner" in text_of(client.get(at("bot", version.bot_id)))
    client.force_login(version.uploaded_by)
    assert "Version 2 was rejected" in text_of(client.get(at("bot", version.bot_id, v=2)))
    assert client.get(at("bot", version.bot_id, v=3)).status_code == 404


def test_an_owner_retires_a_version_and_brings_it_back(author, version):
    retired = text_of(author.post(at("retire", version.pk), follow=True))
    assert "Retired by its owner" in retired
    assert "Bring back version 1" in retired
    assert "Retire version 1" in text_of(author.post(at("restore", version.pk), follow=True))


def test_another_author_is_offered_no_controls_and_is_refused(author, rival):
    page = text_of(author.post(at("retire", rival.pk), follow=True))
    assert "Only its owner" in page
    assert "Retire version" not in page
    rival.refresh_from_db()
    assert rival.status == "active"


def test_an_owner_chooses_a_final_entry_and_clears_it(author, league, owner, version):
    newer = make_version(league, owner, "magpie")
    assert "by your choice" in text_of(author.post(at("choose-final", version.pk), follow=True))
    assert final_entry(version.bot.entrant) == version
    author.post(at("clear-final", version.pk))
    assert final_entry(version.bot.entrant) == newer


def test_a_challenge_leads_to_its_unrated_match(author, version, rival):
    assert "Challenge it" in text_of(author.get(at("bot", rival.bot_id)))
    page = author.post(at("challenge", rival.pk), {"challenger": version.pk}, follow=True)
    assert (
        f"magpie (owner) vs heron ({rival.uploaded_by.username}) Challenge match, unrated"
        in text_of(page)
    )


@pytest.mark.parametrize("challenger", ["", "x", "9" * 30, "theirs"])
def test_a_challenge_needs_a_bot_of_ones_own(author, league, version, rival, challenger):
    chosen = make_version(league).pk if challenger == "theirs" else challenger
    page = author.post(at("challenge", rival.pk), {"challenger": chosen}, follow=True)
    assert "Choose one of your active bots" in text_of(page)
    assert not Match.objects.exists()


def test_the_changes_between_any_two_versions(author, league, owner, version):
    make_version(league, owner, "magpie", source=SOURCE.replace("0", "1"))
    third = make_version(league, owner, "magpie", source=SOURCE.replace("0", "2"))
    last = text_of(author.get(at("version-changes", third.pk)))
    assert "- return view.moves[1] + return view.moves[2]" in last
    first = text_of(author.get(at("version-changes", third.pk, **{"from": 1})))
    assert "- return view.moves[0] + return view.moves[2]" in first


def test_files_too_long_to_compare_are_only_said_to_differ(league, owner, version):
    long = make_version(league, owner, "magpie", source="x = 1\n" * (MOST_LINES_COMPARED + 1))
    assert diff(version, long).startswith("v1/bot.py and v2/bot.py differ")


def test_anyone_can_read_a_house_bot(client, league):
    add_house_bots(league)
    assert "def play" in text_of(client.get(at("version", house_versions(league)["random"].pk)))
