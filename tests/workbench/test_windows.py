"""The commands in a Python that, like Windows's, lacks what only Unix has."""

import json

import pytest

from tests.commands import python
from uno_arena.cli import COMMANDS

PORTABLE = ["new", "examples", "replay", "review", "verify", "login", "submit", "ladder", "logs"]
AS_ON_WINDOWS = """
# These choose their own Windows code as they load, which isn't here.
import asyncio, ctypes, multiprocessing, shutil, subprocess, sysconfig, urllib.request, uuid
import contextlib, io, json, os, select, signal, socket, sys
import requests, rich.console
sysconfig.get_config_vars()

sys.platform = "win32"
sys.modules.update(dict.fromkeys("fcntl grp pty pwd resource syslog termios tty".split()))
for module, names in {
    os: "fork getuid geteuid killpg mkfifo sysconf O_CLOEXEC O_NOFOLLOW O_NONBLOCK",
    select: "epoll poll",
    signal: "SIGALRM SIGCHLD SIGHUP SIGKILL SIGPIPE SIGSTOP",
    socket: "AF_UNIX",
}.items():
    for name in names.split():
        delattr(module, name)

import arena
from uno_arena.cli import main

def run(line):
    said = io.StringIO()
    with contextlib.redirect_stdout(said), contextlib.redirect_stderr(said):
        try:
            status = main(line.split())
        except SystemExit as exit:
            status = exit.code
    return status, said.getvalue()

results = {"new mine": run("new mine")}
arena.evaluate(["mine.py", "house:counter"], games=2, seed="s").write_log("match.jsonl")
print(json.dumps(results | {line: run(line) for line in sys.argv[1:]}))
"""
ASK = "replay match.jsonl --seat 0 --decision 1 --ask mine.py"
WORKING = ["verify match.jsonl", "replay match.jsonl", *(f"{name} --help" for name in PORTABLE)]
REFUSED = [ASK, "play a.py b.py --json", *sorted(COMMANDS.keys() - PORTABLE)]


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    folder = tmp_path_factory.mktemp("windows")
    return json.loads(python("-c", AS_ON_WINDOWS, *WORKING, *REFUSED, cwd=folder))


@pytest.mark.parametrize("line", ["new mine", *WORKING])
def test_what_needs_no_sandbox_works(results, line):
    status, said = results[line]
    assert status == 0, said


@pytest.mark.parametrize("line", REFUSED)
def test_the_rest_say_to_use_wsl(results, line):
    status, said = results[line]
    assert (status, "WSL" in said, '"ok": false' in said) == (3, True, "--json" in line)
