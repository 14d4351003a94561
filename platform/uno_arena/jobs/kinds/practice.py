"""The jobs that a person waits for: a trial match, and the bots' side of a game by hand."""

import zlib
from contextlib import ExitStack
from time import monotonic, sleep

from sandbox.backends import Backend
from sandbox.bundle import Bundle
from sandbox.host.match import play_match
from sandbox.host.watchdog import POLL_SECONDS
from uno_arena.bots.house import leagues_house_bundle
from uno_arena.bots.uploads import bundle_of
from uno_arena.jobs.dispatcher import dispatch
from uno_arena.jobs.models import Job, Worker
from uno_arena.jobs.work import Work
from uno_arena.practice import by_hand, trials
from uno_arena.practice.live_game import LiveGame
from uno_arena.practice.models import PracticeGame, Trial
from uno_arena.practice.seated import SandboxedSeat, seat_in_sandbox

#: Between moves, a game's sandboxes wait frozen for this long.
WAIT_SECONDS = 120.0
#: A game whose bots think for longer than this joins the queue again for each reply.
_QUICK_REPLY_SECONDS = 0.5


class PlayTrial(Work):
    quick_seconds = 15.0

    def run(self, backend: Backend) -> None:
        trial = Trial.objects.get(pk=self.job.subject)
        own, plan = Bundle.unpack(zlib.decompress(trial.packed_bundle)), trial.plan
        bundles = [
            own,
            *[leagues_house_bundle(trial.league, trial.opponent)] * (len(plan.bots) - 1),
        ]
        limits = trial.league.sandbox_limits
        outcome = play_match(plan, bundles, backend, limits, control=self, find_returns=True)
        self.store(trials.finish_trial, own, outcome)

    def fail(self, cause: str) -> None:
        trials.trial_failed(self.job)


class ReplyByHand(Work):
    """Replies for a game's uploaded bots, and then rests with them until the person moves."""

    def run(self, backend: Backend) -> None:
        practice = PracticeGame.objects.get(pk=self.job.subject)
        if practice.status != PracticeGame.Status.WAITING:  # Its last worker died as it rested.
            self.store(by_hand.let_go)
            return
        with ExitStack() as stack:
            limits = practice.league.sandbox_limits
            seats = {
                seat: stack.enter_context(
                    seat_in_sandbox(practice.plan, seat, bundle_of(version), backend, limits, self)
                )
                for seat, version in practice.uploaded.items()
            }
            self._reply(practice, seats)
            dispatch()  # A resting job counts against no cap.
            while self._wait_for_a_move(practice, seats):
                if self._reply(practice, seats) > _QUICK_REPLY_SECONDS:
                    break
            self.store(by_hand.let_go)

    def fail(self, cause: str) -> None:
        by_hand.game_failed(self.job)

    def _reply(self, practice: PracticeGame, seats: dict[int, SandboxedSeat]) -> float:
        """Play until it is the person's turn, and return how long that took."""
        began, game = monotonic(), LiveGame(practice)
        game.play_bots(lambda seat: seats[seat].choose(game.record()))
        self.store(by_hand.store_reply, practice, game)
        return monotonic() - began

    def _wait_for_a_move(self, practice: PracticeGame, seats: dict[int, SandboxedSeat]) -> bool:
        deadline = monotonic() + WAIT_SECONDS
        while monotonic() < deadline and practice.status != PracticeGame.Status.OVER:
            sleep(POLL_SECONDS)
            self.check_in()
            for seat in seats.values():
                seat.check_limits()
            practice.refresh_from_db(fields=["status", "choices"])
            if practice.status == PracticeGame.Status.WAITING:
                return True
            if self._pool_is_full():
                break
        return False

    def _pool_is_full(self) -> bool:
        """A resting job leaves then, so that it never keeps another job from a slot."""
        held = Job.objects.unfinished().filter(worker=self.job.worker, lease__isnull=False).count()
        return Worker.objects.filter(name=self.job.worker, slots__lte=held).exists()
