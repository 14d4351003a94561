"""The bot image: named after its content, and built when the engine doesn't have it."""

import fcntl
import io
import json
import logging
import os
import sys
import tarfile
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import IO, Any

from docker import APIClient
from docker.errors import APIError, DockerException, ImageNotFound

from sandbox.backends import contents, host_python
from sandbox.errors import HostError, PackageError

BASE_SETTING = "UNO_ARENA_BOT_BASE"
HOST_BASE = "host"
PUBLIC_BASE = f"python:{sys.version_info.major}.{sys.version_info.minor}-slim"

_BASE_CURE = (
    f"Set {BASE_SETTING} to an image with Python 3.11 or newer, such as {PUBLIC_BASE}, "
    f"or on Linux to {HOST_BASE}."
)
_PREPARE_SCRIPT = "sandbox/backends/docker/prepare_image.py"

logger = logging.getLogger(__name__)


def chosen_base() -> str:
    """The image to build on. By default, on Linux, the host's own Python: it needs no download."""
    return os.environ.get(BASE_SETTING) or (HOST_BASE if sys.platform == "linux" else PUBLIC_BASE)


def ensure_image(api: APIClient, base: str) -> str:
    """Returns the tag of an image that holds today's code on `base`, building it if need be."""
    from_host = base == HOST_BASE
    if from_host:
        base = f"uno-arena-python:{host_python.host_python_fingerprint()}"
    context = {
        "Dockerfile": _dockerfile().read_bytes(),
        _PREPARE_SCRIPT: (contents.SOURCE_ROOT / _PREPARE_SCRIPT).read_bytes(),
        **contents.code_files(),
    }
    tag = f"uno-arena-bot:{contents.fingerprint(base, context)}"
    if _exists(api, tag):
        return tag

    with _one_build_at_a_time():
        if not _exists(api, tag):
            logger.warning("Building the bot image %s. The first build can take a minute.", tag)
            if not _exists(api, base):
                (_import_host_python if from_host else _pull)(api, base)
            _build(api, tag, base, context)
    return tag


def ensure_packages(api: APIClient, image: str, base: str, names: tuple[str, ...]) -> str:
    """Returns the tag of an image that adds these packages to `image`, building it if need be."""
    from sandbox.backends import package_files  # Slow to import, and often not needed.

    tag = f"{image}-{package_files.packages_fingerprint(names)}"
    if _exists(api, tag):
        return tag
    with _one_build_at_a_time(), tempfile.TemporaryDirectory() as folder:
        if _exists(api, tag):
            return tag
        logger.warning("Adding %s to the bot image. This is done once.", ", ".join(names))
        if base == HOST_BASE:
            package_files.copy_packages(names, Path(folder, "extras"))
            steps = [f"COPY extras {contents.EXTRAS}"]
        else:  # Its Python and its system are not this machine's, so it needs its own wheels.
            pip = ["python3", "-m", "pip", "install", "--no-cache-dir", "--no-deps"]
            pip += [f"--target={contents.EXTRA_MODULES}", *package_files.pins(names)]
            # The image's /tmp is /dev/shm, which is small while it is built.
            steps = ["USER 0", "ARG TMPDIR=/var/tmp", f"RUN {json.dumps(pip)}", "USER 65534:65534"]
        Path(folder, "Dockerfile").write_text("\n".join([f"FROM {image}", *steps]))
        if problem := _run_build(api, tag, path=folder):
            failure = HostError if base == HOST_BASE else PackageError
            raise failure(f"{', '.join(names)} could not be added to the bot image: {problem}")
    return tag


@contextmanager
def _one_build_at_a_time() -> Iterator[None]:
    """Building twice at once would be harmless but slow. Any shared file will do for a lock."""
    with _dockerfile().open() as lock:
        with suppress(OSError):  # NFS locks only a file that is open for writing.
            fcntl.flock(lock, fcntl.LOCK_EX)
        yield


def _dockerfile() -> Path:
    in_wheel = contents.SOURCE_ROOT / "sandbox/bot.Dockerfile"
    return in_wheel if in_wheel.exists() else contents.SOURCE_ROOT / "docker/bot.Dockerfile"


def _exists(api: APIClient, tag: str) -> bool:
    try:
        api.inspect_image(tag)  # type: ignore[no-untyped-call]
    except ImageNotFound:
        return False
    return True


def _pull(api: APIClient, base: str) -> None:
    try:
        try:
            reply = api.pull(base)
        except APIError:
            raise
        except DockerException:  # A credential helper is broken, and a public image needs none.
            reply = api.pull(base, auth_config={})
    except APIError as error:
        reply = error.explanation
    if not _exists(api, base):
        raise HostError(f"The base image {base} could not be pulled: {reply[-500:]}\n{_BASE_CURE}")


def _import_host_python(api: APIClient, tag: str) -> None:
    settings = [f"ENV {name}={value}" for name, value in host_python.PYTHON_ENVIRONMENT.items()]
    with _pack_host_python() as archive:
        reply = api.import_image_from_data(archive, changes=settings)
    # Tagged apart, as Podman's import takes no tag.
    last = json.loads(reply.splitlines()[-1])
    if not last.get("status", "").startswith("sha256:"):
        raise HostError(f"Docker could not import this machine's Python as an image: {reply}")
    repository, version = tag.split(":")
    api.tag(last["status"], repository, version)


def _pack_host_python() -> IO[bytes]:
    try:
        with ExitStack() as on_failure, tempfile.TemporaryDirectory() as root:
            host_python.copy_host_python(Path(root))
            archive = on_failure.enter_context(tempfile.TemporaryFile())
            with tarfile.open(fileobj=archive, mode="w") as tar:
                tar.add(root, ".", filter=_owned_by_root)
            archive.seek(0)
            on_failure.pop_all()
            return archive
    except OSError as error:
        raise HostError(
            f"This machine's Python could not be copied for the bot image: {str(error)[-200:]}. "
            "Set TMPDIR to a folder with 500 MB free."
        ) from error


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

    arguments = {"BASE": base, "NUMPY": f"numpy=={version('numpy')}"}
    if problem := _run_build(api, tag, fileobj=archive, custom_context=True, buildargs=arguments):
        raise HostError(f"The bot image could not be built on {base}: {problem}\n{_BASE_CURE}")


def _run_build(api: APIClient, tag: str, **context: Any) -> str | None:
    """Returns what went wrong, with the end of the build's output, or None if nothing did."""
    # The base is here by now. The SDK would still run every credential helper, working or not.
    api._set_auth_headers = lambda headers: None  # type: ignore[attr-defined]
    log = ""
    for step in api.build(tag=tag, rm=True, forcerm=True, decode=True, **context):
        log += step.get("stream", "")
        if problem := step.get("errorDetail", {}).get("message") or step.get("error"):
            return f"{problem}\n{log[-1000:]}"
    return None
