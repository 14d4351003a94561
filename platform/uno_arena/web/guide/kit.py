"""The authors' kit: a source package that the site makes from the code that it is running."""

import io
import json
import tarfile
from collections.abc import Iterator
from functools import cache
from importlib import metadata
from pathlib import Path

from packaging.requirements import Requirement

from arena.simulation.compiled import BINARY
from sandbox.backends.contents import SOURCE_ROOT
from uno_workbench import starter

NAME = "uno-arena-kit"
#: Those of the project's dependencies that `arena`, `sandbox` and the authors' commands import.
NEEDS = ("chardet", "docker", "numpy", "packaging", "platformdirs", "pydantic", "requests", "rich")

_PROJECT = """\
[build-system]
requires = ["hatchling>=1.27"]
build-backend = "hatchling.build"

[project]
name = "{name}"
version = "{version}"
description = "What the author of an Uno Arena bot needs, without the site."
requires-python = "{python}"
dependencies = {dependencies}
scripts = {{ uno-arena = "uno_workbench.commands.kit:main" }}

[tool.hatch.build.targets.wheel]
only-include = ["arena", "sandbox", "uno_workbench"]
exclude = ["*.so"]
hooks.custom = {{ dependencies = ["cython>=3.3,<4"], reuse-kernel = true }}
"""


@cache
def archive() -> bytes:
    """It is under a mebibyte, and never changes while the site runs, so each process keeps it."""
    project = metadata.distribution("uno-arena")
    needed = [each for each in project.requires or () if Requirement(each).name in NEEDS]
    settings = _PROJECT.format(
        name=NAME,
        version=project.version,
        python=project.metadata["Requires-Python"],
        dependencies=json.dumps(needed),
    )
    files = {name: path.read_bytes() for name, path in _files()}
    files["pyproject.toml"] = settings.encode()
    files["PKG-INFO"] = (
        f"Metadata-Version: 2.1\nName: {NAME}\nVersion: {project.version}\n".encode()
    )

    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w:gz", compresslevel=6) as tar:
        for name, data in files.items():
            member = tarfile.TarInfo(f"uno_arena_kit-{project.version}/{name}")
            member.size = len(data)
            tar.addfile(member, io.BytesIO(data))
    return packed.getvalue()


def _files() -> Iterator[tuple[str, Path]]:
    """Each file's name in the kit, and where it is in a checkout or in an installed wheel."""
    workbench = Path(starter.__file__).parent
    for package in (SOURCE_ROOT / "arena", SOURCE_ROOT / "sandbox", workbench):
        for path in sorted(package.rglob("*")):
            name = path.relative_to(package.parent).as_posix()
            if _is_shipped(path) and not name.startswith(
                ("uno_workbench/bench/", "uno_workbench/examples/")
            ):
                yield name, path
    for name, path in starter.example_files().items():
        yield f"uno_workbench/examples/{name}", path
    if (hook := Path(__file__).with_name("hatch_build.py.txt")).exists():
        yield "hatch_build.py", hook
    else:
        yield "hatch_build.py", SOURCE_ROOT / "hatch_build.py"
        yield "sandbox/bot.Dockerfile", SOURCE_ROOT / "docker/bot.Dockerfile"


def _is_shipped(path: Path) -> bool:
    """Anyone can download the kit, so a stray file in a checkout must not get into it."""
    return path == BINARY or path.suffix in (".py", ".typed", ".npz", ".Dockerfile")
