"""The ways to make a sandbox, and the choice between them."""

from time import monotonic

from sandbox.backends.base import START_SECONDS, Backend, Capacity
from sandbox.errors import HostError
from sandbox.limits import Limits

__all__ = ["BACKENDS", "Backend", "HostError", "open_backend"]

BACKENDS = ("auto", "docker", "bubblewrap", "none")


def open_backend(
    name: str = "auto", *, site: str = "local", runtime: str | None = None, allow_none: bool = False
) -> Backend:
    """Returns a back end that is ready for use, or raises `HostError` with the cure.

    `auto` takes Docker if that can run a sandbox, or else bubblewrap. `none` confines nothing, and
    is given only with `allow_none`.
    `site` labels containers, so that `reap` leaves those of other sites alone.
    A container `runtime` needs Docker: it is never silently done without.
    """
    if name not in BACKENDS:
        raise ValueError(f"There is no sandbox {name!r}. Use one of: {', '.join(BACKENDS)}.")
    if name == "none" and not allow_none:
        raise HostError("Uploaded bots run only in a sandbox. Use docker or bubblewrap.")
    if runtime and name not in ("auto", "docker"):
        raise HostError(f"The runtime {runtime!r} needs Docker. Use that, or set no runtime.")
    if name != "auto" or runtime:
        return _open("docker" if runtime else name, site, runtime)

    refusals = []
    for candidate in ("docker", "bubblewrap", "none") if allow_none else ("docker", "bubblewrap"):
        try:
            backend = _open(candidate, site, runtime)
            if candidate == "docker":  # The others show as they open whether they work.
                _run_one_sandbox(backend)
        except HostError as error:
            refusals.append(f"{candidate}: {error}")
        else:
            return backend
    raise HostError("\n".join(["No sandbox works on this machine.", *refusals]))


def _run_one_sandbox(backend: Backend) -> None:
    """Raises `HostError` unless an empty sandbox starts and its runner speaks."""
    sandbox = backend.start(Capacity.for_files(Limits(), size=1))
    try:
        deadline = monotonic() + START_SECONDS
        channel = sandbox.wait_for_channel(START_SECONDS)
        while channel and not channel.ended and monotonic() < deadline:
            if channel.receive(1):
                return
        raise HostError(f"No sandbox starts. Run: uno-arena doctor --sandbox {backend.name}")
    finally:
        sandbox.remove()


def _open(name: str, site: str, runtime: str | None) -> Backend:
    # Imported late: the Docker SDK alone takes longer to import than a short match to play.
    if name == "docker":
        from sandbox.backends.docker import DockerBackend

        return DockerBackend(site, runtime)
    if name == "bubblewrap":
        from sandbox.backends.bubblewrap import BubblewrapBackend

        return BubblewrapBackend()
    from sandbox.backends.plain import PlainBackend

    return PlainBackend()
