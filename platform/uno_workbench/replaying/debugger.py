"""Asks a bot recorded decisions inside this process, where a debugger can reach it.

Nothing confines the bot here, so this is only for its own author, who has to ask for it.
"""

import pdb
import sys
from bdb import BdbQuit
from collections.abc import Iterator
from contextlib import chdir, contextmanager
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NoReturn

from arena.bot.player import BotFactory, Play, Player
from arena.bot.view import View
from arena.records.record import Record
from arena.records.replay import asks
from arena.referee.leg import briefing
from sandbox.bundle import Bundle
from sandbox.limits import Limits
from sandbox.runner.explaining import explain
from sandbox.runner.loading import load_bot


class BotStoppedError(Exception):
    """The bot could not be loaded, or it exited."""


class _SessionOver(BaseException):
    """Ends the session. An `Exception` would count as the bot's fault, and the game would go on."""


class _Debugger(pdb.Pdb):
    def set_quit(self) -> NoReturn:
        raise _SessionOver


def debug_match(bundle: Bundle, record: Record) -> bool:
    """Asks the match's first bot all its decisions again, and stops at any `breakpoint()`.

    An exception opens the debugger too. Returns whether the bot got to the end.
    """
    with _session(bundle) as bot:
        for index, game in enumerate(record.games):
            seat = record.match.seating(game.leg).index(0)
            player = _player(lambda: _with_post_mortem(bot()), record, index, seat)
            for batch in asks(record, index, seat):
                _ask(player, batch)
        return True
    return False


def debug_decision(bundle: Bundle, record: Record, seat: int, decision: int) -> bytes | None:
    """Opens the debugger at the start of one decision, counted from 0, of a record's first game.

    Returns the bot's answer, unless it raised or the user quit.
    """
    arrived = False

    def watch(play: Play) -> Play:
        stepped = _with_post_mortem(lambda view: _Debugger().runcall(play, view))
        return lambda view: stepped(view) if arrived else play(view)

    with _session(bundle) as bot:
        player = _player(lambda: watch(bot()), record, 0, seat)
        *earlier, wanted = islice(asks(record, 0, seat), decision + 1)
        # The earlier decisions only rebuild the bot's state, so its breakpoints are skipped.
        hook, sys.breakpointhook = sys.breakpointhook, lambda *_, **__: None
        for batch in earlier:
            _ask(player, batch)
        sys.breakpointhook, arrived = hook, True
        return _ask(player, wanted)
    return None


@contextmanager
def _session(bundle: Bundle) -> Iterator[BotFactory]:
    with TemporaryDirectory(prefix="uno-") as folder, chdir(folder):
        for name, content in bundle.files.items():
            Path(name).parent.mkdir(parents=True, exist_ok=True)
            Path(name).write_bytes(content)
        try:
            bot = load_bot(folder, bundle.entry)
        except (Exception, SystemExit) as error:
            raise BotStoppedError(explain(error, folder, bundle.entry)) from error
        try:
            yield bot
        except _SessionOver:
            return


def _player(bot: BotFactory, record: Record, index: int, seat: int) -> Player:
    return Player(
        bot,
        briefing(record.match, record.games[index].leg, seat),
        # The clock stands still, or time spent at the prompt would change what the bot does.
        time_left=lambda _: Limits().cpu_seconds,
        on_trouble=lambda kind, text: None,
    )


def _ask(player: Player, batch: bytes) -> bytes:
    return b"".join(player.answer(batch))


def _with_post_mortem(play: Play) -> Play:
    def guarded(view: View) -> object:
        try:
            return play(view)
        except BdbQuit:
            raise _SessionOver from None
        except Exception as error:
            print(f"{type(error).__name__}: {error}")
            pdb.post_mortem(error.__traceback__)
            raise _SessionOver from None

    return guarded
