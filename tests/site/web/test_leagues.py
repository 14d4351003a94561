import re

import pytest

from arena.rules.reading import PRESETS, make_rules
from tests.site.factories import claim, make_league, make_match, make_version
from tests.site.web.reading import at, text_of, words_of
from uno_arena.ladder.models import Rating
from uno_arena.matches.models import Career
from uno_arena.web.views.leagues import LADDER_ROWS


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
    best, mine, fresh = rows(author.get("/"))
    assert re.fullmatch(r"1 ▲ 2 best v1 user\d+ 29.70 600\N{EN DASH}400 30.00 ± 0.20", best)
    assert mine.startswith("2 ▼ 1 mine v1 Yours owner ≈ 29.60")
    assert re.match(r"3 new fresh v1 user\d+ · provisional 19.70", fresh)


def test_paging_and_search_keep_the_true_ranks(client, league):
    for place in range(1, LADDER_ROWS + 3):
        rate(league, f"bot-{place}", 50 - place)
    last = f"{LADDER_ROWS + 2} new bot-{LADDER_ROWS + 2} "
    assert len(rows(client.get("/"))) == LADDER_ROWS
    assert rows(client.get("/?page=2"))[1].startswith(last)
    assert rows(client.get("/?page=99")) == rows(client.get("/?page=2"))
    assert rows(client.get(f"/?q=BOT-{LADDER_ROWS + 2}"))[0].startswith(last)
    assert "?q=bot&amp;page=2" in client.get("/?q=bot").text


def test_a_refresh_gets_the_ladder_alone(client, version):
    answer = client.get("/", headers={"HX-Request": "true"})
    assert answer.text.strip().startswith('<div id="ladder"')
    assert "HX-Request" in answer["Vary"]


def test_the_front_page_shows_matches_under_way(client, league, version, rival):
    assert "No match is under way" in text_of(client.get("/"))
    claim(make_match(league, [version, rival]))
    assert f"Playing now magpie (owner) vs heron ({rival.bot.owner.username})" in text_of(
        client.get("/")
    )


def test_empty_states_say_what_to_do_next(client, db):
    assert "See your leagues" in text_of(client.get("/"))
    assert "Ask an organiser" in text_of(client.get(at("leagues")))
    make_league("main")
    assert "Upload the first" in text_of(client.get("/"))
    assert "Show them all" in text_of(client.get("/?q=nobody"))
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
