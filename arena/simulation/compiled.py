"""Loads the compiled kernel, which may be missing from an install or turned off by a league."""

from functools import cache
from hashlib import sha256
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import Final

_HERE: Final = Path(__file__).parent
BINARY: Final = _HERE / "_kernel.abi3.so"
SOURCES: Final = sorted(_HERE.glob("kernel/**/[!_]*.py"))

_CURE: Final = (
    "Install the project again with `pip install --verbose`, which shows why if it fails."
)


def source_digest() -> str:
    """A hash of all the sources that the binary is built from."""
    return sha256(
        b"".join(path.read_bytes() for path in (*SOURCES, _HERE / "build.py"))
    ).hexdigest()


def load_kernel() -> ModuleType | None:
    """The compiled kernel, or None if `why_no_kernel` has a reason."""
    return _load()[0]


def why_no_kernel() -> str | None:
    """Says why the kernel is unavailable and how to fix that, or returns None if it loads."""
    return _load()[1]


@cache
def _load() -> tuple[ModuleType | None, str | None]:
    if not BINARY.exists():
        return None, f"The simulation kernel is not built. {_CURE}"
    try:
        kernel = import_module("arena.simulation._kernel")
    except ImportError as error:
        return None, f"The simulation kernel can't be loaded here: {error}. {_CURE}"
    if source_digest() != kernel.SOURCE_DIGEST:
        return None, f"The simulation kernel was built from other sources. {_CURE}"
    return kernel, None
