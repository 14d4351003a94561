"""Workers on a made-up clock: the real queue, turns and pairing, with no sandbox or waiting."""

import threading
from collections import Counter

from arena.engine.game import GameResult, Tally
from arena.records.record import Record
from sandbox.host.control import BotTime, Progress
from sandbox.host.report import BotReport, Outcome
from tests.site.factories import plan_of
from uno_arena.bots.lifecycle import record_verdict
from uno_arena.bots.models import Version
from uno_arena.jobs.job import Host
from uno_arena.jobs.kinds import KINDS
from uno_arena.jobs.turns import Turns
from uno_arena.ladder.results import apply_results
from uno_arena.ladder.scheduling import schedule
from uno_arena.matches.results import finish_match

PLAIN = 0.005
"""The seconds that a bot takes for a game, unless a test gives another speed."""
DECISIONS_A_GAME = 300
CHECK_SECONDS = 0.5
STEP = 1.0


class Workers:
    """`speeds` and `checks` map bots' names to their seconds for a game, and for their check.

    With `pairing`, each job is followed by rating and pairing, as on a site.
    """

    def __init__(self, count=1, *, speeds=None, checks=None, pairing=False, kinds=KINDS):
        self.now = 0.0
        self.speeds, self.checks, self.pairing = speeds or {}, checks or {}, pairing
        self.claimed, self.finished, self.handed_back = [], [], []
        self.by_share, self.by_lane = Counter(), Counter()
        self._done = Counter()
        self.turns = [
            Turns(Host(f"w{n}", threading.Event(), threading.Event()), kinds, lambda: self.now)
            for n in range(count)
        ]
        for turns in self.turns:
            turns.has_peers = count > 1

    def running(self):
        return [job for turns in self.turns for job in turns.open if not job.paused]

    def run(self, seconds=10_000, until=lambda: False):
        """Returns how long it ran. It stops early if the workers go idle."""
        began = self.now
        while self.now - began < seconds and not until():
            self.choose()
            if not (running := self.running()):
                break
            step = min(STEP, *(self._length(job) - self._done[job] for job in running))
            self.now += step
            for job in running:
                self._work(job, step)
        return self.now - began

    def choose(self):
        for turns in self.turns:
            if moved := turns.review():
                if moved.cancelled:
                    moved.hand_back()
                    self.handed_back.append(moved.row)
                self._follow_up(moved)
            if job := turns.advance():
                self.claimed.append(job.row)

    def _times(self, job):
        """What each bot takes over the whole job."""
        if isinstance(job.row, Version):
            return [self.checks.get(job.row.bot.name, CHECK_SECONDS)]
        if not hasattr(job, "plan"):
            job.plan = plan_of(job.row)
        return [job.row.games * self.speeds.get(name, PLAIN) for name in job.plan.bots]

    def _length(self, job):
        return sum(self._times(job))

    def _work(self, job, seconds):
        self._done[job] += seconds
        self.by_share[job.share] += seconds
        self.by_lane[job.lane] += seconds
        part = self._done[job] / self._length(job)
        decisions = round(part * getattr(job.row, "games", 4) * DECISIONS_A_GAME)
        job.report(Progress(0, tuple(BotTime(part * t, 0, decisions) for t in self._times(job))))
        if part > 1 - 1e-9:
            self._finish(job)
            self.finished.append(job.row)
            job.end_turns()
            self._follow_up(job)

    def _finish(self, job):
        if isinstance(job.row, Version):
            record_verdict(job.row, ok=True, message="", seconds_per_game=0)
            return
        plan, seats = job.plan, range(job.plan.players)
        games = [
            GameResult(board, leg, 1, (0, 0), (0, 1), tuple(Tally() for _ in seats), b"")
            for board in range(plan.boards)
            for leg in range(plan.legs)
        ]
        reports = tuple(BotReport(None, "", 0, t.decisions, (), t) for t in job.progress.bots)
        finish_match(job.row, Outcome(Record(plan, games), reports, self._length(job)))

    def _follow_up(self, job):
        if self.pairing:
            apply_results(job.row.league)
            schedule(job.row.league, workers=len(self.turns))
