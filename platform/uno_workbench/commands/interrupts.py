"""Lets a long command stop at a moment of its own choosing when it is interrupted."""

import signal
from collections.abc import Iterator
from contextlib import contextmanager
from threading import Event


@contextmanager
def noting_interrupts() -> Iterator[Event]:
    """Set the event at the first Ctrl-C or SIGTERM. A second has its usual effect."""
    interrupted = Event()

    def restore() -> None:
        for number, handler in usual.items():
            signal.signal(number, handler)

    def note(number: int, frame: object) -> None:
        interrupted.set()
        restore()

    usual = {number: signal.getsignal(number) for number in (signal.SIGINT, signal.SIGTERM)}
    for number in usual:
        signal.signal(number, note)
    try:
        yield interrupted
    finally:
        restore()
