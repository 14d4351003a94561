"""Compiles the engine into a wheel with mypyc, if HATCH_BUILD_HOOKS_ENABLE is set."""

import contextlib
import shutil
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface
from mypyc.build import mypycify
from setuptools import setup

ENGINE = Path("arena/engine")
# What a turn spends its time in. The rest declares classes in ways that mypyc can't compile.
COMPILED = ("table.py", "round.py", "scoring.py", "play/[!_]*.py")


class CompileEngine(BuildHookInterface[Any]):
    """Works on a copy, since a compiled module in the checkout would hide edits to its source."""

    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if version == "editable":
            raise ValueError("An editable install can't be compiled. Leave out --editable.")
        self._scratch = tempfile.TemporaryDirectory()
        scratch = Path(self._scratch.name)
        shutil.copytree(Path(self.root, "arena"), scratch / "arena")
        with contextlib.chdir(scratch):
            sources = [str(path) for pattern in COMPILED for path in ENGINE.glob(pattern)]
            setup(
                packages=[],
                ext_modules=mypycify(
                    sorted(sources),
                    group_name="arena.engine.compiled",
                ),
                script_args=["--quiet", "build_ext", "--inplace"],
            )
        for module in (scratch / ENGINE).rglob("*.so"):
            build_data["force_include"][str(module)] = str(module.relative_to(scratch))
        build_data.update(pure_python=False, infer_tag=True)

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self._scratch.cleanup()
