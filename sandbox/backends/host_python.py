"""Copies this machine's Python and numpy into a root for sandboxes. It needs no download."""

import os
import re
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Collection, Iterable, Iterator, Mapping
from pathlib import Path

from sandbox.backends.contents import (
    CODE,
    EXTRA_LIBRARIES,
    EXTRAS,
    PACKAGES,
    SCRATCH,
    fingerprint,
    numpy_folder,
    open_to_all,
)

PREFIX = "/usr/local"
CPU_INFO = "/proc/cpuinfo"
PYTHON_ENVIRONMENT = {
    "PATH": f"{PREFIX}/bin",
    "LD_LIBRARY_PATH": f"{PREFIX}/lib:{EXTRA_LIBRARIES}",
    "LD_ORIGIN_PATH": f"{PREFIX}/bin",  # What $ORIGIN means where there is no /proc to ask.
}

_LEFT_OUT = shutil.ignore_patterns(
    *("site-packages", "dist-packages", "sitecustomize.py", "config-*", "ensurepip"),
    *("test", "tests", "idlelib", "lib2to3", "tkinter", "_tkinter.*", "turtledemo"),
    *("*.a", "*.opt-?.pyc", "*.pyi"),
)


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

    libraries = {
        root / _place_for(name, executable)[1:]: library.resolve()
        for name, library in _shared_libraries(binaries)
        if not any(library.resolve().is_relative_to(tree.resolve()) for tree in trees)
    }
    _copy_once_each(libraries)

    for mount_point in ("/dev", CODE, EXTRAS):
        (root / mount_point[1:]).mkdir()
    (root / "proc").mkdir()
    (root / CPU_INFO[1:]).touch()
    open_to_all(root)
    (root / "tmp").symlink_to(SCRATCH)


def copy_libraries(files: Collection[Path], folder: Path) -> None:
    """Copies into `folder` the system's libraries that the binaries among these files need."""
    binaries = [file for file in files if ".so" in file.suffixes]
    own = {binary.resolve() for binary in binaries}
    _copy_once_each(
        {
            folder / name: library.resolve()
            for name, library in _shared_libraries(binaries)
            if "/" not in name and library.resolve() not in own
        }
    )


def _copy_once_each(libraries: Mapping[Path, Path]) -> None:
    copies: dict[Path, Path] = {}
    for target, library in libraries.items():
        if (copy := copies.setdefault(library, target)) == target:
            _copy(library, target)
        else:  # conda's OpenBLAS has three names, and three copies would each reserve memory.
            target.parent.mkdir(parents=True, exist_ok=True)
            target.symlink_to(os.path.relpath(copy, target.parent))


def _place_for(library: str, executable: Path) -> str:
    """Where a sandbox will look for a library that is needed by this name or path."""
    # Some Pythons ask for $ORIGIN/../lib/libpython, which `ldd` may show with $ORIGIN filled in.
    for origin in ("$ORIGIN/", f"{executable.parent}/"):
        if library.startswith(origin):
            return os.path.normpath(f"{PREFIX}/bin/{library.removeprefix(origin)}")
    return library if library.startswith("/") else f"{PREFIX}/lib/{library}"


def _copy(source: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    shutil.copy2(source, target)


def _shared_libraries(binaries: Iterable[Path]) -> Iterator[tuple[str, Path]]:
    """Yields the name by which each library is needed, and where this machine has it."""
    listing = subprocess.run(["ldd", *binaries], capture_output=True, text=True, check=False)
    for name, path in re.findall(r"^\t(?:(\S+) => )?(/.*) \(0x\w+\)$", listing.stdout, re.M):
        yield name or path, Path(path)
