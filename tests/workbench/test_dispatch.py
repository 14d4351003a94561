import tomllib

from tests.commands import ROOT, python
from uno_workbench.commands.dispatch import AUTHOR_COMMANDS

HELP_WITHOUT_THE_SITE = """
import contextlib, sys
sys.modules.update(dict.fromkeys(["django", "celery", "uno_arena", "benchmarks"]))
from uno_workbench.commands.dispatch import AUTHOR_COMMANDS, dispatch

for name in AUTHOR_COMMANDS:
    with contextlib.suppress(SystemExit):
        dispatch(AUTHOR_COMMANDS, [name, "--help"])
"""


def test_version_is_that_of_the_project(uno):
    version = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["version"]
    ran = uno("--version")
    assert (ran.status, ran.out) == (0, f"uno-arena {version}\n")


def test_every_authors_command_loads_without_the_site():
    said = python("-c", HELP_WITHOUT_THE_SITE)
    assert [name for name in AUTHOR_COMMANDS if f"usage: uno-arena {name} " not in said] == []
