"""Carries bytes between the host and a sandbox. Nothing here blocks past its timeout."""

import os
import select
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable

READ_SIZE = 1 << 16


class Channel(ABC):
    """The host's end of a sandbox's standard streams. Standard error goes to `on_stderr`."""

    def __init__(self, stdin: int) -> None:
        self.on_stderr: Callable[[bytes], None] = lambda data: None
        self.ended = False  # No more will come out.
        self._stdin = stdin
        self._backlog: deque[bytes | memoryview] = deque()
        self._poll = select.poll()
        self._open = True

    def send(self, data: bytes | memoryview) -> None:
        """Writes what fits now. `receive` writes the rest while it waits."""
        if self._open:
            self._backlog.append(data)
            if len(self._backlog) == 1 and not self._flush():
                self._watch_writable(True)

    @abstractmethod
    def receive(self, timeout: float) -> bytes:
        """Reads standard output once. Returns nothing if something else ended the wait."""

    def close(self) -> None:
        """Hangs up, which tells the sandbox to end. Closing twice is harmless."""
        if self._open:
            self._open = False
            self.ended = True
            self._backlog.clear()
            self._release()

    def _flush(self) -> bool:
        """Writes as much of the backlog as fits, and returns whether that was all."""
        backlog = self._backlog
        while backlog:
            try:
                written = self._write(backlog[0])
            except BlockingIOError:
                return False
            except OSError:
                backlog.clear()  # The sandbox has ended, as `receive` is about to find.
                break
            if written < len(backlog[0]):
                backlog[0] = memoryview(backlog[0])[written:]
                return False
            backlog.popleft()
        return True

    def _resume(self) -> None:
        if self._flush():
            self._watch_writable(False)

    @abstractmethod
    def _watch_writable(self, wanted: bool) -> None: ...

    @abstractmethod
    def _write(self, data: bytes | memoryview) -> int: ...

    @abstractmethod
    def _release(self) -> None: ...


class PipeChannel(Channel):
    """A channel over three pipes, whose `child_ends` become the sandbox's standard streams."""

    def __init__(self) -> None:
        stdin, to_stdin = os.pipe()
        self._stdout, stdout = os.pipe()
        self._stderr, stderr = os.pipe()
        super().__init__(to_stdin)
        self.child_ends = [stdin, stdout, stderr]
        os.set_blocking(to_stdin, False)
        for descriptor in (self._stdout, self._stderr):
            os.set_blocking(descriptor, False)
            self._poll.register(descriptor, select.POLLIN)

    def close_child_ends(self) -> None:
        """Closes our copies of the sandbox's ends, which would hide that it has ended."""
        while self.child_ends:
            os.close(self.child_ends.pop())

    def receive(self, timeout: float) -> bytes:
        data = b""
        for descriptor, _ in self._poll.poll(timeout * 1000):
            if descriptor == self._stdin:
                self._resume()
                continue
            try:
                read = os.read(descriptor, READ_SIZE)
            except BlockingIOError:
                continue
            if descriptor == self._stdout:
                data = read
                self.ended = not read
            elif read:
                self.on_stderr(read)
            else:
                self._poll.unregister(descriptor)
        return data

    def _watch_writable(self, wanted: bool) -> None:
        if wanted:
            self._poll.register(self._stdin, select.POLLOUT)
        else:
            self._poll.unregister(self._stdin)

    def _write(self, data: bytes | memoryview) -> int:
        return os.write(self._stdin, data)

    def _release(self) -> None:
        self.close_child_ends()
        for descriptor in (self._stdin, self._stdout, self._stderr):
            os.close(descriptor)
