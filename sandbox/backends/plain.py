"""The back end called `none`, which runs a trusted bot as an ordinary process."""

import os
import shutil
import sys

from arena.house import HOUSE_ONLY
from sandbox.backends import contents
from sandbox.backends.base import ENVIRONMENT, Backend, Capacity, Sandbox, runner_command
from sandbox.backends.orphans import private_folder
from sandbox.backends.process import ProcessSandbox
from sandbox.errors import HostError


class PlainBackend(Backend):
    """Runs bots with all the user's rights. Only the clocks hold, and on Linux the memory."""

    name = "none"

    def start(self, capacity: Capacity) -> Sandbox:
        return _PlainSandbox(capacity)


class _PlainSandbox(ProcessSandbox):
    def __init__(self, capacity: Capacity) -> None:
        # All of `arena` is on the path here, so what a sandbox lacks is hidden from `import`.
        hidden = [f"arena.house.{path.stem}" for path in HOUSE_ONLY]
        if not capacity.kernel:
            hidden.append("arena.simulation._kernel")
        settings = {"packages": contents.numpy_folder().parent, "hidden": ",".join(hidden)}
        self._folder = private_folder()
        settings |= capacity.package_settings(self._folder / "extras")
        command = runner_command(sys.executable, str(contents.SOURCE_ROOT), settings)
        self._stopped = False
        needed = {name: os.environ[name] for name in ("LD_LIBRARY_PATH",) if name in os.environ}
        environment = {**ENVIRONMENT, **needed, "TMPDIR": str(self._folder)}
        try:
            if capacity.packages:
                from sandbox.backends.package_files import link_packages  # It is slow to import.

                link_packages(capacity.packages, self._folder / "extras")
            super().__init__(command, environment, capacity)
        except HostError:
            shutil.rmtree(self._folder)
            raise

    def stop(self) -> None:
        if not self._stopped:
            self._stopped = True
            self._kill()  # Here the supervisor can't be relied on: a bot can stop it.
        super().stop()

    def remove(self) -> None:
        super().remove()
        shutil.rmtree(self._folder, ignore_errors=True)
