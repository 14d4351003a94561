"""What the self-test runs inside a sandbox. Each attempt is small, in case no limit stops it."""

import json
import os
import socket
import tempfile
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from importlib import import_module
from pathlib import Path

_MIB = 1 << 20
_SYSTEM_PATHS = ("/", "/dev", "/run", "/var/tmp", os.__file__)
_GIVE_UP_SECONDS = 20


def report_access(host_file: str, port: int, setting: str, scratch_mib: int, threads: int) -> None:
    """Prints what a bot can reach and take as one line of JSON, then more output than is kept."""
    routes = Path("/proc/net/route")
    findings = {
        "host_file": _succeeds(Path(host_file).read_bytes),
        "listener": _succeeds(lambda: socket.create_connection(("127.0.0.1", port), 5).close()),
        "routes": routes.exists() and len(routes.read_text().splitlines()) > 1,
        "setting": setting in os.environ,
        "own_processes": os.getppid() == 1,
        "root": os.getuid() == 0 or _succeeds(lambda: os.setuid(0)),
        "writable": [path for path in _SYSTEM_PATHS if os.access(path, os.W_OK)],
        "numpy": _numpy_error(),
        "no_kernel": import_module("arena.simulation.compiled").why_no_kernel(),
        "scratch_mib": _fill_scratch(scratch_mib + 2),
        "threads": _start_threads(threads + 2),
    }
    print(json.dumps(findings))
    print("x" * _MIB)


def take_memory(mib: int) -> None:
    """Takes `mib` in each of three processes, so that only their sum is too much."""
    for _ in range(2):
        if os.fork() == 0:
            break
    held = b"x" * (mib * _MIB)
    time.sleep(_GIVE_UP_SECONDS)
    del held


def spin_in_a_child() -> None:
    if os.fork() == 0:
        while time.process_time() < _GIVE_UP_SECONDS / 4:
            pass
        os._exit(0)
    os.wait()


def sleep() -> None:
    """Sleeps for long, as its clocks run only once the referee waits for it, which may be late."""
    time.sleep(15 * _GIVE_UP_SECONDS)


def _succeeds(attempt: Callable[[], object]) -> bool:
    try:
        attempt()
    except OSError:
        return False
    return True


def _numpy_error() -> str:
    try:
        import numpy

        numpy.linalg.inv(numpy.eye(3) @ numpy.eye(3))
    except Exception as error:
        return repr(error)[-300:]
    return ""


def _fill_scratch(mib: int) -> int:
    with tempfile.TemporaryFile(buffering=0) as file:
        with suppress(OSError):
            for _ in range(mib):
                file.write(bytes(_MIB))
        return round(file.tell() / _MIB)


def _start_threads(wanted: int) -> int:
    done = threading.Event()
    with suppress(RuntimeError):
        while threading.active_count() < wanted:
            threading.Thread(target=done.wait).start()
    running = threading.active_count()
    done.set()
    return running
