"""`master` plays from its own bundle, and no other bot can reach its code or its weights."""

import pytest

from tests.sandbox.duel import PLAY, report_on

LOOKER = """
import importlib, pathlib
import arena.house

for name in ("counter", "master", "master.evaluator"):
    try:
        importlib.import_module(f"arena.house.{name}")
        print(name)
    except ImportError:
        pass
"""
LISTER = """
print([path for path in pathlib.Path(arena.__file__).parent.rglob("*") if "master" in str(path)])
"""


@pytest.mark.parametrize("backend", ["docker", "bubblewrap"], indirect=True)
def test_an_entrant_can_neither_import_master_nor_find_its_files(backend):
    assert report_on(backend, LOOKER + LISTER + PLAY).output == 2 * "counter\n[]\n"


def test_a_bot_that_imports_master_fails_with_no_sandbox_too(plain):
    assert report_on(plain, LOOKER + PLAY).output == 2 * "counter\n"
