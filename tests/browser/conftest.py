"""A real Chromium. Any console error, script error or request to another host fails the test."""

import os
import shutil
from unittest import mock
from urllib.parse import urlsplit

import pytest
from django.conf import settings
from django.db import connections
from django.test import Client
from playwright.sync_api import expect, sync_playwright

PATIENCE_MS = 60_000
_NO_NETWORK = [
    "--disable-background-networking",
    "--disable-component-update",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE localhost, EXCLUDE 127.0.0.1",
]


@pytest.fixture(scope="module")
def browser():
    """Chromium from the PATH, for one module: Playwright's event loop would disturb the others."""
    names = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
    program = next(filter(None, map(shutil.which, names)), None)
    assert program, "The browser tests need Chromium on the PATH."
    expect.set_options(timeout=PATIENCE_MS)
    with mock.patch.dict(os.environ, DJANGO_ALLOW_ASYNC_UNSAFE="1"), sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=program, args=_NO_NETWORK)
        yield browser
        browser.close()
        connections.close_all()


@pytest.fixture
def browser_errors():
    """What went wrong in any page. A test that provokes an error checks this and clears it."""
    errors = []
    yield errors
    assert errors == []


@pytest.fixture
def open_page(browser, browser_errors):
    """Opens a page with cookies of its own. The options are those of Playwright's contexts."""
    contexts = []

    def note_console(message):
        if message.type == "error":
            browser_errors.append(f"{message.text} ({message.location['url']})")

    def note_request(request):
        if urlsplit(request.url).hostname not in (None, "localhost", "127.0.0.1"):
            browser_errors.append(f"A request left the site: {request.url}")

    def open_page(**options):
        context = browser.new_context(**{"locale": "en-GB", **options})
        context.set_default_timeout(PATIENCE_MS)
        context.on("console", note_console)
        context.on("weberror", lambda failure: browser_errors.append(str(failure.error)))
        context.on("request", note_request)
        contexts.append(context)
        return context.new_page()

    yield open_page
    for context in contexts:
        context.close()


@pytest.fixture
def page(live_server, transactional_db, open_page):
    return open_page(base_url=live_server.url)


@pytest.fixture
def sign_in(live_server, page):
    """Gives the page, or another one, a user's session without going through the form."""

    def sign_in(user, page=page):
        client = Client()
        client.force_login(user)
        name = settings.SESSION_COOKIE_NAME
        cookie = {"name": name, "value": client.cookies[name].value, "url": live_server.url}
        page.context.add_cookies([cookie])

    return sign_in
