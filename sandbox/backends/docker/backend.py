"""Creates containers with all their limits, and removes those that dead workers left behind."""

import resource
import sys
import time
from functools import partial
from pathlib import Path
from typing import Any

import docker
from docker.errors import ImageNotFound
from docker.types import LogConfig, Mount, Ulimit

from arena.simulation.compiled import BINARY
from sandbox.backends import contents, orphans
from sandbox.backends.base import ENVIRONMENT, Backend, Capacity, Sandbox, runner_command
from sandbox.backends.docker.container import Container, is_followed
from sandbox.backends.docker.engine import ENGINE_ERRORS, engine_fault, remove_container
from sandbox.backends.docker.image import chosen_base, ensure_image, ensure_packages
from sandbox.errors import HostError

SITE_LABEL = "uno-arena.site"
OWNER_LABEL = "uno-arena.owner"

_SOCKET = "/dev/host.sock"
_NOBODY = "65534:65534"
_SCRATCH_OPTIONS = "mode=1777,noexec,nosuid,nodev"
# Podman refuses this. There, empty files are limited only by the memory that they take.
_MOST_FILES = ",nr_inodes=16384"
_USUAL_PID_MAX = 32768
# When an owner can't be looked up, age must tell: no start or leg takes this long.
_LONGEST_START = 10 * 60
_LONGEST_LEG = 24 * 60 * 60


class DockerBackend(Backend):
    name = "docker"

    def __init__(self, site: str, runtime: str | None = None) -> None:
        self._site = site
        self._runtime = runtime
        self._base = chosen_base()
        self._has_kernel = BINARY.exists()
        self._version: str | None = None
        self._with_packages: dict[tuple[str, ...], str] = {}
        try:
            with self.connect() as api:
                self._version = api.api_version
                parts = api.version().get("Components", ())
                self._is_podman = any("Podman" in part["Name"] for part in parts)
                check_engine(api.info(), runtime)
                self.image = ensure_image(api, self._base)
                self.pipes = sys.platform == "linux" and api.base_url == "http+docker://localhost"
        except ENGINE_ERRORS as error:
            raise engine_fault(error) from error

    def connect(self) -> docker.APIClient:
        return docker.from_env(version=self._version).api

    def start(self, capacity: Capacity) -> Sandbox:
        return Container(self, capacity)

    def create(
        self, api: docker.APIClient, name: str, capacity: Capacity, socket: Path | None
    ) -> str:
        """Makes a container that takes its streams through `socket`, or else by attach."""
        settings: dict[str, object] = {"packages": contents.PACKAGES}
        settings |= {"socket": _SOCKET} if socket else {}
        settings |= capacity.package_settings()
        tmpfs = {contents.SCRATCH: f"size={capacity.scratch},{_SCRATCH_OPTIONS}"}
        ulimits = {"core": 0, "nofile": 64, "msgqueue": 0}
        if self._is_podman:
            # Left to itself it asks for millions, which a host may refuse.
            _, ours = resource.getrlimit(resource.RLIMIT_NPROC)
            ulimits["nproc"] = ours if 0 < ours < _USUAL_PID_MAX else _USUAL_PID_MAX
            tmpfs |= dict.fromkeys(("/run", "/var/tmp"), "ro")  # It would add writable ones.
        else:
            tmpfs[contents.SCRATCH] += _MOST_FILES
        mounts = {_SOCKET: socket} if socket else {}
        if self._has_kernel and not capacity.kernel:
            mounts[contents.KERNEL] = Path("/dev/null")
        confinement = api.create_host_config(
            network_mode="none",
            read_only=True,
            cap_drop=["ALL"],
            security_opt=["no-new-privileges"],
            ipc_mode="none",  # Or the engine would add a /dev/shm of its own.
            tmpfs=tmpfs,
            mounts=[
                Mount(at, str(file), type="bind", read_only=True) for at, file in mounts.items()
            ],
            mem_limit=capacity.memory,
            memswap_limit=capacity.memory,
            pids_limit=capacity.processes,
            ulimits=[Ulimit(name=name, soft=limit, hard=limit) for name, limit in ulimits.items()],
            log_config=LogConfig(type="none"),
            init=False,
            auto_remove=True,
            runtime=self._runtime,
        )
        create = partial(
            api.create_container,
            entrypoint=runner_command("python3", contents.CODE, settings),
            name=name,
            hostname="sandbox",
            user=_NOBODY,
            working_dir="/",
            environment={**ENVIRONMENT, "TMPDIR": "/tmp", "HOME": "/tmp"},
            use_config_proxy=False,  # The SDK would copy the host's proxy settings in.
            stdin_open=socket is None,
            network_disabled=True,  # Skips the engine's network set-up: half of a start.
            labels={SITE_LABEL: self._site, OWNER_LABEL: orphans.this_process()},
            host_config=confinement,
        )
        try:
            return str(create(self._image_with(api, capacity.packages))["Id"])
        except ImageNotFound:  # Someone pruned it under a running worker.
            self._with_packages = {}
            self.image = ensure_image(api, self._base)
            return str(create(self._image_with(api, capacity.packages))["Id"])

    def _image_with(self, api: docker.APIClient, packages: tuple[str, ...]) -> str:
        """Each choice of packages has an image, so a bot can't reach any that its league lacks."""
        if not packages:
            return self.image
        if not (tag := self._with_packages.get(packages)):
            self.image = ensure_image(api, self._base)
            tag = ensure_packages(api, self.image, self._base, packages)
            self._with_packages[packages] = tag
        return tag

    def reap(self) -> int:
        removed = super().reap()
        try:
            with self.connect() as api:
                ours = api.containers(all=True, filters={"label": f"{SITE_LABEL}={self._site}"})
                for container in filter(_is_orphan, ours):
                    removed += remove_container(api, container["Id"])
        except ENGINE_ERRORS as error:
            raise engine_fault(error) from error
        return removed


def check_engine(info: dict[str, Any], runtime: str | None) -> None:
    """Refuse an engine that is known not to start a sandbox, and name the cause."""
    confined = "name=apparmor" in (info.get("SecurityOptions") or ())
    if confined and info.get("DockerRootDir", "").startswith("/var/snap/"):
        raise HostError(
            "Docker from a snap can't run a sandbox, since AppArmor then refuses every program "
            "that has given up new privileges. Install the docker.io package, or use bubblewrap."
        )
    known = info.get("Runtimes") or {}
    if runtime and runtime not in known:
        raise HostError(
            f"The Docker engine has no runtime {runtime!r}. "
            f"Install it, or choose one of: {', '.join(sorted(known))}."
        )


def _is_orphan(container: dict[str, Any]) -> bool:
    owner = container["Labels"].get(OWNER_LABEL, "")
    if owner == orphans.this_process():
        return not any(is_followed(name.removeprefix("/")) for name in container["Names"] or ())
    longest = _LONGEST_LEG if container["State"] == "running" else _LONGEST_START
    too_old: bool = time.time() - container["Created"] > longest
    return too_old or orphans.is_dead(owner)
