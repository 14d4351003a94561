"""Playing a round by hand."""

import pytest
from playwright.sync_api import expect

from arena.editions import DISTINCT_PRESETS
from arena.records.log import game_log
from arena.rules.reading import make_rules
from sandbox.backends import open_backend
from tests.browser.steps import assert_accessible, follow, press, register
from tests.site.factories import make_league, make_user, make_version
from tests.site.jobs import do_all
from uno_arena.bots.house import add_house_bots
from uno_arena.jobs.kinds import practice
from uno_arena.jobs.models import Job
from uno_arena.matches.records import load_record
from uno_arena.practice.models import PracticeGame

PHONE = {"viewport": {"width": 375, "height": 667}, "has_touch": True, "is_mobile": True}
OFFERED = ".near [role=button], #choices button"


@pytest.fixture(autouse=True)
def known_cards(monkeypatch):
    monkeypatch.setattr("uno_arena.practice.by_hand.new_seed", lambda: "by hand")


def sit_down(page, preset="classic"):
    add_house_bots(make_league("main", rules=make_rules({"preset": preset})))
    page.emulate_media(reduced_motion="reduce")
    page.goto("/")
    press(page, "Play a house bot")


def play_to_the_end(page, choose, *, calls=True):
    """`choose` is given each control that is first on offer. Returns the round's events."""
    while True:
        page.locator(f"{OFFERED}, #over:visible").first.wait_for()
        if page.locator("#over").is_visible():
            record = load_record(PracticeGame.objects.get().match)
            return game_log(record, 0)["rounds"][0]["events"]
        due = calls and page.locator(".near .slot").count() == 2
        if due != (page.locator("#uno").get_attribute("aria-pressed") == "true"):
            page.keyboard.press("u")
        choose(page.locator(OFFERED).first)
        if page.locator(".near [aria-pressed=true]").count():
            choose(page.locator("#choices button").first)


def click(control):
    control.click(position={"x": 8, "y": 20})


def test_a_visitor_plays_a_round_with_the_mouse_and_has_it_reviewed(page):
    sit_down(page)
    page.locator(OFFERED).first.wait_for()
    assert_accessible(page)
    hand = page.locator(".near .hand").inner_html()
    page.reload()
    page.locator(OFFERED).first.wait_for()
    assert page.locator(".near .hand").inner_html() == hand
    expect(page.locator(".far .slot:not([data-holds=back])")).to_have_count(0)

    events = play_to_the_end(page, click)
    assert any(
        event["seat"] == 0 and event["move"].endswith("!") for event in events if "move" in event
    )
    expect(page.locator("#prompt")).to_contain_text("wins the game")
    assert_accessible(page)
    press(page, "Review my game")
    expect(page.locator("#review")).to_contain_text("A worker is judging")
    do_all(Job.Kind.REVIEW)
    expect(page.locator("#review")).to_contain_text("Luck and play")


def test_a_person_who_forgets_the_call_races_for_it_by_keyboard(page):
    def enter(control):
        expect(control).to_be_focused()
        page.keyboard.press("Enter")

    sit_down(page)
    events = play_to_the_end(page, enter, calls=False)
    assert {"uno", "catch"} & {event["type"] for event in events}


def test_on_a_phone_the_hand_and_the_buttons_are_in_view(live_server, transactional_db, open_page):
    page = open_page(base_url=live_server.url, **PHONE)
    sit_down(page)
    page.locator(OFFERED).first.wait_for()
    for control in (".near .hand", "#uno"):
        expect(page.locator(control)).to_be_in_viewport(ratio=1)
    events = play_to_the_end(page, lambda control: control.tap(position={"x": 8, "y": 20}))
    assert events[-1]["type"] == "end"
    follow(page, "Now write a bot that plays for you")
    register(page, "ada", "Sign up")
    expect(page.locator("#staircase")).to_contain_text("Beat random")


@pytest.mark.parametrize("preset", DISTINCT_PRESETS[1:])
def test_every_edition_can_be_played_by_hand(page, preset):
    sit_down(page, preset)
    events = play_to_the_end(page, lambda control: control.dispatch_event("click"))
    assert events[-1]["type"] == "end"


def test_an_entrants_bot_replies_from_a_sandbox(page, sign_in, monkeypatch):
    monkeypatch.setattr(practice, "WAIT_SECONDS", 0)
    rival = make_version(make_league("main"), name="heron")
    sign_in(make_user())
    page.goto(f"/bots/{rival.bot_id}/")
    press(page, "Sit down")
    page.wait_for_url("**/play/*/")
    while not do_all(Job.Kind.REPLY, open_backend("bubblewrap")):
        if page.locator(OFFERED).count():
            page.keyboard.press("Enter")
    expect(page.locator("#log")).to_contain_text("heron")
