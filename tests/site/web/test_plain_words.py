"""Pages lead with an answer that a beginner can read, and keep the statistics a click away."""

import re

import pytest

from tests.site.factories import make_version
from tests.site.jobs import do_all
from tests.site.web.reading import at, text_of, words_of
from uno_arena.bots.house import add_house_bots, house_versions
from uno_arena.jobs.models import Job
from uno_arena.ladder.models import Rating
from uno_arena.web.templatetags.pages import how_often, in_ten

JARGON = r"≈|±|95%|\b(interval|the field|fit|legs?|sigma|Score)\b"
NOTATION = r"\bW\+4|\bW:|\b[RYGB](\d|\+2)\b"


def test_no_page_leads_with_jargon(client, match, version):
    pages = [at(name, "main") for name in ("league", "league-matches", "wall")]
    for page in [*pages, at("home"), at("bot", version.bot_id), at("match", match.pk)]:
        unfolded = re.sub(r"(?s)<details\b.*?</details>", "", client.get(page).text)
        assert not re.search(JARGON, words_of(unfolded)), page


def test_an_authors_pages_say_moves_in_words(author, match, version):
    author.post(at("review", match.pk, 1))
    do_all(Job.Kind.REVIEW)
    pages = [at(name, "main") for name in ("upload", "play")]
    pages += [at(name, match.pk, 1) for name in ("replay", "transcript")]
    for page in [*pages, at("version", version.pk)]:
        unfolded = re.sub(r"(?s)<details\b.*?</details>", "", author.get(page).text)
        words = words_of(re.sub(r'<div id="positions".*?</div>', "", unfolded))
        assert not re.search(f"{JARGON}|{NOTATION}", words), page


def test_a_bot_is_compared_with_counter(client, league, version):
    add_house_bots(league)
    for each, mu in {version: 26.5, house_versions(league)["counter"]: 25}.items():
        Rating.objects.update_or_create(
            version=each, defaults={"mu": mu, "sigma": 0.2, "games": 600}
        )
    assert "It beats counter about 6 times in 10." in text_of(client.get(at("bot", version.bot_id)))
    ladder = text_of(client.get(at("league", "main")))
    assert "Beats counter" in ladder
    assert "owner 6 in 10 26.50" in ladder
    assert "26.50 ± 0.39 25.90" in text_of(client.get(at("league", "main", statistics=1)))


def test_with_no_house_bot_the_oldest_is_the_yardstick(client, league, match):
    make_version(league)
    assert "Beats magpie" in text_of(client.get(at("league", "main")))


@pytest.mark.parametrize(
    ("chance", "short", "long"),
    [
        (0.01, "under 1 in 10", "hardly ever"),
        (0.12, "1 in 10", "about once in 10 games"),
        (0.58, "6 in 10", "about 6 times in 10"),
        (0.99, "over 9 in 10", "almost every time"),
    ],
)
def test_a_chance_never_claims_certainty(chance, short, long):
    assert (in_ten(chance), how_often(chance)) == (short, long)
