"""Finds the files of the packages that a league allows, with all that those depend on."""

import compileall
import shutil
from functools import cache
from importlib import metadata
from importlib.util import cache_from_source
from pathlib import Path, PurePath

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from sandbox.backends import host_python
from sandbox.backends.contents import (
    EXTRA_LIBRARIES,
    EXTRA_MODULES,
    EXTRAS,
    fingerprint,
    open_to_all,
)
from sandbox.errors import PackageError

# Every sandbox has numpy and its share of our own code, and must get no more of that.
_PROVIDED = ("numpy", "uno-arena", "uno-arena-kit")


def pins(names: tuple[str, ...]) -> list[str]:
    """The exact versions of these packages and of their dependencies, as pip writes them."""
    return sorted(f"{name}=={each.version}" for name, each in _with_dependencies(names).items())


@cache
def packages_fingerprint(names: tuple[str, ...]) -> str:
    """Changes whenever `copy_packages` would copy anything else."""
    python = host_python.host_python_fingerprint()
    return fingerprint(python, pins(names), Path(__file__).read_bytes())


def copy_packages(names: tuple[str, ...], folder: Path) -> None:
    """Fills the folder that a sandbox has as `EXTRAS`, for a Python that is this machine's."""
    modules, libraries = (
        folder / PurePath(path).relative_to(EXTRAS) for path in (EXTRA_MODULES, EXTRA_LIBRARIES)
    )
    modules.mkdir(parents=True)
    files = _files(names)
    for path, source in files.items():
        (modules / path).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy2(source, modules / path)
    # A sandbox can't write byte code, so each leg would compile whatever lacks it.
    compileall.compile_dir(modules, ddir=EXTRA_MODULES, quiet=2)
    host_python.copy_libraries(files.values(), libraries)
    open_to_all(folder)


def link_packages(names: tuple[str, ...], folder: Path) -> None:
    """Makes a folder from which just these packages can be imported, outside any sandbox."""
    folder.mkdir()
    for name, target in _top_level(names).items():
        (folder / name).symlink_to(target)


def modules_of(name: str) -> list[str]:
    """What to import in order to use a package, such as `sklearn` for scikit-learn."""
    sources = [path for path in _find(name).files or () if path.suffix == ".py"]
    found = [path.parent.parts for path in sources if path.stem == "__init__"]
    found += [(path.stem,) for path in sources if len(path.parts) == 1]
    found = [parts for parts in found if parts and all(map(str.isidentifier, parts))]
    depth = min(map(len, found), default=0)
    return sorted(".".join(parts) for parts in found if len(parts) == depth)


@cache
def _top_level(names: tuple[str, ...]) -> dict[str, Path]:
    return {
        top: Path(str(package.locate_file(top)))
        for package in _with_dependencies(names).values()
        for top in {path.parts[0] for path in package.files or ()} - {"..", "__pycache__"}
    }


def _files(names: tuple[str, ...]) -> dict[Path, Path]:
    """Where each file is on this machine, by its path among the installed packages."""
    files = {}
    for package in _with_dependencies(names).values():
        listed = [Path(path) for path in package.files or ()]
        compiled = [Path(cache_from_source(path)) for path in listed if path.suffix == ".py"]
        for path in (*listed, *compiled):
            # Commands lie outside. The address that a package came from may hold a password.
            is_wanted = not path.is_absolute() and ".." not in path.parts
            source = Path(str(package.locate_file(path)))
            if is_wanted and path.name != "direct_url.json" and source.is_file():
                files[path] = source
    return files


@cache
def _with_dependencies(names: tuple[str, ...]) -> dict[str, metadata.Distribution]:
    found = {}
    wanted, seen = [(name, "") for name in names], set()
    while wanted:
        name, extra = each = wanted.pop()
        if name in _PROVIDED or each in seen:
            continue
        seen.add(each)
        found[name] = _find(name)
        for needed in map(Requirement, found[name].requires or ()):
            if not needed.marker or needed.marker.evaluate({"extra": extra}):
                wanted += [(canonicalize_name(needed.name), one) for one in ("", *needed.extras)]
    return found


def _find(name: str) -> metadata.Distribution:
    try:
        return metadata.distribution(name)
    except metadata.PackageNotFoundError:
        raise PackageError(f"{name} is not installed here. Run: pip install {name}") from None
