"""Whether this worker's sandbox can be trusted with a stranger's code."""

import logging
import threading
import time
from dataclasses import dataclass, field
from typing import NoReturn

from django.conf import settings

from sandbox.backends import Backend, HostError, open_backend
from sandbox.backends.base import Capacity
from sandbox.backends.spares import SpareSandboxes
from sandbox.host.selftest import open_and_test
from sandbox.limits import Limits

_LONGEST_RETRY_SECONDS = 60.0
_WATCH_SECONDS = 0.2

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class SandboxReport:
    """The outcome of a self-test, as the worker's row stores it."""

    sandbox: str = ""
    fit: bool = False
    problem: str = ""
    checks: list[dict[str, object]] = field(default_factory=list)
    kernel: bool = True


class SandboxHealth:
    """Tests a site's sandbox. `backend` is None unless the latest self-test passed."""

    def __init__(self, site: str) -> None:
        self.backend: Backend | None = None
        self.report = SandboxReport()
        self._site = site
        self._testing = threading.Lock()
        self._retry_seconds = 1.0
        self._retry_due = 0.0
        self._watched = False

    def watch(self) -> NoReturn:
        """Test the sandbox until it passes, then tend its spares and reap its orphans."""
        self._watched = True
        reap_due = 0.0
        while True:
            try:
                if backend := self.backend:
                    if isinstance(backend, SpareSandboxes):
                        backend.tend()
                    if time.monotonic() >= reap_due:
                        reap_due = time.monotonic() + settings.LEASE_SECONDS
                        backend.reap()
                elif time.monotonic() >= self._retry_due and not self._testing.locked():
                    self.test()
            except HostError as error:
                log.warning("could not reap", extra={"cause": str(error)})
            except Exception:
                log.exception("could not watch the sandbox")
            time.sleep(_WATCH_SECONDS)

    def close(self) -> None:
        """Remove the spare sandboxes. They would otherwise end a moment after the process."""
        if isinstance(backend := self.backend, SpareSandboxes):
            backend.close()

    def test(self) -> bool:
        """Run the self-test, with no new work taken meanwhile. Each failure delays the next."""
        with self._testing:
            self.close()
            self.backend = None
            backend, report = self._open_and_test()
            if not report.fit and report.problem != self.report.problem:
                log.error("taking no work", extra={"cause": report.problem})
            elif report.fit and not self.report.fit:
                log.info("self-test passed", extra={"sandbox": report.sandbox})
            self.backend, self.report = backend, report
            longer = min(2 * self._retry_seconds, _LONGEST_RETRY_SECONDS)
            self._retry_seconds = 1.0 if report.fit else longer
            self._retry_due = time.monotonic() + self._retry_seconds
            return report.fit

    def _open_and_test(self) -> tuple[Backend | None, SandboxReport]:
        try:
            backend, result = open_and_test(
                settings.SANDBOX, site=self._site, runtime=settings.SANDBOX_RUNTIME
            )
        except HostError as error:
            return None, SandboxReport(problem=str(error))
        checks: list[dict[str, object]] = [
            {"name": check.name, "ok": check.ok, "detail": check.detail, "cure": check.cure}
            for check in result.checks
        ]
        problem = " ".join(
            f'The self-test "{check.name}" failed: {check.detail} {check.cure}'
            for check in result.checks
            if not check.ok
        )
        report = SandboxReport(backend.name, result.ok, problem, checks, result.kernel)
        return self._with_spares(backend) if result.ok else None, report

    def _with_spares(self, backend: Backend) -> Backend:
        """Only containers are slow enough to be worth starting early, and only `watch` does so."""
        if backend.name != "docker" or not self._watched:
            return backend
        small_bot = Capacity.for_files(Limits(), size=1)
        return SpareSandboxes(backend, settings.SPARE_SANDBOXES, small_bot)


def open_sandbox(site: str) -> Backend:
    """Open the sandbox that the settings ask for, and build its image if need be."""
    return open_backend(settings.SANDBOX, site=site, runtime=settings.SANDBOX_RUNTIME)
