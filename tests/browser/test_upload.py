"""The upload form's editor and drop zone."""

import pytest
from playwright.sync_api import expect

from tests.browser.steps import choose_file, press, write_code
from tests.site.factories import SOURCE, make_league, make_user
from uno_arena.bots.models import Version

DROP = """([name, text]) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([text], name));
    document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
}"""


@pytest.fixture
def form(page, sign_in):
    make_league("main")
    sign_in(make_user())
    page.goto("/leagues/main/upload/")
    return page


def stored(form):
    press(form, "Upload and check")
    expect(form.locator("#verdict")).to_contain_text("Checking version 1")
    version = Version.objects.get()
    bundle = version.upload.bundle()
    return version.bot.name, bundle.files[bundle.entry].decode()


def test_a_file_dropped_anywhere_is_taken_and_names_the_bot(form):
    form.evaluate(DROP, ["sly.py", SOURCE])
    expect(form.locator("#editor")).to_be_hidden()
    assert stored(form) == ("sly", SOURCE)


def test_the_editor_indents_and_lets_the_keyboard_leave(form):
    form.get_by_label("Bot name").fill("typed")
    write_code(form, "d")
    form.keyboard.type("ef play(view):\nreturn view.moves[0]")
    form.keyboard.press("Escape")
    form.keyboard.press("Tab")
    expect(form.get_by_role("button", name="Try it")).to_be_focused()
    name, source = stored(form)
    assert (name, source.splitlines()) == ("typed", SOURCE.splitlines())


def test_a_file_past_the_limit_is_refused_before_it_is_sent(form):
    choose_file(form, "#" * (10 * 2**20 + 1))
    expect(form.locator("#too-large")).to_be_visible()
    press(form, "Use the editor instead")
    expect(form.locator("#too-large")).to_be_hidden()
    expect(form.locator("#editor")).to_be_visible()
