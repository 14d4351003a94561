"""A worker's sandbox: its self-test, and the back end that each of its processes opens.

The result of the latest self-test is in the worker's row, so all of its processes see it.
"""

import logging
import threading

from django.conf import settings

from sandbox.backends import Backend, HostError, open_backend
from sandbox.backends.base import Capacity
from sandbox.backends.docker import DockerBackend
from sandbox.backends.spares import SpareSandboxes
from sandbox.host.selftest import Check, open_and_test
from sandbox.limits import Limits
from sandbox.packages import USUAL
from uno_arena.core.outages import surviving_outages
from uno_arena.jobs.models import Installation
from uno_arena.jobs.presence import own_row

_backend: Backend | None = None
_opening = threading.RLock()

log = logging.getLogger(__name__)


def self_test() -> bool:
    """Test whether the sandbox can be trusted with a stranger's code, and store the result."""
    site, runtime = Installation.current().label, settings.SANDBOX_RUNTIME
    try:
        tested, result = open_and_test(
            settings.SANDBOX, site=site, runtime=runtime, packages=settings.BOT_PACKAGES
        )
    except HostError as error:
        report: dict[str, object] = {"fit": False, "problem": str(error), "checks": []}
    else:
        problems = (
            f'The self-test "{check.name}" failed: {check.detail} {check.cure}'
            for check in result.checks
            if not check.ok
        )
        lacking = [
            Check(name, False, "This worker takes no job of a league that allows it.", cause)
            for name, cause in result.why_no_package.items()
        ]
        for check in lacking:
            log.warning("a package is missing", extra={"package": check.name, "cause": check.cure})
        report = {
            "sandbox": tested.name,
            "fit": result.ok,
            "kernel": result.kernel,
            "packages": result.packages,
            "problem": " ".join(problems),
            "checks": [
                {"name": check.name, "ok": check.ok, "detail": check.detail, "cure": check.cure}
                for check in (*result.checks, *lacking)
            ],
        }
    if report["fit"]:
        log.info("self-test passed", extra={"sandbox": report["sandbox"]})
    elif not own_row().filter(problem=report["problem"]).exists():
        log.error("taking no work", extra={"cause": report["problem"]})
    own_row().update(**report)
    return bool(report["fit"])


def test_again() -> bool:
    """After a host's failure, drop this process's back end, and say whether the test passes."""
    close()
    with surviving_outages():
        return self_test()
    return False


def backend() -> Backend:
    """This process's back end. Raises HostError unless its worker has passed the self-test."""
    global _backend
    with _opening:
        if (worker := own_row().filter(fit=True).defer("checks").first()) is None:
            raise HostError("The worker's sandbox has not passed its self-test.")
        if _backend is None or _backend.name != worker.sandbox:
            close()
            _backend = open_sandbox(Installation.current().label, worker.sandbox)
            if isinstance(_backend, DockerBackend):  # Only containers are worth starting early.
                spares = settings.SPARE_SANDBOXES // worker.slots or min(
                    settings.SPARE_SANDBOXES, 1
                )
                usual = Limits(packages=tuple(name for name in USUAL if name in worker.packages))
                _backend = SpareSandboxes(_backend, spares, Capacity.for_files(usual, size=1))
        return _backend


def opened() -> Backend | None:
    return _backend


def close() -> None:
    """Remove this process's spare sandboxes. They would otherwise end a moment after it."""
    global _backend
    with _opening:
        closing, _backend = _backend, None
    if isinstance(closing, SpareSandboxes):
        closing.close()


def open_sandbox(site: str, name: str) -> Backend:
    """Open a back end, and build its image if need be."""
    return open_backend(name, site=site, runtime=settings.SANDBOX_RUNTIME)
