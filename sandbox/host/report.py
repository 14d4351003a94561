"""What a match tells of each bot besides its results: failures, CPU time and printed output."""

from dataclasses import dataclass, field

from arena.engine.choices import Failure
from arena.records.record import Record
from sandbox.host.control import BotTime


@dataclass(frozen=True)
class Note:
    """Something a bot printed or got wrong, for its owner's eyes only.

    `game` and `decision` are None for what came while loading, or from another process.
    `text` is the bot's own: it holds no NUL or lone surrogate, but may hold anything else.
    """

    leg: int
    seat: int
    game: int | None
    decision: int | None
    kind: str  # print, exception, illegal-move, missed-call or false-call
    text: str


@dataclass(frozen=True)
class BotReport:
    """One bot over a whole match. `failure` and `cause` are those of its first failed leg."""

    failure: Failure | None
    cause: str
    cpu_seconds: float
    decisions: int
    notes: tuple[Note, ...]
    time: BotTime = field(default_factory=BotTime)

    @property
    def output(self) -> str:
        """All that was kept of what the bot printed."""
        return "".join(note.text for note in self.notes if note.kind == "print")


@dataclass(frozen=True)
class Outcome:
    """A played match. `reports` go by bot, in the order of `record.match.bots`."""

    record: Record
    reports: tuple[BotReport, ...]
    seconds: float
