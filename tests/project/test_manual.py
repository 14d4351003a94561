"""The manual's links, paths and tables stay true."""

import re

import pytest

from tests.commands import ROOT
from uno_arena.cli import COMMANDS
from uno_arena.environment import SETTINGS

PAGES = sorted((ROOT / "docs").rglob("*.md"))


def page(name):
    return next((ROOT / "docs").rglob(f"{name}.md")).read_text("utf-8")


def anchors(path):
    headings = re.findall(r"^#+ (.*)", path.read_text("utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("path", [*sorted(ROOT.glob("*.md")), *PAGES], ids=lambda path: path.name)
def test_every_link_leads_somewhere(path):
    for file, anchor in re.findall(r"]\((?!https?:)([^)#]*)#?([^)]*)\)", path.read_text("utf-8")):
        target = path.parent / file if file else path
        assert target.exists(), file
        assert not anchor or anchor in anchors(target), f"{file}#{anchor}"


def test_the_readme_lists_every_page():
    readme = (ROOT / "README.md").read_text("utf-8")
    assert [path.name for path in PAGES if f"(docs/{path.name})" not in readme] == []


def test_every_path_in_the_architecture_exists():
    paths = re.findall(r"`(\w+/[\w/.]*)`", page("architecture"))
    homes = (ROOT, ROOT / "platform/uno_arena")
    assert len(paths) > 20
    assert [path for path in paths if not any((home / path).exists() for home in homes)] == []


def test_the_manual_gives_each_benchmarks_command_and_no_other():
    manual = "".join(path.read_text("utf-8") for path in PAGES)
    benchmarks = {
        path.relative_to(ROOT).parts[1].removesuffix(".py")
        for path in ROOT.glob("benchmarks/**/*.py")
        if '"__main__"' in path.read_text()
    }
    assert set(re.findall(r"python -m benchmarks\.([a-z_]+)", manual)) == benchmarks


def test_every_setting_is_listed_with_its_default():
    listed = re.findall(r"^\| `(\w+)` \|(?: `(.*?)`)? \|", page("settings"), re.MULTILINE)
    assert dict(listed) == {name: setting.default for name, setting in SETTINGS.items()}


def test_every_command_is_listed():
    assert [name for name in COMMANDS if not re.search(f"`{name}[ `]", page("commands"))] == []


def test_the_training_example_plays_a_game_to_its_end():
    names = {}
    exec(re.search(r"```python\n(.*?)```", page("training"), re.DOTALL)[1], names)
    assert names["env"].agents == []
