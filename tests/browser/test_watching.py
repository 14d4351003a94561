"""A replay and its review, as a spectator sees them."""

import pytest
from playwright.sync_api import expect

from arena.rules import Rules
from tests.browser.steps import assert_accessible, follow, press
from tests.site.factories import make_league, make_match, make_version, play
from tests.site.jobs import do_all
from tests.site.web.test_reviews import DRAWER
from uno_arena.jobs.models import Job
from uno_arena.ladder.results import apply_results


@pytest.fixture
def match(page):
    league = make_league("main", rules=Rules(target=150), placing_games=2)
    versions = [
        make_version(league, name="magpie", source=DRAWER),
        make_version(league, name="heron"),
    ]
    match = play(make_match(league, versions, games=2, seed="to watch"))
    apply_results(league)
    return match


def test_a_replay_keeps_its_ending_until_it_is_reached_or_asked_for(page, match):
    page.goto(f"/matches/{match.pk}/games/1/")
    expect(page.locator("#log > li:visible")).to_have_count(1)
    expect(page.locator(".rounds > li:visible")).to_have_text(["Round 1"], use_inner_text=True)
    expect(page.locator(".seat .tally").first).to_contain_text("0 / 150 pts")
    expect(page.locator("#ending")).to_be_hidden()
    assert_accessible(page)

    page.get_by_label("to come").check()
    expect(page.locator("#log > li:not(:visible)")).to_have_count(0)
    page.locator(".rounds a").last.click()
    expect(page.locator("#next-round")).to_be_disabled()
    expect(page.locator("#step")).to_have_text("1")
    page.keyboard.press("End")
    expect(page.locator("#ending")).to_contain_text("heron wins the game.")
    follow(page, "Next game")
    expect(page.locator(".crumbs")).to_contain_text("Game 2")


def test_a_review_leads_from_a_mistake_to_a_test(page, match):
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    page.goto(f"/matches/{match.pk}/games/1/")
    press(page, "Review this game")
    expect(page.locator("#review")).to_contain_text("A worker is judging")
    do_all(Job.Kind.REVIEW)
    expect(page.locator(".graph polyline")).to_be_visible()
    page.locator("#mistakes a").first.click()
    step = page.locator("#log > [aria-current]")
    expect(step).to_contain_text("Mistake")
    expect(step.locator(".options")).to_contain_text("best")
    assert_accessible(page)
    step.get_by_role("button", name="Copy as a test").click()
    assert "make_view(" in page.evaluate("navigator.clipboard.readText()")

    follow(page, f"Match {match.pk}")
    press(page, "Review its first games")
    expect(page.locator("#review")).to_contain_text("still to be judged")
    do_all(Job.Kind.REVIEW)
    expect(page.locator("#review")).to_contain_text("clear mistakes in 2 games")
    assert_accessible(page)
    follow(page, "magpie")
    expect(page.locator("#habits")).to_contain_text("worst single mistakes")
    assert_accessible(page)


def test_on_a_phone_the_controls_are_in_view(live_server, open_page, match):
    page = open_page(base_url=live_server.url, viewport={"width": 375, "height": 667})
    page.goto(f"/matches/{match.pk}/games/1/")
    expect(page.locator("#play")).to_be_in_viewport(ratio=1)
