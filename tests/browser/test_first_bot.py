"""The main job, as a newcomer meets it: a real site, a real worker and real containers."""

import re

import pytest
from playwright.sync_api import expect

from arena.records.verify import read_log
from tests.browser.steps import choose_file, download, follow, press, register
from tests.live_site import LiveSite

PLACING_MS = 600_000
BROKEN = "import torch\n\ndef play(view):\n    return view.moves[0]\n"
WORKING = "def play(view):\r\n    print('<b>thinking</b>')\r\n    return view.moves[0]\r\n"


pytestmark = pytest.mark.timeout(2 * PLACING_MS / 1000)


def test_a_newcomer_is_ranked_against_one_house_bot(tmp_path, open_page):
    with LiveSite(tmp_path) as site:
        site.retire_house_bots(but=["random"])
        site.serve()
        sign_up_upload_and_read_a_game(site.url, open_page)


def test_a_newcomer_is_ranked_on_a_site_as_it_comes(tmp_path, open_page):
    with LiveSite(tmp_path) as site:
        site.serve()
        sign_up_upload_and_read_a_game(site.url, open_page)


def sign_up_upload_and_read_a_game(url, open_page):
    author, spectator = open_page(), open_page()
    spectator.goto(url)
    author.goto(url)
    follow(author, "Upload a bot")
    register(author, "ada", "Sign up")

    author.get_by_label("Bot name").fill("first")
    choose_file(author, BROKEN)
    press(author, "Upload and check")
    expect(author.locator("#verdict")).to_contain_text('bot.py, line 1: "torch" is not available')

    follow(author, "Fix it and try again")
    choose_file(author, WORKING, "My Bot.py.txt")
    press(author, "Upload and check")
    expect(author.locator("#verdict")).to_contain_text("It passed its check")
    placed = re.compile(r"number \d on the ladder, after ([\d,]+) games")
    expect(author.locator("#verdict")).to_contain_text(placed, timeout=PLACING_MS)
    games = placed.search(author.locator("#verdict").text_content())[1]
    assert int(games.replace(",", "")) >= 600

    # The spectator's page has not been loaded again since before the upload.
    expect(spectator.locator(".standing", has_text="ada")).to_contain_text("first")
    expect(spectator.locator(".news")).to_contain_text("first v2 (ada) comes in")

    follow(author, "See how it plays")
    follow(author, "Matches")
    author.locator("#matches tbody a").last.click()
    assert len(read_log(download(author, "Download the log").decode().splitlines()).games) == 100
    follow(author, "Watch the first game")
    expect(author.locator("#log .note").first).to_contain_text("<b>thinking</b>")
    spectator.goto(author.url)
    expect(spectator.locator("#log li").first).to_be_visible()
    expect(spectator.locator("#log .note")).to_have_count(0)
    follow(spectator, "Read the whole game")
    expect(spectator.get_by_role("main")).to_contain_text("goes out")
