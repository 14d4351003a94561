"""Writing a bot on one screen: the lessons, the editor, the console and the table."""

import math
import re

import pytest
from playwright.sync_api import expect

from arena.rules import Rules
from sandbox.backends import open_backend
from tests.browser.steps import assert_accessible, follow, press, register, write_code
from tests.site.factories import SOURCE, make_league, make_user, make_version
from tests.site.jobs import do_all
from uno_arena.bots.house import add_house_bots
from uno_arena.bots.lifecycle import withdraw
from uno_arena.jobs.models import Job
from uno_arena.ladder.history import skill_of
from uno_arena.ladder.results import apply_results
from uno_arena.ladder.scheduling import schedule
from uno_arena.ladder.standings import ranked_ids
from uno_workbench.lessons import LESSONS, source_after
from uno_workbench.starter import starter_source

WORKSPACE = "/leagues/main/upload/"
LAPTOP = {"width": 1366, "height": 650}
PHONE = {"width": 360, "height": 740}


@pytest.fixture(autouse=True)
def known_cards_and_no_hurry(monkeypatch):
    for work in ("practice.PlayTrial", "reviews.ReviewGame", "matches.PlayMatch"):
        monkeypatch.setattr(f"uno_arena.jobs.kinds.{work}.quick_seconds", math.inf)
    monkeypatch.setattr("uno_arena.practice.trials.new_seed", lambda: "lessons")


@pytest.fixture
def league(transactional_db):
    return make_league("main", rules=Rules(rounds=2))


@pytest.fixture
def author(league):
    return make_user("ada")


@pytest.fixture
def workspace(page, sign_in, author):
    sign_in(author)
    page.set_viewport_size(LAPTOP)
    page.goto(WORKSPACE)
    return page


def try_it(page):
    with page.expect_response("**/trials/*/"):
        page.keyboard.press("Control+Enter")
    do_all(Job.Kind.TRIAL, open_backend("bubblewrap"))


def tab_to(page, control, key="Tab"):
    for _ in range(100):
        if control.evaluate("control => control === document.activeElement"):
            return
        page.keyboard.press(key)
    pytest.fail(f"The keyboard can't reach {control}.")


def use(page, name, key="Tab"):
    """Presses a button with the keyboard alone."""
    tab_to(page, page.get_by_role("button", name=name, exact=True), key)
    page.keyboard.press("Enter")


def expect_code(page, source):
    expect(page.locator("[name=code]")).to_have_value(source)


def expect_saved(page):
    expect(page.locator("#saved")).to_have_text("Draft saved")


def place(league):
    """Does a worker's jobs until every active version has its rank."""
    backend = open_backend("bubblewrap")
    do_all(Job.Kind.CHECK, backend)
    while min(skill_of(each)[1] for each in league.versions.active()) < league.placing_games:
        schedule(league, workers=1)
        assert do_all(Job.Kind.MATCH, backend)
        apply_results(league)


def test_a_new_account_follows_the_lessons_to_a_rank_above_offensive_by_keyboard(page):
    league = make_league("main", placing_games=300)
    add_house_bots(league)
    withdraw(league.versions.exclude(bot__name__in=["random", "offensive"]), "Not needed.")
    page.goto("/")
    follow(page, "Upload a bot")
    register(page, "ada", "Sign up")
    loads = []
    page.on("load", loads.append)

    tab_to(page, page.locator("#try"))
    for lesson in LESSONS[:4]:
        if lesson.lines:
            use(page, "Next lesson", "Shift+Tab")
            use(page, "Add these lines")
        expect_code(page, source_after(lesson))
        try_it(page)
        result = re.compile(rf"It won \d+ of 40 games against {lesson.opponent}")
        expect(page.locator("#console h2")).to_have_text(result)

    tab_to(page, page.get_by_label("Bot name"), "Shift+Tab")
    page.keyboard.type("pupil\n")
    expect(page.locator("#console")).to_contain_text("Checking version 1")
    place(league)
    expect(page.locator("#console")).to_contain_text("It is ranked above random and offensive.")
    expect(page.locator("[data-opponent=offensive]").get_by_text("Beaten")).to_be_visible()
    assert league.versions.get(pk=ranked_ids(league)[0]).bot.name == "pupil"
    assert loads == []
    assert_accessible(page)


def test_a_lost_game_steps_beside_the_code_with_its_output_and_its_review(workspace):
    workspace.emulate_media(reduced_motion="reduce")
    write_code(workspace, "def play(view):\n    print('thinking')\n    return view.moves[0]\n")
    try_it(workspace)
    expect(workspace.locator(".table-pane")).to_contain_text("Reviewing each move")
    expect(workspace.locator("#play")).to_have_attribute("aria-label", "Play")
    for part in ("#editor", "#try", "#console", ".card-table", "#play", "#log", ".help-pane"):
        expect(workspace.locator(part)).to_be_in_viewport(ratio=0.99)

    workspace.keyboard.press("ArrowRight")  # In the editor, it only moves the cursor.
    workspace.keyboard.press("Escape")
    use(workspace, "Step forward")
    workspace.keyboard.press("ArrowRight")
    expect(workspace.locator("#step")).to_have_text("3")
    do_all(Job.Kind.REVIEW)
    mistake = workspace.get_by_role("link", name="Mistake 1")
    tab_to(workspace, mistake)
    expect(workspace.locator("#step")).to_have_text("3")
    workspace.keyboard.press("Enter")
    for words in ("Mistake", "view.hand", "thinking"):
        expect(workspace.locator("#log > [aria-current]")).to_contain_text(words)
    assert workspace.url.endswith(WORKSPACE)
    assert_accessible(workspace)

    workspace.set_viewport_size(PHONE)
    workspace.wait_for_load_state()
    assert workspace.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
    with workspace.context.expect_page() as opened:
        follow(workspace, "Open the full replay")
    expect(opened.value.get_by_role("heading", level=1)).to_have_text("your bot vs random")


def test_an_error_is_marked_until_it_is_fixed_and_then_a_game_plays(workspace):
    assert_accessible(workspace)
    workspace.emulate_media(reduced_motion="no-preference")
    write_code(workspace, "def play(view):\n    print('thinking')\n    return view.top.colour\n")
    try_it(workspace)
    expect(workspace.locator("#console h2")).to_have_text("There is an error on line 3")
    expect(workspace.locator("#trial-error")).to_contain_text("Perhaps you meant 'color'")
    expect(workspace.locator(".ace_gutter-cell.faulty")).to_have_text("3")
    expect(workspace.locator("#log > [aria-current]")).to_contain_text("AttributeError")
    expect(workspace.locator("#trial-output")).to_contain_text("thinking")

    write_code(workspace, "def play(view:\n")
    expect(workspace.locator(".ace_gutter-cell.faulty")).to_have_count(0)
    try_it(workspace)
    expect(workspace.locator("#console h2")).to_have_text("There is an error on line 1")
    expect(workspace.locator("#log")).to_have_count(0)

    write_code(workspace, SOURCE)
    try_it(workspace)
    expect(workspace.locator("#play")).to_have_attribute("aria-label", "Pause")
    expect(workspace.locator("#step")).not_to_have_text("1")


def test_the_editor_completes_a_views_names(workspace):
    write_code(workspace, "x = ")
    for typed, offered in [("view.ha", "hand"), (" + card.po", "points")]:
        workspace.keyboard.type(typed)
        expect(workspace.locator(".ace_autocomplete .ace_selected")).to_have_text(offered)
        workspace.keyboard.press("Enter")
    expect_code(workspace, "x = view.hand + card.points")


def test_a_lessons_lines_are_added_once_and_can_be_undone(workspace):
    press(workspace, "Next lesson")
    for _ in range(2):
        press(workspace, "Add these lines")
        expect_code(workspace, source_after(LESSONS[1]))
    workspace.locator("#editor .ace_content").click()
    workspace.keyboard.press("ControlOrMeta+z")
    expect_code(workspace, starter_source())


def test_a_draft_follows_the_account_and_two_computers_lose_nothing(
    workspace, author, open_page, sign_in, live_server
):
    write_code(workspace, "at_home = 1")
    expect_saved(workspace)
    in_class = open_page(base_url=live_server.url)
    sign_in(author, in_class)
    in_class.goto(WORKSPACE)
    expect_code(in_class, "at_home = 1")
    write_code(in_class, "in_class = 2")
    expect_saved(in_class)

    write_code(workspace, "at_home = 3")
    press(workspace, "Load that one")
    expect_code(workspace, "in_class = 2")
    expect_saved(workspace)
    write_code(workspace, "at_home = 4")
    expect_saved(workspace)
    write_code(in_class, "in_class = 5")
    press(in_class, "Keep this one")
    expect_saved(in_class)
    workspace.reload()
    expect_code(workspace, "in_class = 5")


def test_an_earlier_version_replaces_the_draft_only_when_it_is_changed(workspace, league, author):
    version = make_version(league, author, "old", source="old = 1")
    write_code(workspace, "draft = 1")
    expect_saved(workspace)
    workspace.reload()
    workspace.get_by_text("Start from an earlier version").click()
    follow(workspace, "old, version 1")
    expect_code(workspace, "old = 1")
    press(workspace, "Next lesson")
    follow(workspace, "Go back to your draft")
    expect_code(workspace, "draft = 1")

    workspace.goto(f"{WORKSPACE}?from={version.pk}")
    write_code(workspace, "old = 2")
    expect_saved(workspace)
    workspace.reload()
    expect_code(workspace, "old = 2")


def test_a_draft_that_the_browser_kept_moves_to_the_account(workspace, author):
    workspace.evaluate("key => localStorage.setItem(key, 'kept = 1')", f"draft/{author.pk}/main/")
    workspace.reload()
    expect_saved(workspace)
    assert author.drafts.get().code == "kept = 1"
