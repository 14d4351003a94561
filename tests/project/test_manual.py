"""The manual's links, paths and tables stay true."""

import re

import pytest

from tests.commands import ROOT
from uno_arena.cli import COMMANDS
from uno_arena.environment import SETTINGS

PAGES = sorted((ROOT / "docs").rglob("*.md"))
REPORTS = ROOT / "benchmarks/README.md"


def page(name):
    return next((ROOT / "docs").rglob(f"{name}.md")).read_text("utf-8")


def anchors(path):
    headings = re.findall(r"^#+ (.*)", path.read_text("utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize(
    "path",
    [*sorted(ROOT.glob("*.md")), *PAGES, REPORTS],
    ids=lambda path: str(path.relative_to(ROOT)),
)
def test_every_link_leads_somewhere(path):
    for file, anchor in re.findall(r"]\((?!https?:)([^)#]*)#?([^)]*)\)", path.read_text("utf-8")):
        target = path.parent / file if file else path
        assert target.exists(), file
        assert not anchor or anchor in anchors(target), f"{file}#{anchor}"


def test_the_readme_lists_every_page():
    readme = (ROOT / "README.md").read_text("utf-8")
    assert [path.name for path in PAGES if f"({path.relative_to(ROOT)})" not in readme] == []


def test_no_two_pages_have_the_same_name():
    """A page's address on the site leaves out its folder."""
    assert len({path.name for path in PAGES}) == len(PAGES)


def test_every_path_in_the_architecture_exists():
    paths = re.findall(r"`(\w+/[\w/.]*)`", page("architecture"))
    homes = (ROOT, ROOT / "platform", ROOT / "platform/uno_arena")
    assert len(paths) > 20
    assert [path for path in paths if not any((home / path).exists() for home in homes)] == []


def benchmarks_named_in(*paths):
    text = "".join(path.read_text("utf-8") for path in paths)
    return set(re.findall(r"python -m benchmarks\.([a-z_]+)", text))


def test_the_reports_give_each_benchmarks_command_and_no_page_gives_another():
    benchmarks = {
        path.relative_to(ROOT).parts[1].removesuffix(".py")
        for path in ROOT.glob("benchmarks/**/*.py")
        if '"__main__"' in path.read_text()
    }
    assert benchmarks_named_in(REPORTS) == benchmarks
    assert benchmarks_named_in(*PAGES) <= benchmarks


def test_every_setting_is_listed_with_its_default():
    listed = re.findall(r"^\| `(\w+)` \|(?: `(.*?)`)? \|", page("settings"), re.MULTILINE)
    assert dict(listed) == {
        name: "false" if field.default is False else str(field.default or "")
        for name, field in SETTINGS.items()
    }


def test_every_command_is_listed():
    assert [name for name in COMMANDS if not re.search(f"`{name}[ `]", page("commands"))] == []


def test_the_training_example_plays_a_game_to_its_end():
    names = {}
    exec(re.search(r"```python\n(.*?)```", page("training"), re.DOTALL)[1], names)
    assert names["env"].agents == []
