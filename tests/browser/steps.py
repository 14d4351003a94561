"""What a person does on any page."""

PASSWORD = "a long test password"


def press(page, name):
    page.get_by_role("main").get_by_role("button", name=name, exact=True).click()


def follow(page, name):
    page.get_by_role("main").get_by_role("link", name=name, exact=True).first.click()


def register(page, name, button):
    page.get_by_label("Username").fill(name)
    for field in page.locator("input[type=password]").all():
        field.fill(PASSWORD)
    press(page, button)


def choose_file(page, source, name="bot.py"):
    file = {"name": name, "mimeType": "text/x-python", "buffer": source.encode()}
    page.locator("input[type=file]").set_input_files(file)


def download(page, name):
    with page.expect_download() as started:
        follow(page, name)
    return started.value.path().read_bytes()
