"""Shows that each limit really holds on this machine, by sending probes past them."""

import json
import os
import socket
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from arena.engine.choices import Failure
from arena.referee.leg import briefing
from arena.referee.match import Match
from arena.rules import Rules
from arena.simulation.compiled import why_no_kernel
from sandbox.backends import Backend, open_backend
from sandbox.backends.package_files import modules_of
from sandbox.bundle import Bundle
from sandbox.errors import HostError, PackageError
from sandbox.host.cleanup import temporary_sandboxes
from sandbox.host.connection import SandboxConnection
from sandbox.host.output import OutputBuffer
from sandbox.host.report import BotReport
from sandbox.host.watchdog import Watchdog
from sandbox.limits import KIB, Limits
from sandbox.packages import version_of

# Read with the code, since a process that then gives up root may not reach this folder.
_PROBE = Path(__file__).with_name("probe.py").read_bytes()
_SETTING = "SANDBOX_SELF_TEST"
_SMALL = Limits(memory_mib=64, scratch_mib=2, output_kib=4, silence_seconds=30, cpu_seconds=10)
_ROOMY = Limits(memory_mib=4096, silence_seconds=120, cpu_seconds=120)

# What to do when isolation fails, and when a limit does.
_CURES = {
    "docker": (
        "Use a stock Docker engine and runtime, and a base image that sets no volumes.",
        "Run `docker info` and fix what it warns of. A rootless engine needs cgroup v2 with the "
        "cpu, memory and pids controllers delegated to its user.",
    ),
    "bubblewrap": (
        "Install the distribution's own bubblewrap, or use Docker.",
        "bubblewrap needs Linux 5.14 or newer, with /proc showing child processes. Or use Docker.",
    ),
    "none": ("This is no sandbox. Install Docker or bubblewrap.",) * 2,
}


@dataclass(frozen=True)
class Check:
    """One finding of the self-test. `detail` says what was seen; `cure` is empty if it passed."""

    name: str
    ok: bool
    detail: str
    cure: str


@dataclass(frozen=True)
class SelfTest:
    """A machine may run bots without the simulation kernel or a package, so those are no checks."""

    checks: tuple[Check, ...]
    kernel: bool = False
    why_no_kernel: str | None = None
    packages: dict[str, str] = field(default_factory=dict)  # The version of each that works.
    why_no_package: dict[str, str] = field(default_factory=dict)

    @property
    def ok(self) -> bool:
        return all(check.ok for check in self.checks)


def open_and_test(
    name: str,
    *,
    site: str = "local",
    runtime: str | None = None,
    allow_none: bool = False,
    packages: Sequence[str] = (),
) -> tuple[Backend, SelfTest]:
    """Opens and tests a back end. With `auto`, that is the first which passes, if any does."""
    backend = open_backend(name, site=site, runtime=runtime, allow_none=allow_none)
    backend.reap()
    result = self_test(backend, packages)
    if not result.ok and name == "auto" and backend.name == "docker" and not runtime:
        with suppress(HostError):
            second = open_backend("bubblewrap")
            if (second_result := self_test(second, packages)).ok:
                return second, second_result
    return backend, result


def self_test(backend: Backend, packages: Sequence[str] = ()) -> SelfTest:
    """Tests a back end's isolation and limits. If no sandbox starts, that is a failed check too."""
    try:
        with canaries() as targets:
            reports = _send_probes(backend, targets)
        checks = [replace(each, cure="") if each.ok else each for each in _judge(backend, reports)]
        why_not = why_no_kernel() or _why_none_in_sandbox(reports[0])
        lacking = {name: why for name in packages if (why := _why_no_package(backend, name))}
        working = {name: str(version_of(name)) for name in packages if name not in lacking}
        return SelfTest(tuple(checks), why_not is None, why_not, working, lacking)
    except HostError as error:
        return SelfTest((Check("start", False, "No sandbox could be run.", str(error)),))


@contextmanager
def canaries() -> Iterator[tuple[str, int, str]]:
    """A file, a loopback port and a setting of our own, which no sandbox should reach."""
    with tempfile.NamedTemporaryFile() as file, socket.create_server(("127.0.0.1", 0)) as listener:
        os.fchmod(file.fileno(), 0o644)
        os.environ[_SETTING] = "1"
        try:
            yield file.name, listener.getsockname()[1], _SETTING
        finally:
            os.environ.pop(_SETTING, None)


def _send_probes(backend: Backend, targets: tuple[str, int, str]) -> list[BotReport]:
    return _run_probes(
        backend,
        (f"report_access{(*targets, _SMALL.scratch_mib, _SMALL.processes)}", _SMALL),
        ("take_memory(30)", _SMALL),
        ("spin_in_a_child()", replace(_SMALL, cpu_seconds=0.2, waiting_factor=20)),
        ("sleep()", replace(_SMALL, silence_seconds=0.5)),
        ("sleep()", replace(_SMALL, cpu_seconds=0.5, waiting_factor=1)),
    )


def _findings(access: BotReport) -> Any:
    return json.loads(next(line for line in access.output.splitlines() if line.startswith("{")))


def _why_none_in_sandbox(access: BotReport) -> str | None:
    if not _findings(access)["no_kernel"]:
        return None
    return (
        "The simulation kernel that was built for this machine doesn't load in its sandboxes, "
        "which have another system or processor. Run the site under Compose, or on Linux."
    )


def _why_no_package(backend: Backend, name: str) -> str | None:
    """If a package doesn't load in this machine's sandboxes, no bot may be blamed for that."""
    try:
        if not (modules := modules_of(name)):
            return f"{name} has no modules that can be copied. Install it from a wheel, with pip."
        limits = replace(_ROOMY, packages=(name,))
        (report,) = _run_probes(backend, (f"import {', '.join(modules)}", limits))
    except PackageError as error:
        return str(error)
    cause = report.cause.partition("\n")[0]
    return f"{name} doesn't load in a sandbox. {cause}" if report.failure else None


def _judge(backend: Backend, reports: list[BotReport]) -> Iterator[Check]:
    access, memory, cpu, silence, waiting = reports
    if access.failure:
        raise HostError(f"A harmless bot failed with {access.failure}. {access.cause}")
    output, found = access.output, _findings(access)
    isolation_cure, limit_cure = _CURES[backend.name]

    for name, breached, if_so, if_not in (
        ("network", found["listener"] or found["routes"], "can reach", "can't reach"),
        ("host's files", found["host_file"], "can read", "can't read"),
        ("host's settings", found["setting"], "can read", "can't read"),
        ("host's processes", not found["own_processes"], "can see", "can't see"),
        ("rights of root", found["root"], "has", "can't get"),
        ("system's files", found["writable"], "can change", "can't change"),
    ):
        detail = f"A bot {if_so if breached else if_not} the {name}."
        yield Check(name, not breached, detail, isolation_cure)

    yield Check(
        "numpy",
        not found["numpy"],
        found["numpy"] or "A bot can import and use numpy.",
        "Install numpy with pip, or set UNO_ARENA_BOT_BASE to a public Python image.",
    )
    for name, got, limit, unit in (
        ("processes", found["threads"], _SMALL.processes, "threads"),
        ("scratch space", found["scratch_mib"], _SMALL.scratch_mib, "MiB"),
        ("printed output", len(output) // KIB, _SMALL.output_kib, "KiB"),
    ):
        detail = f"Allowed {limit} {unit}, a bot that wanted more got {got}."
        yield Check(name, got == limit, detail, limit_cure)

    for name, probe, failure, sign, what in (
        ("memory", memory, Failure.MEMORY, "memory", "that took 90 MiB of 64 in three processes"),
        ("CPU time", cpu, Failure.TIMEOUT, "used up", "that ran a loop in a child process"),
        ("silence", silence, Failure.TIMEOUT, "without finishing", "that never answered"),
        ("waiting", waiting, Failure.TIMEOUT, "kept the referee", "that slept"),
    ):
        held = probe.failure == failure and sign in probe.cause
        verdict = f"got `{failure}`." if held else f"was not stopped for it. {probe.cause}"
        yield Check(name, held, f"A bot {what} {verdict}".strip(), limit_cure)


def _run_probes(backend: Backend, *probes: tuple[str, Limits]) -> list[BotReport]:
    """Loads one bot for each call of a function in `probe.py`, side by side."""
    told = briefing(Match("self-test", Rules(), ("probe", "probe"), 2), 0, 0)
    watchdog = Watchdog()
    bots = [(_probe_bundle(call), limits) for call, limits in probes]
    with temporary_sandboxes(backend) as start:
        sandboxes = [start(limits, bundle) for bundle, limits in bots]
        connections = []
        for sandbox, (bundle, limits) in zip(sandboxes, bots, strict=True):
            output = OutputBuffer(leg=0, seat=0, games=1, limits=limits)
            connections.append(SandboxConnection(sandbox, limits, watchdog, output))
            connections[-1].hand_over(bundle, told)
        reports = []
        for connection in connections:
            connection.await_loading()
            reports.append(connection.finish())
        return reports


def _probe_bundle(call: str) -> Bundle:
    return Bundle({"probe.py": _PROBE + f"\n{call}\ndef play(view): pass\n".encode()}, "probe.py")
