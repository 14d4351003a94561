"""The files that exist inside a sandbox: a Python, numpy, `arena` and the runner."""

import hashlib
import importlib.util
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
EXTRAS = "/opt/extras"  # The packages that a league allows. It is empty if there are none.
EXTRA_MODULES, EXTRA_LIBRARIES = f"{EXTRAS}/python", f"{EXTRAS}/lib"
SCRATCH = "/dev/shm"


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


def open_to_all(root: Path) -> None:
    """Lets a bot's unprivileged user read a tree, whatever umask it was made under."""
    for path in (root, *root.rglob("*")):
        path.chmod(0o755 if path.stat().st_mode & 0o100 else 0o644)
