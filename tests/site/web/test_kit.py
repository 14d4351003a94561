"""The authors' kit, as the site serves it. tests/project/test_kit.py installs it."""

import io
import re
import sys
import tarfile
import tomllib

import grimp
import pytest

from tests.commands import ROOT
from tests.site.web.reading import at, text_of
from uno_arena.web.guide.kit import NEEDS
from uno_workbench.commands.kit import COMMANDS


@pytest.fixture
def kit(client, db):
    response = client.get("/uno-arena-kit.tar.gz")
    assert response["Cache-Control"] == "no-store"
    with tarfile.open(fileobj=io.BytesIO(response.content), mode="r:gz") as tar:
        return {each.name.partition("/")[2]: tar.extractfile(each).read() for each in tar}


def test_it_has_every_file_that_an_author_runs_and_nothing_of_the_site(kit):
    homes = {"arena": "arena", "sandbox": "sandbox", "uno_workbench": "platform/uno_workbench"}
    wanted = {
        f"{name}/{path.relative_to(ROOT / home)}"
        for name, home in (homes | {"uno_workbench/examples": "examples"}).items()
        for path in (ROOT / home).rglob("*.*")
        if not re.search(r"__pycache__|/\.|^/bench/", str(path).removeprefix(str(ROOT / home)))
    }
    own = {"pyproject.toml", "PKG-INFO", "hatch_build.py", "sandbox/bot.Dockerfile"}
    assert kit.keys() == wanted | own


def test_it_has_the_projects_version_and_its_bounds_on_what_it_needs(kit):
    ours = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    its = tomllib.loads(kit["pyproject.toml"].decode())["project"]
    assert (its["version"], len(its["dependencies"])) == (ours["version"], len(NEEDS))


def test_its_commands_import_only_what_it_installs():
    packages = "arena", "sandbox", "uno_workbench"
    graph = grimp.build_graph(*packages, include_external_packages=True, cache_dir=None)
    modules = [f"{command.package}.{name}" for name, command in COMMANDS.items()]
    imported = set().union(*map(graph.find_upstream_modules, modules))
    assert not [name for name in imported if name.startswith("uno_workbench.bench")]
    outside = {name.partition(".")[0] for name in imported} - {*packages, *sys.stdlib_module_names}
    assert outside - {"urllib3", "_typeshed"} == set(NEEDS)  # requests brings urllib3.


@pytest.mark.parametrize("page", [at("guide"), at("manual", "tutorial")])
def test_the_guide_shows_the_line_that_installs_it_from_this_site(client, db, settings, page):
    settings.SITE_URL = "https://arena.example.org"
    text = " ".join(text_of(client.get(page)).split())
    assert "pip install https://arena.example.org/uno-arena-kit.tar.gz" in text
    assert "127.0.0.1" not in text
