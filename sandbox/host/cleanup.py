"""Sees that no sandbox outlives the code that started it, however that ends."""

import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from sandbox.backends.base import Backend, Capacity, Sandbox
from sandbox.bundle import Bundle
from sandbox.limits import Limits


@contextmanager
def temporary_sandboxes(backend: Backend) -> Iterator[Callable[[Limits, Bundle], Sandbox]]:
    """Yields a function that starts a sandbox for a bot. All are removed when the block ends."""
    started: list[Sandbox] = []

    def start(limits: Limits, bundle: Bundle) -> Sandbox:
        started.append(backend.start(Capacity.for_bot(limits, bundle)))
        return started[-1]

    with _unwind_on_sigterm():
        try:
            yield start
        finally:
            for sandbox in started:
                sandbox.stop()
            for sandbox in started:
                backend.release(sandbox)


class _Terminated(BaseException):
    """SIGTERM arrived."""


@contextmanager
def _unwind_on_sigterm() -> Iterator[None]:
    """Lets the block clear up before a SIGTERM that nobody else handles ends the process."""
    in_main_thread = threading.current_thread() is threading.main_thread()
    if not in_main_thread or signal.getsignal(signal.SIGTERM) != signal.SIG_DFL:
        yield
        return

    def interrupt(number: int, frame: object) -> None:
        signal.signal(signal.SIGTERM, signal.SIG_DFL)
        raise _Terminated

    signal.signal(signal.SIGTERM, interrupt)
    try:
        yield
    except _Terminated:
        signal.raise_signal(signal.SIGTERM)
        raise SystemExit(128 + signal.SIGTERM) from None  # Process 1 is deaf to its own signals.
    finally:
        signal.signal(signal.SIGTERM, signal.SIG_DFL)
