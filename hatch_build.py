"""Compiles the engine into a wheel with mypyc, if HATCH_BUILD_HOOKS_ENABLE is set."""

import contextlib
import os
import shutil
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface
from mypyc.build import mypycify
from setuptools import setup

ENGINE = Path("arena/engine")
# An edition caches properties, which a compiled class can't.
LEFT_PLAIN = ("__init__.py", "edition.py")


class CompileEngine(BuildHookInterface[Any]):
    """Works on a copy, since a compiled module in the checkout would hide edits to its source."""

    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if version == "editable":
            raise ValueError("An editable install can't be compiled. Leave out --editable.")
        self._scratch = tempfile.TemporaryDirectory()
        scratch = Path(self._scratch.name)
        shutil.copytree(Path(self.root, "arena"), scratch / "arena")
        with contextlib.chdir(scratch):
            sources = [str(path) for path in ENGINE.glob("*.py") if path.name not in LEFT_PLAIN]
            setup(
                packages=[],
                ext_modules=mypycify(
                    sorted(sources),
                    group_name="arena.engine.compiled",
                    opt_level=os.environ.get("MYPYC_OPT_LEVEL", "3"),
                ),
                script_args=["--quiet", "build_ext", "--inplace"],
            )
        for module in (scratch / ENGINE).glob("*.so"):
            build_data["force_include"][str(module)] = str(ENGINE / module.name)
        build_data.update(pure_python=False, infer_tag=True)

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self._scratch.cleanup()
