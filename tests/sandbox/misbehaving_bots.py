"""Reads the folder of misbehaving bots. Each one's docstring ends with its verdict, in TOML."""

import ast
import json
import tomllib
from dataclasses import dataclass
from pathlib import Path

from arena.referee.match import Match
from arena.rules import Rules
from sandbox.backends import Backend
from sandbox.bundle import Bundle
from sandbox.host.match import Outcome, play_match
from sandbox.host.selftest import canaries
from sandbox.limits import Limits
from tests.sandbox.duel import HONEST


@dataclass(frozen=True)
class MisbehavingBot:
    path: Path
    limits: Limits
    failure: str | None = None
    cause: str = ""
    output: str = ""
    output_bytes: int | None = None

    def play(self, backend: Backend) -> Outcome:
        """One board from both seats, against an honest bot."""
        match = Match("secret-seed", Rules(rounds=1), (self.path.stem, "honest"), games=2)
        with canaries() as targets:
            listing = json.dumps(dict(zip(("file", "port", "setting"), targets, strict=True)))
            files = {"bot.py": self.path.read_bytes(), "canaries.json": listing.encode()}
            return play_match(match, [Bundle(files, "bot.py"), HONEST], backend, self.limits)

    def check(self, outcome: Outcome) -> None:
        report, opponent = outcome.reports
        assert report.failure == self.failure, report.cause
        assert self.cause in report.cause, report.cause
        assert self.output in report.output, report.output[:200]
        assert self.output_bytes in (None, len(report.output)), len(report.output)
        assert (opponent.failure, opponent.notes) == (None, ()), opponent.cause
        forfeits = [totals.forfeits for totals in outcome.record.totals()]
        assert forfeits == [2 if self.failure else 0, 0], forfeits


def _read(path: Path) -> MisbehavingBot:
    _, verdict = (ast.get_docstring(ast.parse(path.read_text())) or "").rsplit("\n\n", 1)
    expected = tomllib.loads(verdict)
    return MisbehavingBot(path, Limits(**expected.pop("limits", {})), **expected)


MISBEHAVING_BOTS = {
    path.stem: _read(path) for path in sorted(Path(__file__).with_name("misbehaving").glob("*.py"))
}
