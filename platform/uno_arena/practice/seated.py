"""An uploaded bot in a game by hand, in a sandbox that is stopped except while it is asked."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice

from arena.engine.choices import CHOICE_FOR, FIRST_FAILURE, ChoiceError, Failure, decode
from arena.records.log import decisions
from arena.records.record import Record
from arena.records.replay import asks
from arena.referee.leg import BotFailed, briefing
from arena.referee.match import Match
from sandbox.backends import Backend
from sandbox.bundle import Bundle
from sandbox.host.connection import SandboxConnection
from sandbox.host.control import Control
from sandbox.host.house import limits_for
from sandbox.host.single import connect_bot
from sandbox.limits import Limits


class SandboxedSeat:
    def __init__(self, seat: int, connection: SandboxConnection) -> None:
        self._seat, self._connection = seat, connection
        self._asked = 0
        connection.set_paused(True)

    def choose(self, so_far: Record) -> int:
        """Ask the decision that the game has reached.

        A new sandbox is first asked all the earlier ones again, so that its notes are as they were.
        """
        batches = list(islice(asks(so_far, 0, self._seat), self._asked, None))
        self._asked += len(batches)
        self._connection.set_paused(False)
        try:
            self._connection.ask(b"\n".join(batches), len(batches))
            choice = self._connection.answers()[-1]
            *_, game = decisions(so_far, 0)
            decode(choice, game.round.moves)
        except BotFailed as failed:
            return CHOICE_FOR[failed.reason]
        except ChoiceError:
            return CHOICE_FOR[Failure.PROTOCOL]
        finally:
            self._connection.set_paused(True)
        return choice if choice < FIRST_FAILURE else CHOICE_FOR[Failure.PROTOCOL]

    def check_limits(self) -> None:
        """A bot that wakes itself still spends its own CPU time and memory."""
        self._connection.check_limits()


@contextmanager
def seat_in_sandbox(
    plan: Match, seat: int, bundle: Bundle, backend: Backend, limits: Limits, control: Control
) -> Iterator[SandboxedSeat]:
    told, limits = briefing(plan, 0, seat), limits_for(bundle, limits)
    with connect_bot(bundle, told, backend, limits, boards=1, control=control) as connection:
        yield SandboxedSeat(seat, connection)
