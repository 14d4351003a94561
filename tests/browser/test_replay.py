"""The replay's controls, and what its table shows."""

import re
from itertools import cycle

import pytest
from playwright.sync_api import expect

from arena.editions import DISTINCT_PRESETS, PRESETS
from arena.rules import Rules
from arena.rules.reading import make_rules
from tests.browser.steps import follow, press
from tests.site.factories import make_league, make_match, play

PHONE = {"width": 360, "height": 740}


def open_replay(page, rules, players=2):
    league = make_league(rules=rules, players=players)
    match = play(make_match(league, games=players, seed="replay"))
    page.goto(f"/matches/{match.pk}/games/1/?ahead=1")
    return page


@pytest.fixture
def replay(page):
    return open_replay(page, Rules(rounds=3))


def expect_place(page, round, step):
    expect(page.locator("#round-heading")).to_have_text(f"Round {round} of 3")
    expect(page.locator("#step")).to_have_text(str(step))
    expect(page.locator("#log [aria-current] > a")).to_have_attribute("data-step", str(step))


def test_buttons_keys_the_scrubber_and_the_log_all_move_the_table(replay):
    last = replay.locator("#log > li").count()
    for act, place in [
        (lambda: press(replay, "Step forward"), (1, 2)),
        (lambda: replay.keyboard.press("ArrowRight"), (1, 3)),
        (lambda: press(replay, "Step back"), (1, 2)),
        (lambda: replay.locator("#scrubber").fill("9"), (1, 9)),
        (lambda: replay.locator("#log a[data-step='5']").click(), (1, 5)),
        (lambda: replay.keyboard.press("End"), (1, last)),
        (lambda: replay.keyboard.press("ArrowRight"), (2, 1)),
        (lambda: replay.keyboard.press("ArrowLeft"), (1, last)),
        (lambda: replay.locator("#round-3").click(), (3, 1)),
        (lambda: replay.keyboard.press("["), (2, 1)),
    ]:
        act()
        expect_place(replay, *place)


def test_play_runs_on_into_the_next_round_and_pauses(replay):
    replay.get_by_label("Speed").select_option("10")
    replay.locator("#scrubber").fill(str(replay.locator("#log > li").count() - 2))
    press(replay, "Play")
    expect(replay.locator("#round-heading")).to_have_text("Round 2 of 3")
    press(replay, "Pause")
    expect(replay.locator("#play")).to_have_attribute("aria-label", "Play")


def test_a_positions_link_opens_the_same_table(replay, open_page):
    replay.locator("#scrubber").fill("12")
    expect(replay).to_have_url(re.compile("step=12"))
    other = open_page()
    other.goto(replay.url)
    expect_place(other, 1, 12)
    assert other.locator(".hand").all_inner_texts() == replay.locator(".hand").all_inner_texts()


def test_one_seat_sees_only_its_own_cards(replay):
    expect(replay.locator(".hand .card.back")).to_have_count(0)
    replay.get_by_label("Whose cards to show").select_option("0")
    expect(replay.locator("[data-seat='1'] .card.back")).to_have_count(7)
    expect(replay.locator("[data-seat='0'] .card:not(.back)")).to_have_count(7)


def test_the_other_leg_deals_the_same_cards_to_the_other_bot(replay):
    seat = replay.locator("[data-seat='0']")
    name, hand = seat.locator("b").first.inner_text(), seat.locator(".hand").inner_text()
    follow(replay, "Same deal, seats swapped")
    expect(seat.locator("b").first).not_to_have_text(name)
    expect(seat.locator(".hand")).to_have_text(hand, use_inner_text=True)


@pytest.mark.parametrize(
    ("preset", "players"), list(zip(DISTINCT_PRESETS, cycle((10, 7, 4, 3, 2))))
)
def test_every_preset_plays_through_and_fits_a_phone(page, preset, players):
    page.set_viewport_size(PHONE)
    players = players if players <= PRESETS[preset].max_players else 2
    # Small hands make a short round, and every step costs a key press.
    hand_size = 7 if PRESETS[preset].since == 1 else 2
    open_replay(page, make_rules({"preset": preset, "rounds": 1, "hand_size": hand_size}), players)
    for _ in range(page.locator("#log > li").count() - 1):
        page.keyboard.press("ArrowRight")
    expect(page.locator("#caption")).to_contain_text(re.compile("goes out|last player left"))
    out_by_play = "goes out" in page.locator("#caption").inner_text()
    expect(page.locator(".seat:not(.out) .hand:not(:has(.card))")).to_have_count(int(out_by_play))
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]


def test_from_one_seat_of_flip_the_table_shows_the_backs_that_it_saw(page):
    open_replay(page, Rules("flip", rounds=1))
    page.goto(f"{page.url.partition('?')[0]}?seat=0")
    expect(page.locator("[data-seat='0'] .hand .card:not(.dark)")).to_have_count(7)
    expect(page.locator("[data-seat='1'] .hand .card.dark")).to_have_count(7)
    expect(page.locator("[data-seat='1'] .count")).to_have_text("7 backs")
    expect(page.locator("[data-part='draw-back'] .card.dark")).to_be_visible()


def test_the_blaster_shows_how_full_it_is_and_when_it_fires(page):
    open_replay(page, Rules("blast", rounds=1))
    page.locator("#log a", has_text="feeds the blaster").first.click()
    expect(page.get_by_role("img", name="holds 1 of 4")).to_be_visible()
    page.locator("#log a", has_text=" draws ").first.click()
    expect(page.locator(".device.firing").get_by_role("img", name="holds 0 of 4")).to_be_visible()
