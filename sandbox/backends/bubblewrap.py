"""The bubblewrap back end, for Linux machines that have no Docker engine."""

import compileall
import os
import shutil
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

from platformdirs import user_cache_path

from arena.simulation.compiled import BINARY
from sandbox.backends import contents, host_python
from sandbox.backends.base import ENVIRONMENT, Backend, Capacity, Sandbox, runner_command
from sandbox.backends.meters import children
from sandbox.backends.process import ProcessSandbox
from sandbox.backends.seccomp import compile_filter, pipe_holding
from sandbox.errors import HostError
from sandbox.limits import MIB

_NOBODY = 65534
# Memory is judged by what is really used. This only stops one process from running far ahead
# of the next reading, so it leaves room for numpy's and the threads' unused addresses.
_SPARE_ADDRESSES = 512 * MIB
_CURE = (
    "It needs version 0.7 or newer, and user namespaces. On Ubuntu 24.04 and later run "
    "`sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0`; in a container, use Docker."
)


class BubblewrapBackend(Backend):
    name = "bubblewrap"

    def __init__(self) -> None:
        program = shutil.which("bwrap")
        if program is None:
            raise HostError("bubblewrap is not installed. Run: sudo apt-get install bubblewrap")
        self._program = program
        self._filter = compile_filter()
        self._root = _cached(
            f"python-{host_python.host_python_fingerprint()}", host_python.copy_host_python
        )
        code = contents.code_files()
        self._has_kernel = BINARY.exists()
        self._code = _cached(
            f"code-{contents.fingerprint(self._root, code)}",
            lambda folder: _write_code(code, folder),
        )
        self._check_works()

    def start(self, capacity: Capacity) -> Sandbox:
        settings = {
            "packages": contents.PACKAGES,
            "RLIMIT_NPROC": capacity.processes,
            "RLIMIT_AS": capacity.memory + _SPARE_ADDRESSES,
            "RLIMIT_NOFILE": 64,
            "RLIMIT_SIGPENDING": 64,
            "RLIMIT_CORE": 0,
            **capacity.package_settings(),
        }
        with self._confined(capacity.scratch) as (prefix, options):
            if self._has_kernel and not capacity.kernel:
                prefix += ["--ro-bind", "/dev/null", contents.KERNEL]
            if capacity.packages:
                prefix += ["--ro-bind", str(_package_folder(capacity.packages)), contents.EXTRAS]
                # Without it, onnxruntime prints warnings and doesn't use the processor's features.
                prefix += ["--ro-bind", host_python.CPU_INFO, host_python.CPU_INFO]
            command = [*prefix, *runner_command("python3", contents.CODE, settings)]
            return _BubblewrapSandbox(command, {}, capacity, contents.SCRATCH, **options)

    @contextmanager
    def _confined(self, scratch: int) -> Iterator[tuple[list[str], dict[str, Any]]]:
        """Yields the words to put before a command, and the options to start it with."""
        environment = {**host_python.PYTHON_ENVIRONMENT, **ENVIRONMENT}
        environment |= {"TMPDIR": "/tmp", "HOME": "/tmp"}
        with pipe_holding(lambda sink: os.write(sink, self._filter)) as policy:
            words = [
                self._program,
                *("--unshare-all", "--unshare-user", "--uid", _NOBODY, "--gid", _NOBODY),
                *("--new-session", "--die-with-parent", "--as-pid-1", "--cap-drop", "ALL"),
                *("--hostname", "sandbox", "--seccomp", policy.fileno()),
                *("--ro-bind", self._root, "/", "--ro-bind", self._code, contents.CODE),
                # No /proc, and no /dev/zero, whose shared pages no reading would show.
                *("--tmpfs", "/dev", "--dev-bind", "/dev/null", "/dev/null"),
                *("--dev-bind", "/dev/urandom", "/dev/urandom"),
                *("--size", scratch, "--tmpfs", contents.SCRATCH, "--remount-ro", "/dev"),
                *(word for pair in environment.items() for word in ("--setenv", *pair)),
            ]
            options: dict[str, Any] = {"pass_fds": [policy.fileno()]}
            if os.geteuid() == 0:
                # Root is exempt from the limit on processes, even inside a namespace.
                options |= {"user": _NOBODY, "group": _NOBODY, "extra_groups": []}
            yield [str(word) for word in words], options

    def _check_works(self) -> None:
        """Checks that bubblewrap works, since many systems forbid the namespaces that it needs."""
        with self._confined(MIB) as (prefix, options):
            try:
                trial = subprocess.run(
                    [*prefix, "python3", "-V"],
                    stdin=subprocess.DEVNULL,
                    capture_output=True,
                    text=True,
                    env={},
                    cwd="/",
                    **options,
                )
            except OSError as error:
                raise HostError(f"bubblewrap can't be started: {error}. {_CURE}") from error
        if trial.returncode != 0:
            raise HostError(f"bubblewrap doesn't work here: {trial.stderr.strip()}. {_CURE}")


class _BubblewrapSandbox(ProcessSandbox):
    def _supervisors(self) -> list[int]:
        return children(self._process.pid, self._process.pid)

    def wait_for_exit(self, timeout: float) -> int | None:
        status = super().wait_for_exit(timeout)
        # bubblewrap itself is outside the sandbox, where no bot can send a signal.
        if status is not None and status < 0:
            raise HostError(f"Something else ended a bot's sandbox, with signal {-status}.")
        return status


def _cached(name: str, fill: Callable[[Path], None]) -> Path:
    """A folder that is filled once and appears whole, even if two processes race to make it."""
    # Under root, bots run as nobody, who can't enter root's home.
    cache = Path("/var/cache/uno-arena") if os.geteuid() == 0 else user_cache_path("uno-arena")
    folder = cache / name
    if folder.exists():
        return folder
    try:
        cache.mkdir(parents=True, exist_ok=True)
        cache.chmod(0o755)
        with tempfile.TemporaryDirectory(dir=cache) as staging:
            draft = Path(staging, name)
            fill(draft)
            draft.rename(folder)
    except OSError as error:
        if not folder.exists():
            raise HostError(
                f"The sandbox's files could not be put in {cache}: {error}. "
                "Make that folder writable, with 300 MB free."
            ) from error
    return folder


def _package_folder(names: tuple[str, ...]) -> Path:
    # It is slow to import, and most bots on a laptop never need it.
    from sandbox.backends.package_files import copy_packages, packages_fingerprint

    return _cached(f"packages-{packages_fingerprint(names)}", partial(copy_packages, names))


def _write_code(files: dict[str, bytes], folder: Path) -> None:
    for name, source in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(source)
    compileall.compile_dir(folder, ddir=contents.CODE, quiet=2)
    contents.open_to_all(folder)
