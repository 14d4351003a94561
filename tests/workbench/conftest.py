"""An author's machine: an empty folder, a home of its own, and the `uno-arena` command."""

import json
from dataclasses import dataclass

import pytest

from uno_arena.cli import main


@dataclass
class Ran:
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "config"))
    for name in ("FORCE_COLOR", "NO_COLOR", "TTY_COMPATIBLE"):
        monkeypatch.delenv(name, raising=False)
    return tmp_path


@pytest.fixture
def uno(folder, capsys):
    """Runs a command in this process. Bots get bubblewrap, which starts quickest."""

    def run(command, *words):
        plays = command in ("play", "check", "compare", "replay")
        sandbox = ["--sandbox", "bubblewrap"] if plays else []
        try:
            status = main([command, *sandbox, *map(str, words)])
        except SystemExit as usage:
            status = usage.code
        return Ran(status, *capsys.readouterr())

    return run
