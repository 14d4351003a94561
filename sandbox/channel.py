"""The referee's end of the line to a sandbox. Nothing here blocks past its timeout."""

import os
import select
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable

READ_SIZE = 1 << 16


class Channel(ABC):
    """Bytes in, frames' bytes out, and beside those the stray output of the bot's processes."""

    def __init__(self, inward: int) -> None:
        self.on_stray: Callable[[bytes], None] = lambda data: None
        self.ended = False  # No more will come out.
        self._inward = inward
        self._backlog: deque[bytes | memoryview] = deque()
        self._poll = select.poll()
        self._open = True

    def send(self, data: bytes | memoryview) -> None:
        """Writes what fits now. `receive` writes the rest while it waits."""
        if self._open:
            self._backlog.append(data)
            if len(self._backlog) == 1 and not self._flush():
                self._await_room(True)

    @abstractmethod
    def receive(self, timeout: float) -> bytes:
        """Returns one read's worth, which is nothing if something else ended the wait."""

    def close(self) -> None:
        """Hangs up, which tells the sandbox to end. Closing twice is harmless."""
        if self._open:
            self._open = False
            self.ended = True
            self._backlog.clear()
            self._release()

    def _flush(self) -> bool:
        """Returns whether the backlog is now empty."""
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
            self._await_room(False)

    @abstractmethod
    def _await_room(self, wanted: bool) -> None: ...

    @abstractmethod
    def _write(self, data: bytes | memoryview) -> int: ...

    @abstractmethod
    def _release(self) -> None: ...


class PipeChannel(Channel):
    """Three pipes, whose far ends become the sandbox's standard streams."""

    def __init__(self) -> None:
        stdin, inward = os.pipe()
        self._outward, stdout = os.pipe()
        self._stray, stderr = os.pipe()
        super().__init__(inward)
        self.far_ends = [stdin, stdout, stderr]
        os.set_blocking(inward, False)
        for descriptor in (self._outward, self._stray):
            os.set_blocking(descriptor, False)
            self._poll.register(descriptor, select.POLLIN)

    def close_far_ends(self) -> None:
        """Once the sandbox has its own copies, ours would hide that it has ended."""
        while self.far_ends:
            os.close(self.far_ends.pop())

    def receive(self, timeout: float) -> bytes:
        data = b""
        for descriptor, _ in self._poll.poll(timeout * 1000):
            if descriptor == self._inward:
                self._resume()
                continue
            try:
                read = os.read(descriptor, READ_SIZE)
            except BlockingIOError:
                continue
            if descriptor == self._outward:
                data = read
                self.ended = not read
            elif read:
                self.on_stray(read)
            else:
                self._poll.unregister(descriptor)
        return data

    def _await_room(self, wanted: bool) -> None:
        if wanted:
            self._poll.register(self._inward, select.POLLOUT)
        else:
            self._poll.unregister(self._inward)

    def _write(self, data: bytes | memoryview) -> int:
        return os.write(self._inward, data)

    def _release(self) -> None:
        self.close_far_ends()
        for descriptor in (self._inward, self._outward, self._stray):
            os.close(descriptor)
