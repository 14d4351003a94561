"""Gives any Python image what bots need. `docker/bot.Dockerfile` runs this as it builds."""

import compileall
import importlib.util
import os
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

PACKAGES = Path("/opt/packages")


def provide_numpy() -> None:
    if (PACKAGES / "numpy").exists():
        return
    installed = importlib.util.find_spec("numpy")
    if installed and installed.origin:
        PACKAGES.symlink_to(Path(installed.origin).parents[1])
    else:
        install = ["install", "--no-cache-dir", f"--target={PACKAGES}", os.environ["NUMPY"]]
        subprocess.run([sys.executable, "-m", "pip", *install], check=True)


def share_scratch() -> None:
    """Makes /tmp and /dev/shm one place, so that one size limits both."""
    scratch = Path("/tmp")
    if not scratch.is_symlink():
        shutil.rmtree(scratch, ignore_errors=True)
        scratch.symlink_to("/dev/shm")


if __name__ == "__main__":
    provide_numpy()
    # Public images ship no byte code, and a read-only root would compile it at every start.
    for folder in (sysconfig.get_path("stdlib"), PACKAGES / "numpy"):
        compileall.compile_dir(folder, quiet=2, workers=1)
    share_scratch()
