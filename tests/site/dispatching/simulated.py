"""Workers on a made-up clock: the real dispatcher, jobs and pairing, with no sandbox or waiting."""

from collections import Counter
from datetime import timedelta

from django.db.models import F

from arena.engine.game import GameResult, Tally
from arena.records.record import Record
from sandbox.host.control import BotTime, Progress
from sandbox.host.report import BotReport, Outcome
from tests.site.factories import plan_of
from tests.site.jobs import add_worker
from uno_arena.bots.lifecycle import record_verdict
from uno_arena.bots.models import Version
from uno_arena.jobs import leases
from uno_arena.jobs.capacity import Capacity
from uno_arena.jobs.dispatcher import choose_jobs
from uno_arena.jobs.kinds import work_for
from uno_arena.jobs.models import Job, Worker
from uno_arena.jobs.work import TooSlowError
from uno_arena.ladder.results import apply_results
from uno_arena.ladder.scheduling import schedule
from uno_arena.matches.models import Match
from uno_arena.matches.queue import start_match
from uno_arena.matches.results import finish_match

PLAIN = 0.005
"""The seconds that a bot takes for a game, unless a test gives another speed."""
DECISIONS_A_GAME = 300
CHECK_SECONDS = 0.5
STEP = 1.0


class Site:
    """Its workers run every job at full speed, as if each had a core to itself."""

    def __init__(self):
        self.now = 0.0
        self.speeds, self.checks = {}, {}  # By bot's name: seconds for a game, and for its check.
        self.pairing = False  # Whether each job is followed by rating and pairing.
        self.started, self.finished, self.restarted = [], [], []
        self.by_share = Counter()
        self._works = {}

    def monotonic(self):
        return self.now

    def add_worker(self, cores=1, **columns):
        return add_worker(f"w{Worker.objects.count()}", cores, **columns).name

    def running(self):
        """How many jobs run in each queue."""
        return Counter(work.job.queue for work in self._works)

    def dispatch(self):
        """Each message goes to the first worker that accepts it."""
        for job in choose_jobs():
            names = Worker.objects.order_by("pk").values_list("name", flat=True)
            name = next(name for name in names if Capacity().suits(job, name))
            work = work_for(leases.take(Job.objects.filter(pk=job.pk, state="sent"), name))
            subject = (Match if job.kind == Job.Kind.MATCH else Version).objects.get(pk=job.subject)
            if isinstance(subject, Match):
                start_match(work.job)
                times = [subject.games * self.speeds.get(n, PLAIN) for n in plan_of(subject).bots]
            else:
                times = [self.checks.get(subject.bot.name, CHECK_SECONDS)]
            self._works[work] = subject, times
            self.started.append(subject)

    def run(self, seconds=10_000, until=lambda: False):
        """Returns how long it ran. It stops early if the workers go idle."""
        began = self.now
        while self.now - began < seconds and not until():
            self.dispatch()
            if not self._works:
                break
            left = [sum(times) - work.seconds for work, (_, times) in self._works.items()]
            slow_only = self.running().keys() == {"slow"}
            step = min(10 * STEP if slow_only else STEP, began + seconds - self.now, *left)
            self.now += step
            Job.objects.unfinished().update(added_at=F("added_at") - timedelta(seconds=step))
            for work in list(self._works):
                self._advance(work, step)
        return self.now - began

    def _advance(self, work, step):
        subject, times = self._works[work]
        self.by_share[work.job.share] += step
        part, games = work.seconds / sum(times), getattr(subject, "games", 4)
        over, decisions = part > 1 - 1e-9, round(part * games * DECISIONS_A_GAME)
        try:
            work.report(
                Progress(over * games, tuple(BotTime(part * t, 0, decisions) for t in times))
            )
        except TooSlowError:
            work.move_to_slow()
            self.restarted.append(subject)
        else:
            if not over:
                work.renew()
                return
            self._finish(work, subject)
        del self._works[work]
        if self.pairing:
            apply_results(subject.league)
            schedule(subject.league, workers=Worker.objects.ready().cores())

    def _finish(self, work, subject):
        self.finished.append(subject)
        if isinstance(subject, Version):
            record_verdict(work.job, ok=True, message="", seconds_per_game=0)
            return
        plan = plan_of(subject)
        games = [
            GameResult(board, leg, 1, (0, 0), (0, 1), (Tally(),) * plan.players, b"")
            for board in range(plan.boards)
            for leg in range(plan.legs)
        ]
        reports = tuple(BotReport(None, "", 0, t.decisions, (), t) for t in work.progress.bots)
        finish_match(work.job, Outcome(Record(plan, games), reports, work.seconds))
