"""A match played back, a league's wall and a final. The page's clock is moved on by hand."""

import re

import pytest
from django.core.cache import cache
from playwright.sync_api import expect

from arena.rules import Rules
from tests.browser.steps import assert_accessible, follow, press
from tests.site.factories import make_league, make_match, make_version, play
from tests.site.tournaments.final import LAPSING, hold_final
from uno_arena.ladder.results import apply_results
from uno_arena.tournaments.standings import standings_of

PHONE = {"width": 375, "height": 667}


@pytest.fixture
def match(page):
    league = make_league("main", rules=Rules(target=150), placing_games=2)
    versions = [
        make_version(league, name="magpie", source=LAPSING.format(lapses=6)),
        make_version(league, name="heron"),
    ]
    match = play(make_match(league, versions, games=6, seed="to watch"))
    apply_results(league)
    return match


def stop_the_clock(page):
    page.clock.install(time=0)
    page.clock.pause_at(3600)


def scan(page):
    """axe-core needs its timers."""
    page.clock.resume()
    assert_accessible(page)


def test_a_match_plays_back_to_its_score_and_skips_to_its_best_games(page, match):
    stop_the_clock(page)
    page.goto(f"/matches/{match.pk}/")
    scores, now = page.locator(".playback .lane b"), page.locator(".now")
    expect(scores).to_have_text(["0", "0"])
    page.clock.run_for(120_000)
    expect(scores).to_have_text([str(seat.wins) for seat in match.seats.all()])
    expect(now).to_have_text("6 of 6 games played")

    page.get_by_role("button", name="the deciding game").press("Enter")
    expect(now).to_contain_text("The deciding game")
    expect(page.locator(".stop:visible .seat")).to_have_count(2)
    page.get_by_role("button", name="Pause").press("Space")
    said = page.locator(".caption").inner_text()
    page.clock.run_for(5000)
    expect(page.locator(".caption")).to_have_text(said)
    scan(page)


def test_nothing_moves_for_a_reader_who_asked_for_no_motion(page, match):
    page.emulate_media(reduced_motion="reduce")
    for address in ("/", f"/matches/{match.pk}/"):
        page.goto(address)
        expect(page.locator(".now")).to_have_text("6 of 6 games played")
        expect(page.locator(".playback .toggle")).to_have_text("Play")
        assert_accessible(page)


def test_the_wall_announces_a_newcomer_and_goes_on_to_its_match(page, match):
    stop_the_clock(page)
    page.goto("/leagues/main/wall/")
    expect(page.locator("#shown-match")).to_contain_text("magpie")
    expect(page.locator("#announcement")).to_be_empty()

    heron = match.seats.all()[1].version
    play(make_match(match.league, [make_version(match.league, name="wren"), heron], games=2))
    apply_results(match.league)
    cache.clear()
    page.clock.run_for(10_000)
    expect(page.locator("#announcement")).to_contain_text(re.compile("wren .* comes in"))
    expect(page.locator(".standing")).to_have_count(3)
    while "wren" not in page.locator("#shown-match").inner_text():
        page.clock.run_for(4000)
    expect(page.locator(".lane .name")).to_have_text(["wren", "heron"])
    scan(page)


def test_on_a_phone_a_lists_first_row_is_on_the_first_screen(page, sign_in):
    final = hold_final()
    league = final.league
    play(make_match(league, list(league.versions.all()[:2])))
    apply_results(league)
    page.set_viewport_size(PHONE)
    for user in (None, league.versions.first().uploaded_by):
        if user:
            sign_in(user)
        for address in ("", "matches/", "tournaments/"):
            page.goto(f"/leagues/main/{address}")
            expect(page.locator("tbody tr").first).to_be_in_viewport(ratio=1)
        page.goto("/")
        expect(page.locator("article, .standing").first).to_be_in_viewport(ratio=1)


def test_staff_present_a_final_one_duel_at_a_time_and_then_publish_it(page, sign_in):
    final = hold_final(hidden=True)
    champion = standings_of(final).rows[0].version.bot
    sign_in(final.created_by)
    page.goto(f"/tournaments/{final.pk}/")
    expect(page.get_by_text(champion.name).first).to_be_hidden()
    assert_accessible(page)
    page.emulate_media(reduced_motion="no-preference")
    stop_the_clock(page)
    follow(page, "Present")
    page.wait_for_url("**/present/#0")
    slide = page.locator(".slide.current")
    expect(slide.get_by_role("heading")).to_have_text("Winter final")
    expect(slide.get_by_role("listitem")).to_have_count(4)

    page.keyboard.press("ArrowRight")
    expect(slide.locator(".name:visible")).to_have_count(4)
    expect(slide.locator(".num:visible")).to_have_count(0)
    page.keyboard.press("PageDown")
    expect(slide.get_by_role("heading")).to_contain_text("Semi-finals")
    expect(slide.locator(".lane b")).to_have_text(["0", "0"])
    page.clock.run_for(600_000)
    expect(slide.locator(".now")).to_contain_text("The deciding round")
    expect(slide.locator(".caption")).to_contain_text("wins the game")
    expect(slide.locator(".outcome")).to_be_hidden()
    page.keyboard.press("Space")
    expect(slide.locator(".outcome")).to_contain_text("wins")
    scan(page)
    page.keyboard.press("Space")
    expect(slide.locator(".name:visible")).to_have_count(5)
    expect(slide.locator(".num:visible")).to_have_count(2)
    assert_accessible(page)

    for _ in range(4):
        page.keyboard.press("Space")
    expect(slide.get_by_role("heading")).to_contain_text("Final")
    page.reload()
    expect(slide.locator(".caption")).to_contain_text("The opening card")
    assert_accessible(page)
    press(page, "Play")
    expect(slide.locator(".caption")).not_to_contain_text("The opening card")

    for _ in range(4):
        page.keyboard.press("ArrowRight")
    expect(slide.locator(".place-3:visible")).to_have_count(2)
    expect(slide.locator(".place-1")).to_be_hidden()
    for _ in range(2):
        page.get_by_role("button", name="Next").click()
    expect(slide.locator(".place-1:visible")).to_contain_text(f"{champion.name}{champion.entrant}")
    assert_accessible(page)
    press(page, "Publish the results")
    expect(page.locator("#scoreboard .notice")).to_contain_text(champion.name)
