"""Tells an author what went wrong for a bot in a match, and the command that shows it again."""

import shlex
from dataclasses import dataclass
from pathlib import Path

from arena.records.record import Record
from sandbox.host.check import call_warnings, explain_fault, first_fault
from sandbox.host.match import BotReport, Note
from sandbox.limits import Limits
from uno_workbench.named_bots import NamedBot
from uno_workbench.replaying.games import cache_game


@dataclass(frozen=True)
class BotProblems:
    """Messages about one bot: why it failed, its first fault, and the command to replay that."""

    cause: str
    fault: str
    replay: str
    warnings: tuple[str, ...]

    def paragraphs(self, name: str) -> list[str]:
        parts = [f"{name} failed. {self.cause}"] if self.cause else []
        if self.fault:
            parts.append(f"The first fault of {name}:\n{self.fault}")
        if self.replay:
            parts.append(f"Ask it again, and add --debug to step through it:\n  {self.replay}")
        return parts + [f"Warning for {name}. {warning}" for warning in self.warnings]


def find_problems(
    bot: NamedBot, report: BotReport, record: Record, log: Path | None, limits: Limits
) -> BotProblems:
    """Gather a bot's problems. `log` is where the whole match has been written, if it has."""
    fault = first_fault(report)
    return BotProblems(
        cause=report.cause if report.failure else "",
        fault=explain_fault(fault, bot.bundle, limits) if fault else "",
        replay=_replay_command(bot, fault, record, log) if fault else "",
        warnings=call_warnings(report),
    )


def _replay_command(bot: NamedBot, fault: Note, record: Record, log: Path | None) -> str:
    if fault.game is None or fault.decision is None:
        return ""
    places = [(game.board, game.leg) for game in record.games]
    if (fault.game, fault.leg) not in places:
        return ""  # The match was interrupted in that game.
    index = places.index((fault.game, fault.leg))
    try:
        game = [log, "--game", index + 1] if log else [cache_game(record, index)]
    except OSError:
        return ""  # A cache that can't be written must not cost the author the match's result.
    place = ["--seat", fault.seat, "--decision", fault.decision + 1]
    return shlex.join(map(str, ["uno-arena", "replay", *game, *place, "--ask", bot.argument]))
