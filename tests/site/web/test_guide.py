"""The guide and the manual's pages, which the site renders from `docs/`."""

import re
from html import unescape
from urllib.parse import urldefrag, urljoin

import pytest

from arena import make_view
from sandbox.limits import Limits
from tests.commands import ROOT
from tests.site.factories import make_match, make_version, play
from tests.site.web.reading import at, text_of
from uno_arena.web import manual

ADDRESSES = [at("guide"), *(at("manual", name) for name in manual.PAGES)]

#: The pages that a release has served. People keep links to them, so none may go.
RELEASED = (
    *("first-bot", "tutorial", "bots", "practice", "reviews", "simulation"),
    *("rules", "editions", "fair-play", "commands", "uploads"),
    *("stronger", "evaluating", "training", "logs", "api", "sandbox"),
    *("contests", "finals", "classes", "cheating", "ratings", "scheduling"),
)


def anchors_of(page):
    return re.findall(r' id="([^"]+)"', page.text)


@pytest.fixture
def written(tmp_path, monkeypatch):
    """Renders Markdown as the opening of the page on bots."""

    def render(markdown):
        (tmp_path / "bots.md").write_text(f"# Title\n\n{markdown}")
        monkeypatch.setitem(manual.PAGES, "bots", tmp_path / "bots.md")
        return manual.sections.__wrapped__("bots")[0].html

    return render


def test_every_link_leads_to_a_page_and_an_anchor_that_exist(author):
    pages = {address: author.get(address) for address in ADDRESSES}
    for address in ADDRESSES:
        article = re.search(r"(?s)<article.*</aside>", pages[address].text)[0]
        for link in re.findall(r'href="(?!https://)([^"]*)"', article):
            target, anchor = urldefrag(urljoin(address, link))
            page = pages.get(target) or author.get(target)
            assert page.status_code == 200, (address, link)
            assert not anchor or anchors_of(page).count(anchor) == 1, (address, link)


@pytest.mark.parametrize("address", ADDRESSES)
def test_no_markdown_or_inline_style_is_left_in_a_page(client, address):
    page = client.get(address)
    assert not re.search(r"```|\]\(|\|---", text_of(page))
    assert " style=" not in page.text


def test_the_guide_keeps_the_anchors_that_others_link_to(client):
    anchors = set(anchors_of(client.get(at("guide"))))
    assert anchors >= {"first", "game", "notation", "view", "limits", "laptop"}


@pytest.mark.parametrize("name", RELEASED)
def test_every_released_address_still_answers(client, name):
    assert client.get(f"/guide/{name}/").status_code == 200


def test_every_link_from_a_template_leads_to_a_page_and_an_anchor_that_exist(client):
    templates = "".join(path.read_text("utf-8") for path in ROOT.glob("platform/**/*.html"))
    links = set(re.findall(r"{% url 'manual' '([\w-]+)' %}(?:#([\w-]+))?", templates))
    assert ("sandbox", "limits") in links
    for name, anchor in links:
        page = client.get(at("manual", name))
        assert page.status_code == 200, name
        assert not anchor or anchor in anchors_of(page), (name, anchor)


@pytest.mark.parametrize("name", ["architecture", "nothing"])
def test_only_the_pages_for_users_are_served(client, name):
    assert client.get(at("manual", name)).status_code == 404


def test_every_page_is_listed_once_under_its_reader(client):
    listing = re.search(r'(?s)aria-label="The manual".*?</nav>', client.get(at("guide")).text)[0]
    groups = {
        heading: re.findall(r'href="/guide/([\w-]+)/"', links)
        for heading, links in re.findall(r"(?s)<h3>(.*?)</h3>(.*?)</div>", listing)
    }
    assert {heading: names[0] for heading, names in groups.items()} == {
        "For bot authors": "first-bot",
        "For organisers": "contests",
        "For operators": "deploying",
        "For everyone": "glossary",
    }
    assert sorted(name for names in groups.values() for name in names) == sorted(manual.PAGES)


@pytest.mark.parametrize(("name", "listed"), [("bots", True), ("fair-play", False)])
def test_only_a_page_with_sections_lists_them(client, name, listed):
    page = client.get(at("manual", name)).text
    assert ("On this page" in page, 'href="#notation"' in page) == (listed, listed)


def test_a_link_to_the_measurements_says_where_they_are():
    """The site doesn't serve that file and shows only the link's words, so they must name it."""
    pages = "".join(path.read_text("utf-8") for path in manual.PAGES.values())
    words = re.findall(r"\[([^]]*)]\([./]*benchmarks/README\.md", pages)
    assert set(words) == {"`benchmarks/README.md`"}


def test_links_follow_the_pages_to_the_site(written):
    html = written("[a](rules.md#presets) [b](#phases) [c](../arena/x.py) [d](https://example.org)")
    assert html == (
        '<p><a href="/guide/rules/#presets">a</a> <a href="/guide/bots/#phases">b</a> c '
        '<a href="https://example.org">d</a></p>\n'
    )


def test_code_is_highlighted_and_markup_stays_text(written):
    html = written("<b>\n\n```python\ndef f(): '<b>'\n```")
    assert '<span class="k">def</span>' in html
    assert "<b>" not in html


def test_the_guide_gives_this_sites_address_and_the_true_limits(client, settings):
    settings.SITE_URL = "https://uno.example.org"
    text, limits = text_of(client.get(at("guide"))), Limits()
    assert "uno-arena login https://uno.example.org " in text
    assert f"{limits.memory_mib} MiB" in text
    assert re.search(rf"\b{limits.cpu_seconds:g} s\b.* {limits.cpu_ms_per_decision:g} ms", text)


def test_the_guide_names_all_that_a_view_has(client):
    table = re.search(r'(?s)id="view".*?</table>', client.get(at("guide")).text)[0]
    listed = re.findall(r"<code>(\w+)", " ".join(re.findall(r"<tr>\s*<td>.*?</td>", table)))
    assert sorted(listed) == [
        name for name in dir(make_view("R5", "R1")) if not name.startswith("_")
    ]


def test_the_guides_bots_play_without_a_fault(client, league):
    blocks = re.findall(r'(?s)<div class="code"><pre>(.*?)</pre>', client.get(at("guide")).text)
    sources = [unescape(re.sub("<[^>]*>", "", block)) for block in blocks[:2]]
    match = play(make_match(league, [make_version(league, source=source) for source in sources]))
    assert [(seat.faults, seat.games) for seat in match.seats.all()] == [(0, 4), (0, 4)]
