"""The referee's connection to one bot for one leg. It trusts no byte that comes back."""

import math
import signal
from collections import deque
from collections.abc import Iterator
from time import monotonic

from arena.engine.choices import Failure
from arena.referee.leg import BotFailed
from sandbox import frames
from sandbox.backends.base import START_SECONDS, Sandbox, Usage
from sandbox.backends.meters import seconds_queued
from sandbox.bundle import Bundle
from sandbox.errors import HostError
from sandbox.host.clock import Clock, Reading
from sandbox.host.control import BotTime
from sandbox.host.output import OutputBuffer, as_text
from sandbox.host.report import BotReport
from sandbox.host.watchdog import POLL_SECONDS, Watchdog, time_waited
from sandbox.limits import KIB, Limits

_EXIT_SECONDS = 30.0
_CHUNK = 256 * KIB


class SandboxConnection:
    """Sends a bot its files and batches, reads its answers, and ends it if it breaks a limit.

    Whatever goes wrong before the files are handed over is the host's fault. After that it is
    the bot's, unless the back end has evidence that no bot could produce.
    """

    def __init__(
        self,
        sandbox: Sandbox,
        limits: Limits,
        watchdog: Watchdog,
        output: OutputBuffer,
        longest_leg: float = math.inf,
    ) -> None:
        """Waits until the runner in `sandbox` is ready."""
        self._failure: Failure | None = None
        self._cause = ""
        self._asked = 0
        self._cpu_seconds = 0.0
        self._output = output
        self._sandbox = sandbox
        self._limits = limits
        self._watchdog = watchdog
        self._clock = Clock(limits, longest_leg)
        self._reader = frames.FrameReader()
        self._batches: deque[int] = deque()
        self._answers = b""
        self._answered = 0
        self._loaded = False
        self._waited = 0.0
        self._ended = False
        self._seconds = 0.0
        self._loading_seconds: float | None = None

        channel = watchdog.wait_for(sandbox.wait_for_channel, START_SECONDS)
        if channel is None:
            raise HostError(f"No sandbox started within {START_SECONDS:g} s. Run: uno-arena doctor")
        self._channel = channel
        self._await_runner()
        sandbox.note_ready()
        self._at_start = self._usage()

    def _await_runner(self) -> None:
        stdout, stderr = bytearray(), bytearray()
        self._channel.on_stderr = stderr.extend

        def listen(timeout: float) -> bool | None:
            stdout.extend(self._channel.receive(timeout))
            return len(stdout) >= frames.HEADER.size or self._channel.ended or None

        self._watchdog.wait_for(listen, START_SECONDS)
        listen(0)  # One that started early may have ended since.
        if stdout != frames.frame(frames.READY) or self._channel.ended:
            self._sandbox.usage()  # The back end may know why.
            said = as_text(stderr[-2000:]).strip() or "It gave no reason."
            raise HostError(f"A sandbox failed to start. Run: uno-arena doctor\n{said}")
        self._channel.on_stderr = self._output.add_stderr

    @property
    def time(self) -> BotTime:
        """The time that the bot has taken, as of the last check."""
        loading = self._seconds if self._loading_seconds is None else self._loading_seconds
        return BotTime(self._seconds, loading, self._answered)

    def hand_over(self, bundle: Bundle, briefing: bytes, *, find_returns: bool = False) -> None:
        """Sends the bot in, and starts its clocks. For `find_returns`, see `frames`."""
        self._watchdog.watched.append(self)
        for data in _bundle_frames(bundle, briefing, self._limits, find_returns):
            self._channel.send(data)

    def await_loading(self) -> None:
        """Returns when the bot has loaded or failed. A failure is raised by `answers`."""
        while not (self._loaded or self._failure):
            self._listen()
        self.check_limits()  # A short leg could end before the watchdog saw a broken limit.
        self._loading_seconds = self._seconds

    def ask(self, batch: bytes, decisions: int) -> None:
        self._batches.append(decisions)
        if not self._failure:
            self._asked += decisions
            self._channel.send(frames.frame(frames.BATCH, batch))

    def answers(self) -> bytes:
        wanted = self._batches.popleft()
        while len(self._answers) < wanted:
            if self._failure:
                raise BotFailed(self._failure)
            self._listen()
        answers, self._answers = self._answers[:wanted], self._answers[wanted:]
        return answers

    def set_paused(self, paused: bool) -> None:
        if not self._ended:
            self._sandbox.set_paused(paused)

    def check_limits(self) -> None:
        """Reads the bot's meters, and ends it if it is past a limit."""
        if self._ended:
            self._sandbox.wait_until_empty(0)  # Uses force on a bot that won't leave.
            return
        usage, start = self._usage(), self._at_start
        self._cpu_seconds = max(self._cpu_seconds, usage.cpu - start.cpu)
        queued = None if usage.queued is None else usage.queued - (start.queued or 0)
        now = Reading(self._waited, self._cpu_seconds, queued)
        self._seconds = max(self._seconds, now.cpu, now.charged_since(Reading()))
        if usage.out_of_memory:
            self._fail(Failure.MEMORY, self._memory_cause())
        elif overrun := self._clock.overrun(now, self._asked, self._answered + self._loaded):
            stage = "" if self._loaded else " It had not finished loading."
            self._fail(Failure.TIMEOUT, overrun + stage)

    def finish(self) -> BotReport:
        """Takes the last reading and the last of the output, then ends the sandbox."""
        self.check_limits()
        self._hang_up()
        return self.report()

    def report(self) -> BotReport:
        notes = tuple(self._output.notes())
        return BotReport(
            self._failure, self._cause, self._cpu_seconds, self._asked, notes, self.time
        )

    def _usage(self) -> Usage:
        usage = self._sandbox.usage()
        if usage.queued is None:
            return usage
        # An answer that lies unread while the referee queues for a core is not late.
        return usage._replace(queued=usage.queued + seconds_queued("thread-self"))

    def _listen(self) -> None:
        """Reads the channel once. Reading counts as waiting, so a flood can't go on for ever."""
        start = monotonic()
        data = self._channel.receive(POLL_SECONDS)
        if data:
            try:
                self._read(data)
            except frames.FrameError as error:
                self._fail(
                    Failure.PROTOCOL,
                    f"The bot sent the referee {error}. It must leave alone file descriptors "
                    "that it did not open.",
                )
        elif self._channel.ended:
            self._diagnose_exit()
        now = monotonic()
        self._waited += time_waited(start, now)
        self._watchdog.check_if_due(now)

    def _read(self, data: bytes) -> None:
        for kind, payload in self._reader.feed(data):
            if kind == frames.ANSWERS:
                if self._answered + len(payload) > self._asked:
                    raise frames.FrameError("more answers than it was asked for")
                self._answered += len(payload)
                self._answers += payload
            elif kind == frames.NOTE:
                self._output.add_frame(payload)
            elif kind == frames.CPU_USED and len(payload) == frames.MILLISECONDS.size:
                # Fills the gaps where readings from outside are slow. It can only add to them.
                (spent,) = frames.MILLISECONDS.unpack(payload)
                self._cpu_seconds = max(self._cpu_seconds, spent / 1000)
            elif kind == frames.LOADED and not self._loaded:
                self._loaded = True
            elif kind == frames.FAILED and payload and payload[0] < len(frames.FAILURES):
                failure, cause = Failure(frames.FAILURES[payload[0]]), as_text(payload[1:])
                if failure == Failure.MEMORY:
                    cause = f"{self._memory_cause()}\n{cause}"
                self._fail(failure, cause)
                return
            else:
                raise frames.FrameError("a frame that makes no sense")

    def _diagnose_exit(self) -> None:
        """Finds out why the channel ended. If the host is to blame, the back end raises."""
        status = self._watchdog.wait_for(self._sandbox.wait_for_exit, _EXIT_SECONDS)
        self.check_limits()
        self._fail(Failure.CRASH, f"The bot's process {_describe_exit(status)}.")

    def _memory_cause(self) -> str:
        return f"The bot needed more than its {self._limits.memory_mib} MiB of memory."

    def _fail(self, failure: Failure, cause: str) -> None:
        if not self._failure:
            self._failure, self._cause = failure, cause
            self._hang_up()

    def _hang_up(self) -> None:
        if not self._channel.ended:
            self._channel.receive(0)  # For standard error that is still on its way.
        self._ended = True
        self._sandbox.stop()


def _bundle_frames(
    bundle: Bundle, briefing: bytes, limits: Limits, find_returns: bool
) -> Iterator[bytes | memoryview]:
    allowance = frames.ALLOWANCE.pack(
        limits.cpu_seconds, limits.cpu_ms_per_decision / 1000, limits.output_kib * KIB
    )
    yield frames.frame(frames.BEGIN, allowance + bundle.entry.encode())
    if find_returns:
        yield frames.frame(frames.FIND_RETURNS)
    for name, content in bundle.files.items():
        yield frames.frame(frames.FILE, name.encode())
        for start in range(0, len(content), _CHUNK):
            chunk = memoryview(content)[start : start + _CHUNK]
            yield frames.HEADER.pack(frames.DATA, len(chunk))
            yield chunk
    yield frames.frame(frames.BRIEFING, briefing)


def _describe_exit(status: int | None) -> str:
    if status is None:
        return "closed its channel to the referee"
    number = status - 128 if status > 0 else -status
    if number in list(signal.Signals):
        return f"was ended by the signal {signal.Signals(number).name}"
    return f"exited with status {status}"
