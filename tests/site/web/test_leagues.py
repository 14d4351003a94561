import re
from datetime import timedelta

import pytest
from django.utils import timezone

from arena.rules.reading import PRESETS, make_rules
from tests.site.factories import claim, make_league, make_match, make_user, make_version
from tests.site.ladder.scripted import finish
from tests.site.web.reading import at, text_of, words_of
from uno_arena.ladder.models import Rating
from uno_arena.ladder.results import apply_results
from uno_arena.leagues.models import League
from uno_arena.matches.models import Career
from uno_arena.web.ladder.pages import LADDER_ROWS

LADDER = "/leagues/main/"


def rate(league, name, mu, owner=None, games=1000, **fields):
    version = make_version(league, owner, name)
    Rating.objects.create(version=version, mu=mu, sigma=0.1, games=games, **fields)
    Career.objects.create(version=version, games=games, wins=games * 3 // 5)
    return version


def rows(response):
    body = response.text.partition("<tbody>")[2].partition("</tbody>")[0]
    return [words_of(row) for row in re.findall(r"(?s)<tr.*?</tr>", body)]


def test_the_ladder_shows_rank_movement_certainty_and_ones_own_bots(author, league, owner):
    rate(league, "best", 30, noted_rank=3)
    rate(league, "mine", 29.9, owner, noted_rank=1)
    rate(league, "fresh", 20, games=100)
    best, mine, fresh = rows(author.get(f"{LADDER}?statistics=1"))
    assert re.fullmatch(r"1 ▲ 2 best v1 user\d+ 600\N{EN DASH}400 30.00 ± 0.20 29.70", best)
    assert re.fullmatch(r"2 ▼ 1 mine v1 Yours owner · about level with 1st .* 29.60", mine)
    assert re.fullmatch(r"3 new fresh v1 user\d+ · provisional .* 19.70", fresh)


def test_paging_and_search_keep_the_true_ranks(client, league):
    for place in range(1, LADDER_ROWS + 3):
        rate(league, f"bot-{place}", 50 - place)
    last = f"{LADDER_ROWS + 2} new bot-{LADDER_ROWS + 2} "
    assert len(rows(client.get(LADDER))) == LADDER_ROWS
    assert rows(client.get(f"{LADDER}?page=2"))[1].startswith(last)
    assert rows(client.get(f"{LADDER}?page=99")) == rows(client.get(f"{LADDER}?page=2"))
    assert rows(client.get(f"{LADDER}?q=BOT-{LADDER_ROWS + 2}"))[0].startswith(last)
    assert "?q=bot&amp;page=2" in client.get(f"{LADDER}?q=bot").text


def test_a_refresh_gets_the_ladder_alone(client, version):
    answer = client.get(LADDER, headers={"HX-Request": "true"})
    assert answer.text.strip().startswith('<div id="ladder"')
    assert "HX-Request" in answer["Vary"]


def test_the_ladders_page_shows_matches_under_way(client, league, version, rival):
    assert "No match is under way" in text_of(client.get(LADDER))
    claim(make_match(league, [version, rival]))
    assert f"Playing now magpie (owner) vs heron ({rival.uploaded_by.username})" in text_of(
        client.get(LADDER)
    )


def test_empty_states_say_what_to_do_next(client, db):
    assert "See your leagues" in text_of(client.get("/"))
    assert "Ask an organiser" in text_of(client.get(at("leagues")))
    make_league("main")
    assert "Upload the first" in text_of(client.get(LADDER))
    assert "Show them all" in text_of(client.get(f"{LADDER}?q=nobody"))
    assert "No matches here yet" in text_of(client.get(at("league-matches", "main")))


@pytest.mark.parametrize("preset", PRESETS)
def test_the_rules_page_draws_and_explains_every_card(client, db, preset):
    rules = make_rules({"preset": preset, "target": 200})
    page = client.get(at("league-rules", make_league(rules=rules).slug))
    assert set(re.findall(r'data-card="(.*?)"', page.text)) == set(rules.edition.copies)
    for card, face in rules.edition.faces_under(rules).items():
        assert face.words or card.rank.isdigit()
        assert face.words in text_of(page)
    assert all(note in text_of(page) for note in rules.edition.notes)
    assert ("Its player swaps hands" in text_of(page)) == (
        preset in ("house", "attack", "no-mercy")
    )
    assert "target Not classic" in text_of(page)


def test_a_bot_with_no_games_has_no_rank_and_comes_after_the_worst(client, league):
    make_version(league, name="waiting")
    rate(league, "hopeless", -5)
    hopeless, waiting = rows(client.get(LADDER))
    assert hopeless.startswith("1 new hopeless")
    assert re.fullmatch(r"new waiting v1 user\d+ · provisional Yet to play", waiting)
    items = client.get("/api/v1/leagues/main/ladder").json()["items"]
    assert [(row["rank"], row["ranked"]) for row in items] == [(1, True), (2, False)]


def test_only_a_recent_upload_in_a_running_season_is_new(client, league):
    old = rate(league, "old", 30, in_record=True)
    rate(league, "recent", 20, in_record=True)
    league.versions.filter(pk=old.pk).update(received_at=timezone.now() - timedelta(days=2))
    assert [" new " in row for row in rows(client.get(LADDER))] == [False, True]
    League.objects.update(sealed_at=timezone.now())
    assert [" new " in row for row in rows(client.get(LADDER))] == [False, False]


def test_a_bot_whose_field_has_changed_is_due_fresh_games(client, league):
    rate(league, "left-behind", 30, uncounted_games=900)
    rate(league, "outnumbered", 29, fresh_target=1200)
    rate(league, "current", 28, uncounted_games=100, fresh_target=900)
    shown = rows(client.get(f"{LADDER}?statistics=1"))
    assert ["needs games against the newer bots" in row for row in shown] == [True, True, False]


def test_the_top_bots_results_against_each_other_point_out_a_circle(client, league):
    rock, paper, scissors = (
        make_version(league, make_user(f"{name}s-owner"), name)
        for name in ("rock", "paper", "scissors")
    )

    def beats(winner, loser, wins):
        ranks = [(0, 1)] * wins + [(1, 0)] * (20 - wins)
        finish(make_match(league, [winner, loser], games=20), ranks=ranks)
        apply_results(league)
        return text_of(client.get(at("league-leaders", league.slug)))

    assert "Who beats whom" not in text_of(client.get(LADDER))
    beats(rock, scissors, 18)
    assert "circle" not in beats(scissors, paper, 16)
    said = beats(paper, rock, 15)
    assert "rock (rocks-owner) wins 90% against scissors (scissorss-owner);" in said
    assert "1 rock (rocks-owner) 25% 90%" in said
    assert "beat each other in a circle" in text_of(client.get(LADDER))
