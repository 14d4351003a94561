"""Whether this worker's sandbox can be trusted with a stranger's code."""

import logging
import threading
import time
from dataclasses import dataclass, field

from django.conf import settings

from sandbox.backends import Backend, HostError, open_backend
from sandbox.host.selftest import self_test

_LONGEST_REST = 60.0

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Finding:
    """What the worker's row says of its sandbox."""

    sandbox: str = ""
    fit: bool = False
    problem: str = ""
    checks: list[dict[str, object]] = field(default_factory=list)


class Fitness:
    """`backend` is None unless the latest self-test passed."""

    def __init__(self, site: str) -> None:
        self.backend: Backend | None = None
        self.finding = Finding()
        self._site = site
        self._testing = threading.Lock()
        self._rest = 1.0
        self._rest_until = 0.0

    def recover(self) -> bool:
        """Tests an unfit sandbox again, less often the longer it fails. True if it has healed."""
        return self.backend is None and time.monotonic() >= self._rest_until and self.test()

    def test(self) -> bool:
        with self._testing:
            self.backend = None
            backend, finding = self._examine()
            if not finding.fit and finding.problem != self.finding.problem:
                log.error("taking no work", extra={"cause": finding.problem})
            elif finding.fit and not self.finding.fit:
                log.info("self-test passed", extra={"sandbox": finding.sandbox})
            self.backend, self.finding = backend, finding
            self._rest = 1.0 if finding.fit else min(2 * self._rest, _LONGEST_REST)
            self._rest_until = time.monotonic() + self._rest
            return finding.fit

    def _examine(self) -> tuple[Backend | None, Finding]:
        try:
            backend = open_sandbox(self._site)
            backend.reap()
            result = self_test(backend)
        except HostError as error:
            return None, Finding(problem=str(error))
        checks: list[dict[str, object]] = [
            {"name": check.name, "ok": check.ok, "detail": check.detail, "cure": check.cure}
            for check in result.checks
        ]
        problem = " ".join(
            f'The self-test "{check.name}" failed: {check.detail} {check.cure}'
            for check in result.checks
            if not check.ok
        )
        return backend if result.ok else None, Finding(backend.name, result.ok, problem, checks)


def open_sandbox(site: str) -> Backend:
    """The one that the settings ask for. Its image is built if need be."""
    return open_backend(settings.SANDBOX, site=site, runtime=settings.SANDBOX_RUNTIME)
