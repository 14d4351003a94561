"""The bot's process: receives the bot's files, loads it, and answers batches until the end."""

# pathlib is slow to import, and every sandbox would pay for it.
# ruff: noqa: PTH103, PTH118, PTH120, PTH123

import io
import os
import site
import sys
from collections.abc import Callable, Sequence
from time import process_time
from typing import NoReturn

from arena.bot.player import Player
from sandbox import frames
from sandbox.runner.explaining import ReturnFinder, explain, relative_paths, without_runner_frames
from sandbox.runner.loading import NumpyFinder, load_bot
from sandbox.runner.writer import FrameWriter, capture_prints, encode

_CPU_REPORT_STEP = 0.01


def serve(
    packages: str,
    extras: str | None = None,
    allowed: Sequence[str] = (),
    on_bot: Callable[[], None] = lambda: None,
) -> NoReturn:
    """Plays one leg over the standard streams, then ends the process.

    `extras` holds the `allowed` packages. `on_bot` is called when a bot begins to arrive.
    """
    try:
        reader, writer = _take_streams()
        _limit_imports(packages)
        writer.send(frames.READY)
        runner = _Runner(reader, writer)
        on_bot()
        runner.run(extras, allowed)
    except BaseException as error:
        os.write(2, encode(f"The runner stopped: {error!r}\n"))
    finally:
        # Never return into the supervisor's code, nor wait for threads that the bot left running.
        os._exit(1)


def _take_streams() -> tuple[io.BufferedReader, FrameWriter]:
    """Moves the channel off the standard streams, where a bot would disturb it by accident."""
    inward, outward = os.dup(0), os.dup(1)
    nothing = os.open(os.devnull, os.O_RDWR)
    os.dup2(nothing, 0)
    os.dup2(2, 1)

    def keep_child_out() -> None:
        os.dup2(nothing, inward)
        os.dup2(nothing, outward)

    os.register_at_fork(after_in_child=keep_child_out)
    return io.BufferedReader(io.FileIO(inward), 1 << 16), FrameWriter(outward)


def _limit_imports(packages: str) -> None:
    """Leaves the standard library, numpy and arena. A bot may have its own `sandbox.py`."""
    sys.path.pop()  # Where the command line put our code.
    sys.meta_path.insert(0, NumpyFinder(packages))
    for name in [name for name in sys.modules if name.partition(".")[0] == "sandbox"]:
        del sys.modules[name]
    site.setquit()  # Python starts without `site`, and so without exit() and quit().


def _skip_breakpoint(*args: object, **options: object) -> None:
    print("breakpoint() does nothing in a sandbox. To stop there, run: uno-arena play --debug ...")
    sys.breakpointhook = lambda *args, **options: None


class _Runner:
    def __init__(self, reader: io.BufferedReader, writer: FrameWriter) -> None:
        self._reader = reader
        self._writer = writer
        self._returns: ReturnFinder | None = None
        self._folder = os.path.join(os.path.realpath(os.environ["TMPDIR"]), "bot")

        _, begin = self._receive()
        self._start = process_time()
        self._cpu_seconds: float
        self._cpu_per_decision: float
        self._cpu_seconds, self._cpu_per_decision, output = frames.ALLOWANCE.unpack_from(begin)
        self._entry = begin[frames.ALLOWANCE.size :].decode()
        writer.limit_notes(output)
        capture_prints(writer)
        sys.breakpointhook = _skip_breakpoint

    def run(self, extras: str | None, allowed: Sequence[str]) -> None:
        failure = "load-error"
        try:
            briefing = self._receive_files()
            bot = load_bot(self._folder, self._entry, extras)
            if self._returns:
                bot = self._returns.follow(bot)
            player = Player(bot, briefing, time_left=self._time_left, on_trouble=self._note_trouble)
            self._writer.place = lambda: player.place
            self._writer.send(frames.LOADED)
            failure = "crash"
            self._play(player)
        except BaseException as error:
            failure = "memory" if isinstance(error, MemoryError) else failure
            self._writer.report_failure(failure, explain(error, self._folder, self._entry, allowed))

    def _receive(self) -> tuple[int, bytes]:
        header = self._reader.read(frames.HEADER.size)
        if len(header) < frames.HEADER.size:
            os._exit(0)  # The leg is over.
        kind, length = frames.HEADER.unpack(header)
        return kind, self._reader.read(length)

    def _receive_files(self) -> bytes:
        """Writes the bot's files chunk by chunk, to spare memory. Returns the briefing."""
        kind, payload = self._receive()
        if kind == frames.FIND_RETURNS:
            self._returns = ReturnFinder()
            kind, payload = self._receive()
        while kind == frames.FILE:
            path = os.path.join(self._folder, payload.decode())
            os.makedirs(os.path.dirname(path), exist_ok=True)
            with open(path, "wb") as file:
                kind, payload = self._receive()
                while kind == frames.DATA:
                    file.write(payload)
                    kind, payload = self._receive()
        return payload

    def _play(self, player: Player) -> None:
        receive, send = self._receive, self._writer.send
        reported = self._start
        while True:
            for answers in player.answer(receive()[1]):
                now = process_time()
                if now - reported >= _CPU_REPORT_STEP:
                    reported = now
                    send(frames.CPU_USED, frames.MILLISECONDS.pack(int((now - self._start) * 1000)))
                send(frames.ANSWERS, answers)

    def _time_left(self, decisions: int) -> float:
        granted = self._cpu_seconds + decisions * self._cpu_per_decision
        return granted - (process_time() - self._start)

    def _note_trouble(self, kind: str, text: str) -> None:
        if self._returns and kind == "illegal-move":
            text = self._returns.where() + text
        elif self._returns:
            text = without_runner_frames(text)
        self._writer.note(kind, encode(relative_paths(text, self._folder)))
