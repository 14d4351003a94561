"""Compiles the simulation kernel for a wheel, or in place for an editable install.

If that fails, the install goes on without it. The authors' kit is built by this file too. It
brings its site's kernel, and compiles one only on a machine where that doesn't load.
"""

import platform
import re
import sys
import sysconfig
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

sys.path.insert(0, str(Path(__file__).parent))

from arena.simulation.build import BuildError, build, has_headers, system_compiler
from arena.simulation.compiled import BINARY, load_kernel

# Where ziglang has a wheel. Asking for it anywhere else would fail the whole install.
ZIG_MACHINES = ("x86_64", "aarch64", "arm64")


def platform_tag(system: str) -> str:
    """From macOS 11 on, pip refuses a wheel whose minor version is not 0."""
    system = re.sub(r"^macosx-(1[1-9]|[2-9]\d)(\.\d+)*-", r"macosx-\1.0-", system)
    return re.sub(r"[-.]", "_", system)


class CompileKernel(BuildHookInterface[Any]):
    def dependencies(self) -> list[str]:
        """Zig's C compiler unpacks to 400 MB, so it is only for a machine that has no other."""
        wanted = has_headers() and not system_compiler() and platform.machine() in ZIG_MACHINES
        return ["ziglang"] if wanted and not self._can_reuse() else []

    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        self._scratch = tempfile.TemporaryDirectory()
        reused = self._can_reuse()
        in_place = reused or version == "editable"
        binary = BINARY if in_place else Path(self._scratch.name, BINARY.name)
        try:
            if not reused:
                build(binary)
        except BuildError as error:
            self.app.display_warning(f"Going on without the simulation kernel. {error}")
            return
        if version != "editable":
            build_data["force_include"][str(binary)] = f"arena/simulation/{BINARY.name}"
            system = platform_tag(sysconfig.get_platform())
            build_data.update(pure_python=False, tag=f"cp311-abi3-{system}")

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self._scratch.cleanup()

    def _can_reuse(self) -> bool:
        return bool(self.config.get("reuse-kernel") and load_kernel())
