"""The self-test must be able to fail, and `doctor` must say how to fix what did."""

import copy
import json
import os
import sys
from pathlib import Path

from sandbox.backends.base import Capacity
from sandbox.host.selftest import canaries, self_test
from tests.commands import run
from tests.sandbox.backends import BareRunnerBackend
from tests.sandbox.processes import python_output
from uno_arena.cli import main


def test_an_unconfined_probe_reaches_canaries_that_are_gone_afterwards():
    with canaries() as targets:
        said = python_output(f"from sandbox.host import probe; probe.report_access{*targets, 1, 4}")
    found = json.loads(said.partition("\n")[0])
    assert (found["host_file"], found["listener"], found["setting"]) == (True, True, True)
    assert (found["scratch_mib"], found["threads"], found["numpy"]) == (3, 6, "")
    assert not Path(targets[0]).exists()
    assert targets[2] not in os.environ


def test_a_machine_that_starts_no_sandbox_fails_one_check(plain, monkeypatch, tmp_path):
    monkeypatch.setattr("sys.executable", str(tmp_path / "absent"))
    (check,) = self_test(plain).checks
    assert (check.name, check.ok) == ("start", False)
    assert "absent could not be started" in check.cure


def test_a_sandbox_in_which_no_bot_can_load_fails_one_check(tmp_path):
    (tmp_path / "bot").write_text("A file, where the bot's folder should go.")
    (check,) = self_test(BareRunnerBackend(lambda: tmp_path)).checks
    assert "A harmless bot failed with load-error" in check.cure


def test_bubblewrap_holds_for_an_ordinary_user(bubblewrap):
    script = """
import os
from sandbox.backends import open_backend
from sandbox.host.selftest import self_test

backend = open_backend("bubblewrap")
if os.geteuid() == 0:
    os.setgid(4321)
    os.setuid(4321)
print([check for check in self_test(backend).checks if not check.ok])
"""
    # The script keeps root's right to read, since the checkout or Python may be in a private
    # folder. The programs that it starts after changing user get no rights at all.
    rights = "--securebits=+no_setuid_fixup", "--bounding-set=-all,+dac_read_search,+setuid,+setgid"
    as_reader = ["setpriv", *rights] if os.geteuid() == 0 else []
    assert run(*as_reader, sys.executable, "-c", script) == "[]\n"


def test_the_self_test_notices_limits_that_an_engine_ignores(docker):
    backend = copy.copy(docker)
    start = backend.start
    backend.start = lambda capacity: start(Capacity(*(4 * limit for limit in capacity[:3])))
    failed = {check.name: check for check in self_test(backend).checks if not check.ok}
    assert failed.keys() == {"memory", "processes", "scratch space"}
    assert "docker info" in failed["memory"].cure


def test_doctor_passes_a_sandbox(bubblewrap, capsys):
    assert main(["doctor", "--sandbox", "bubblewrap", "--json"]) == 0
    said = json.loads(capsys.readouterr().out)
    assert (said["ok"], said["sandbox"], len(said["checks"])) == (True, "bubblewrap", 14)
    assert (said["kernel"], said["why_no_kernel"]) == (True, None)


def test_doctor_fails_a_plain_process_and_gives_the_cure(capsys):
    assert main(["doctor", "--sandbox", "none"]) == 3
    said = capsys.readouterr().out
    failed = {line[8:26].strip() for line in said.splitlines() if line.startswith("FAILED")}
    assert failed >= {"network", "host's files", "host's processes", "processes", "scratch space"}
    assert ("rights of root" in failed) == (os.geteuid() == 0)
    assert "Install Docker or bubblewrap" in said


def test_doctor_says_what_to_install_when_there_is_no_sandbox(no_docker, no_bubblewrap, capsys):
    assert main(["doctor"]) == 3
    assert "sudo apt-get install bubblewrap" in capsys.readouterr().err
