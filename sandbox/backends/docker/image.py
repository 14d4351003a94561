"""The bot image: named after its content, and built when the engine doesn't have it."""

import fcntl
import io
import logging
import os
import sys
import tarfile
import tempfile
from collections.abc import Mapping
from pathlib import Path

from docker import APIClient
from docker.errors import ImageNotFound

from sandbox.backends import contents
from sandbox.errors import HostError

BASE_SETTING = "UNO_ARENA_BOT_BASE"
HOST_BASE = "host"
PUBLIC_BASE = f"python:{sys.version_info.major}.{sys.version_info.minor}-slim"

_PREPARE_SCRIPT = "sandbox/backends/docker/prepare_image.py"

logger = logging.getLogger(__name__)


def chosen_base() -> str:
    """The image to build on. By default, on Linux, the host's own Python: it needs no download."""
    return os.environ.get(BASE_SETTING) or (HOST_BASE if sys.platform == "linux" else PUBLIC_BASE)


def ensure_image(api: APIClient, base: str) -> str:
    """Returns the tag of an image that holds today's code on `base`, building it if need be."""
    from_host = base == HOST_BASE
    if from_host:
        base = f"uno-arena-python:{contents.host_python_fingerprint()}"
    dockerfile = _dockerfile()
    context = {
        "Dockerfile": dockerfile.read_bytes(),
        _PREPARE_SCRIPT: (contents.SOURCE_ROOT / _PREPARE_SCRIPT).read_bytes(),
        **contents.code_files(),
    }
    tag = f"uno-arena-bot:{contents.fingerprint(base, context)}"
    if _exists(api, tag):
        return tag

    # Building twice at once would be harmless but slow. Any shared file will do for a lock.
    with dockerfile.open() as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not _exists(api, tag):
            logger.warning("Building the bot image %s. The first build can take a minute.", tag)
            if from_host and not _exists(api, base):
                _import_host_python(api, base)
            _build(api, tag, base, context)
    return tag


def _dockerfile() -> Path:
    in_wheel = contents.SOURCE_ROOT / "sandbox/bot.Dockerfile"
    return in_wheel if in_wheel.exists() else contents.SOURCE_ROOT / "docker/bot.Dockerfile"


def _exists(api: APIClient, tag: str) -> bool:
    try:
        api.inspect_image(tag)  # type: ignore[no-untyped-call]
    except ImageNotFound:
        return False
    return True


def _import_host_python(api: APIClient, tag: str) -> None:
    with tempfile.TemporaryDirectory() as root, tempfile.TemporaryFile() as archive:
        contents.copy_host_python(Path(root))
        with tarfile.open(fileobj=archive, mode="w") as tar:
            tar.add(root, ".", filter=_owned_by_root)
        archive.seek(0)
        settings = [f"ENV {name}={value}" for name, value in contents.PYTHON_ENVIRONMENT.items()]
        repository, version = tag.split(":")
        reply = api.import_image_from_data(archive, repository, version, changes=settings)
    # Unchecked, a failed import would send the build to a registry in search of this name.
    if not _exists(api, tag):
        raise HostError(f"Docker could not import this machine's Python as an image: {reply}")


def _owned_by_root(member: tarfile.TarInfo) -> tarfile.TarInfo:
    member.uid = member.gid = 0
    return member


def _build(api: APIClient, tag: str, base: str, context: Mapping[str, bytes]) -> None:
    from importlib.metadata import version  # Slow to import, and rarely needed.

    archive = io.BytesIO()
    with tarfile.open(fileobj=archive, mode="w") as tar:
        for name, data in context.items():
            member = tarfile.TarInfo(name)
            member.size = len(data)
            tar.addfile(member, io.BytesIO(data))
    archive.seek(0)

    log = ""
    for step in api.build(
        fileobj=archive,
        custom_context=True,
        tag=tag,
        buildargs={"BASE": base, "NUMPY": f"numpy=={version('numpy')}"},
        rm=True,
        forcerm=True,
        decode=True,
    ):
        log += step.get("stream", "")
        if "error" in step:
            raise HostError(
                f"The bot image could not be built on {base}: {step['error']}\n"
                f"Set {BASE_SETTING} to an image with Python 3.11 or newer, such as {PUBLIC_BASE}, "
                f"or on Linux to {HOST_BASE}.\n{log[-1000:]}"
            )
