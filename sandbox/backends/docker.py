"""The Docker back end: what a bot's container may do, and the reaping of orphans."""

import sys
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

import docker
from docker.errors import APIError, ImageNotFound
from docker.types import LogConfig, Mount, Ulimit

from sandbox import leftovers
from sandbox.backends import contents
from sandbox.backends.base import ENVIRONMENT, Backend, Room, Sandbox, runner_command
from sandbox.backends.container import Container, is_followed
from sandbox.backends.engine import ENGINE_ERRORS, engine_fault
from sandbox.backends.image import chosen_base, ensure_image
from sandbox.errors import HostError

SITE_LABEL = "uno-arena.site"
OWNER_LABEL = "uno-arena.owner"

_DOOR = "/dev/door"
_NOBODY = "65534:65534"
_SCRATCH_FILES = 16384
# When an owner can't be looked up, age must tell: no start or leg takes this long.
_LONGEST_START = 10 * 60
_LONGEST_LEG = 24 * 60 * 60


class DockerBackend(Backend):
    name = "docker"

    def __init__(self, site: str, runtime: str | None = None) -> None:
        self._site = site
        self._runtime = runtime
        self._base = chosen_base()
        self._version: str | None = None
        try:
            with self.connect() as api:
                self._version = api.api_version
                if runtime:
                    _check_runtime(api, runtime)
                self.image = ensure_image(api, self._base)
                # Whether to try the faster channel. The first container that can't use it says so.
                self.pipes = sys.platform == "linux" and api.base_url == "http+docker://localhost"
        except ENGINE_ERRORS as error:
            raise engine_fault(error) from error

    def connect(self) -> docker.APIClient:
        return docker.from_env(version=self._version).api

    def start(self, room: Room) -> Sandbox:
        return Container(self, room)

    def create(self, api: docker.APIClient, name: str, room: Room, door: Path | None) -> str:
        """Makes a container that takes its streams through the socket `door`, or else by attach."""
        try:
            return self._create(api, name, room, door)
        except ImageNotFound:  # Someone pruned it under a running worker.
            self.image = ensure_image(api, self._base)
            return self._create(api, name, room, door)

    def _create(self, api: docker.APIClient, name: str, room: Room, door: Path | None) -> str:
        settings = {"packages": contents.PACKAGES} | ({"socket": _DOOR} if door else {})
        scratch = f"size={room.scratch},nr_inodes={_SCRATCH_FILES},mode=1777,noexec,nosuid,nodev"
        confinement = api.create_host_config(
            network_mode="none",
            read_only=True,
            cap_drop=["ALL"],
            security_opt=["no-new-privileges"],
            ipc_mode="none",  # Or the engine would add a /dev/shm of its own.
            tmpfs={contents.SCRATCH: scratch},
            mounts=[Mount(_DOOR, str(door), type="bind", read_only=True)] if door else [],
            mem_limit=room.memory,
            memswap_limit=room.memory,
            pids_limit=room.processes,
            ulimits=[
                Ulimit(name=resource, soft=limit, hard=limit)
                for resource, limit in {"core": 0, "nofile": 64, "msgqueue": 0}.items()
            ],
            log_config=LogConfig(type="none"),
            init=False,
            auto_remove=True,
            runtime=self._runtime,
        )
        created = api.create_container(
            self.image,
            entrypoint=runner_command("python3", contents.CODE, settings),
            name=name,
            hostname="sandbox",
            user=_NOBODY,
            working_dir="/",
            environment={**ENVIRONMENT, "TMPDIR": "/tmp", "HOME": "/tmp"},
            use_config_proxy=False,  # The SDK would copy the host's proxy settings in.
            stdin_open=door is None,
            network_disabled=True,  # Skips the engine's network set-up: half of a start.
            labels={SITE_LABEL: self._site, OWNER_LABEL: leftovers.this_process()},
            host_config=confinement,
        )
        return str(created["Id"])

    def reap(self) -> int:
        removed = super().reap()
        try:
            with self.connect() as api:
                ours = api.containers(all=True, filters={"label": f"{SITE_LABEL}={self._site}"})
                for container in filter(_is_orphan, ours):
                    with suppress(APIError):  # It is already gone, or on its way.
                        api.remove_container(container["Id"], force=True)
                        removed += 1
        except ENGINE_ERRORS as error:
            raise engine_fault(error) from error
        return removed


def _check_runtime(api: docker.APIClient, runtime: str) -> None:
    known = api.info()["Runtimes"]
    if runtime not in known:
        raise HostError(
            f"The Docker engine has no runtime {runtime!r}. "
            f"Install it, or choose one of: {', '.join(sorted(known))}."
        )


def _is_orphan(container: dict[str, Any]) -> bool:
    owner = container["Labels"].get(OWNER_LABEL, "")
    if owner == leftovers.this_process():
        return not any(is_followed(name.removeprefix("/")) for name in container["Names"] or ())
    longest = _LONGEST_LEG if container["State"] == "running" else _LONGEST_START
    too_old: bool = time.time() - container["Created"] > longest
    return too_old or leftovers.is_dead(owner)
