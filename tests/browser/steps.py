"""What a person does on any page."""

from axe_playwright_python.sync_playwright import Axe

PASSWORD = "a long test password"


def press(page, name):
    page.get_by_role("main").get_by_role("button", name=name, exact=True).click()
    page.wait_for_load_state()


def follow(page, name):
    page.get_by_role("main").get_by_role("link", name=name, exact=True).first.click()
    page.wait_for_load_state()


def wait_for(site, page, words):
    """Reloads the page until it says this."""

    def says_it():
        page.wait_for_timeout(1000)  # Or the reloading would take a core from the site.
        return page.reload() and words in page.inner_text("main")

    site.wait_until(says_it, seconds=300)


def register(page, name, button):
    page.get_by_label("Username").fill(name)
    for field in page.locator("input[type=password]").all():
        field.fill(PASSWORD)
    press(page, button)


def choose_file(page, source, name="bot.py"):
    file = {"name": name, "mimeType": "text/x-python", "buffer": source.encode()}
    page.locator("input[type=file]").set_input_files(file)


def write_code(page, source):
    """Replaces the editor's text, as a paste would."""
    page.locator("#editor .ace_content").click()
    page.keyboard.press("ControlOrMeta+a")
    page.keyboard.insert_text(source)


def download(page, name):
    with page.expect_download() as started:
        follow(page, name)
    return started.value.path().read_bytes()


def assert_accessible(page):
    """Scans the page as it stands with axe-core, in light and in dark."""
    for scheme in ("dark", "light"):
        page.emulate_media(color_scheme=scheme, reduced_motion="reduce")
        results = Axe().run(page)
        assert not results.violations_count, results.generate_report()
