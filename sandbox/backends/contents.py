"""The files that exist inside a sandbox: a Python, numpy, `arena` and the runner."""

import hashlib
import importlib.util
import re
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterable, Iterator
from pathlib import Path

from arena.house import HOUSE_ONLY
from arena.simulation.compiled import BINARY
from sandbox.errors import HostError

# Where things are on this machine.
SOURCE_ROOT = Path(__file__).resolve().parents[2]

# Where they are in a sandbox.
CODE = "/opt/uno-arena"
KERNEL = f"{CODE}/arena/simulation/{BINARY.name}"
PACKAGES = "/opt/packages"
SCRATCH = "/dev/shm"
PREFIX = "/usr/local"
PYTHON_ENVIRONMENT = {"PATH": f"{PREFIX}/bin", "LD_LIBRARY_PATH": f"{PREFIX}/lib"}

_LEFT_OUT = shutil.ignore_patterns(
    *("site-packages", "dist-packages", "sitecustomize.py", "config-*", "ensurepip"),
    *("test", "tests", "idlelib", "lib2to3", "tkinter", "_tkinter.*", "turtledemo"),
    *("*.a", "*.opt-?.pyc", "*.pyi"),
)


def code_files() -> dict[str, bytes]:
    """Our own code that runs beside a bot, by its path from the source root."""
    paths = [
        *(SOURCE_ROOT / "arena").rglob("*.py"),
        # On Linux it suits any Python from 3.11, with any C library.
        *(SOURCE_ROOT / "arena/simulation").glob(BINARY.name),
        *(SOURCE_ROOT / "sandbox/runner").glob("*.py"),
        SOURCE_ROOT / "sandbox/__init__.py",
        SOURCE_ROOT / "sandbox/frames.py",
    ]
    return {
        path.relative_to(SOURCE_ROOT).as_posix(): path.read_bytes()
        for path in sorted(paths)
        if not any(path.is_relative_to(kept.resolve()) for kept in HOUSE_ONLY)
    }


def fingerprint(*parts: object) -> str:
    """A short name that changes whenever any part does."""
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:16]


def numpy_folder() -> Path:
    """Finds numpy without paying for its import."""
    spec = importlib.util.find_spec("numpy")
    if spec is None or spec.origin is None:
        raise HostError("Bots need numpy, which is not installed. Run: pip install numpy")
    return Path(spec.origin).parent


def host_python_fingerprint() -> str:
    """Changes whenever `copy_host_python` would copy another Python or numpy."""
    numpy_version = (numpy_folder() / "version.py").read_bytes()
    return fingerprint(sys.version, sys.base_prefix, numpy_version, Path(__file__).read_bytes())


def copy_host_python(root: Path) -> None:
    """Makes `root` a Linux root that holds this Python and numpy, and nothing else of the host."""
    prefix = root / PREFIX[1:]
    executable = Path(sys.executable).resolve()
    _copy(executable, prefix / "bin/python3")

    stdlib = Path(sysconfig.get_path("stdlib"))
    trees = {stdlib: prefix / sys.platlibdir / stdlib.name}
    numpy = numpy_folder()
    for folder in (numpy, numpy.with_name("numpy.libs")):
        if folder.exists():
            trees[folder] = root / PACKAGES[1:] / folder.name
    binaries = [executable]
    for source, target in trees.items():
        shutil.copytree(source, target, ignore=_LEFT_OUT, ignore_dangling_symlinks=True)
        binaries += [source / path.relative_to(target) for path in target.rglob("*.so")]

    for name, library in set(_shared_libraries(binaries)):
        if not any(library.resolve().is_relative_to(tree.resolve()) for tree in trees):
            # The dynamic loader is asked for by its full path, the others by name.
            _copy(library, root / name[1:] if name.startswith("/") else prefix / "lib" / name)

    for mount_point in ("/dev", CODE):
        (root / mount_point[1:]).mkdir()
    open_to_all(root)
    (root / "tmp").symlink_to(SCRATCH)


def open_to_all(root: Path) -> None:
    """Lets a bot's unprivileged user read a tree, whatever umask it was made under."""
    for path in (root, *root.rglob("*")):
        path.chmod(0o755 if path.stat().st_mode & 0o100 else 0o644)


def _copy(source: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    shutil.copy2(source, target)


def _shared_libraries(binaries: Iterable[Path]) -> Iterator[tuple[str, Path]]:
    """Yields the name by which each library is needed, and where this machine has it."""
    listing = subprocess.run(["ldd", *binaries], capture_output=True, text=True, check=False)
    for name, path in re.findall(r"^\t(?:(\S+) => )?(/.*) \(0x\w+\)$", listing.stdout, re.M):
        yield name or path, Path(path)
