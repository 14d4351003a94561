"""A real site, reached from an LMS and from an OpenID provider, with third-party cookies off."""

from urllib.parse import urlencode

import pytest
from jinja2 import ChoiceLoader, DictLoader
from oidc_provider_mock import User, run_server_in_thread
from playwright.sync_api import expect

from arena.house import HOUSE_BOTS
from tests.browser.steps import (
    PASSWORD,
    assert_accessible,
    choose_file,
    follow,
    press,
    register,
    wait_for,
)
from tests.live_site import LiveSite
from tests.lms import TEACHER, Lms, registering

PATIENCE_MS = 300_000


@pytest.fixture
def visitor(open_page):
    def visitor():
        page = open_page()
        page.context.route("**/favicon.ico", lambda route: route.fulfill(status=204))
        return page

    return visitor


def in_frame(page, lms, url):
    page.goto(f"{lms.url}/frame?{urlencode({'url': url})}")
    return page.frame_locator("iframe")


def new_window(page, frame, name):
    with page.context.expect_page() as opened:
        frame.get_by_role("link", name=name).click()
    return opened.value


def open_assignment(page, lms, name):
    window = new_window(page, in_frame(page, lms, lms.opening(name, 0)), "Open it in a new window")
    expect(window.get_by_role("heading", level=1)).to_contain_text("First bot")
    expect(window.get_by_role("navigation", name="Account")).to_contain_text(name)
    return window


def test_a_teacher_gets_from_an_empty_lms_course_to_marks_in_its_gradebook(tmp_path, visitor):
    with Lms() as lms, LiveSite(tmp_path, UNO_ARENA_SANDBOX="bubblewrap") as site:
        site.retire_house_bots()
        site.serve(workers=2)
        lms.enrol("tess", TEACHER)
        for name in ("ada", "ben", "cy"):
            lms.enrol(name)

        admin = visitor()
        admin.goto(site.admin_link)
        register(admin, "root", "Create the admin")
        frame = in_frame(admin, lms, registering(lms, site.url))
        admin = new_window(admin, frame, "Approve it in a new window")
        assert_accessible(admin)
        press(admin, "Connect it")
        expect(admin.get_by_text("Blackboard is connected")).to_be_visible()
        assert_accessible(admin)

        frame = in_frame(page := visitor(), lms, lms.opening("tess"))
        frame.get_by_label("Name of a new assignment").fill("First bot")
        frame.get_by_role("button", name="Add it").click()
        expect(frame.get_by_text("Added First bot")).to_be_visible()
        assert page.context.cookies() == []

        teacher = open_assignment(page, lms, "tess")
        teacher.on("dialog", lambda dialog: dialog.accept())
        follow(teacher, "Manage")
        follow(teacher, "Settings")
        teacher.locator("summary", has_text="Ladder").click()
        for label in ("Games in a match", "Placing games", "Game budget"):
            teacher.get_by_label(label).fill("2")
        teacher.get_by_label("Game budget").press("Enter")
        expect(teacher.get_by_role("status").first).to_contain_text("saved")
        follow(teacher, "Gradebook")
        follow(teacher, "Set a scheme")
        target = teacher.get_by_role("group", name="Target 1")
        target.get_by_label("Against").select_option(label="random")
        target.get_by_label("Wins at least").fill("50")
        target.get_by_label("Points").fill("10")
        press(teacher, "Save the scheme")

        open_assignment(visitor(), lms, "ben").context.close()
        ada = open_assignment(visitor(), lms, "ada")
        follow(ada, "Upload a bot")
        ada.get_by_label("Bot name").fill("mine")
        choose_file(ada, HOUSE_BOTS["counter"].read_text())
        press(ada, "Upload and check")
        expect(ada.get_by_text("It passed its check")).to_be_visible(timeout=PATIENCE_MS)
        ada.context.close()

        follow(teacher, "Manage")
        press(teacher, "Close entries now")
        follow(teacher, "Gradebook")
        wait_for(site, teacher, "Release the marks")
        assert lms.marks() == {}
        lms.faults = {"/token": 503}
        press(teacher, "Release the marks")
        follow(teacher, "Sent to Blackboard")
        wait_for(site, teacher, "could not be sent")
        assert_accessible(teacher)
        lms.faults = {}
        site.wait_until(lambda: len(lms.marks()) == 3, seconds=300)
        assert lms.marks() == {"ada": 10, "ben": 0, "cy": 0}


def test_people_sign_in_with_their_schools_account(tmp_path, visitor):
    people = [
        User(sub=name, claims={"email": "ada@example.org", "email_verified": True})
        for name in ("one", "two", "namesake")
    ]

    def sign_in(subject):
        (page := visitor()).goto(f"{site.url}/signup/?next=/account/")
        expect(page.get_by_label("Username")).to_have_count(0)
        press(page, "Sign in with Campus")
        page.get_by_role("button", name=subject, exact=True).click()
        page.wait_for_url(f"{site.url}/account/")
        return page.get_by_role("heading", level=1).inner_text()

    with run_server_in_thread(user_claims=people) as provider:
        # Its own layout asks another host for a stylesheet.
        plain = DictLoader({"_base.html": "{% block content %}{% endblock %}"})
        provider.app.jinja_loader = ChoiceLoader([plain, provider.app.jinja_loader])
        given = {"URL": f"http://localhost:{provider.server_port}", "CLIENT_ID": "arena"}
        given |= {"SECRET": "secret", "NAME": "Campus", "ONLY": "true"}
        settings = {f"UNO_ARENA_OIDC_{name}": value for name, value in given.items()}
        with LiveSite(tmp_path, **settings) as site:
            site.retire_house_bots()
            site.add_user("lovelace", PASSWORD)
            site.serve(workers=0)
            assert [sign_in("one"), sign_in("one")] == ["ada", "ada"]
            assert sign_in("namesake").startswith("ada_")  # An address is no identity.

            (page := visitor()).goto(f"{site.url}/signin/?next=/account/")
            assert_accessible(page)
            register(page, "lovelace", "Sign in")
            follow(page, "Link Campus")
            page.get_by_label("Current password").fill(PASSWORD)
            press(page, "Go on")
            page.get_by_role("button", name="two", exact=True).click()
            expect(page.get_by_text("Linked to")).to_be_visible()
            assert_accessible(page)
            assert sign_in("two") == "lovelace"
