"""What went wrong for each bot in a match, and the command that shows it again."""

import shlex
from dataclasses import dataclass
from pathlib import Path

from arena.records.record import Record
from sandbox.host.check import call_warnings, explain_fault, first_fault
from sandbox.host.match import BotReport, Note
from uno_arena.workbench.entrants import Entrant
from uno_arena.workbench.logs import keep_game


@dataclass(frozen=True)
class Trouble:
    """`cause` is that of a failure, and `fault` the first fault. Each is empty if there is none."""

    cause: str
    fault: str
    replay: str
    warnings: tuple[str, ...]

    def paragraphs(self, name: str) -> list[str]:
        told = [f"{name} failed. {self.cause}"] if self.cause else []
        if self.fault:
            told.append(f"The first fault of {name}:\n{self.fault}")
        if self.replay:
            told.append(f"Ask it again, and add --debug to step through it:\n  {self.replay}")
        return told + [f"Warning for {name}. {warning}" for warning in self.warnings]


def find_trouble(bot: Entrant, report: BotReport, record: Record, log: Path | None) -> Trouble:
    """`log` is where the whole match has been written, if it has."""
    fault = first_fault(report)
    return Trouble(
        cause=report.cause if report.failure else "",
        fault=explain_fault(fault, bot.bundle) if fault else "",
        replay=_replay_command(bot, fault, record, log) if fault else "",
        warnings=call_warnings(report),
    )


def _replay_command(bot: Entrant, fault: Note, record: Record, log: Path | None) -> str:
    if fault.game is None or fault.decision is None:
        return ""
    index = fault.game * record.match.legs + fault.leg
    try:
        game = [log, "--game", index + 1] if log else [keep_game(record, index)]
    except OSError:
        return ""  # A cache that can't be written must not cost the author the match's result.
    place = ["--seat", fault.seat, "--decision", fault.decision + 1]
    return shlex.join(map(str, ["uno-arena", "replay", *game, *place, "--ask", bot.argument]))
