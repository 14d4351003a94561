"""What each kind of job does."""

from uno_arena.jobs.kinds.checks import CheckUpload
from uno_arena.jobs.kinds.matches import PlayMatch
from uno_arena.jobs.kinds.practice import PlayTrial, ReplyByHand
from uno_arena.jobs.kinds.reviews import ReviewGame
from uno_arena.jobs.kinds.screening import ScreenLeague
from uno_arena.jobs.models import Job
from uno_arena.jobs.work import Work

_KINDS: dict[str, type[Work]] = {
    Job.Kind.CHECK: CheckUpload,
    Job.Kind.MATCH: PlayMatch,
    Job.Kind.TRIAL: PlayTrial,
    Job.Kind.REPLY: ReplyByHand,
    Job.Kind.REVIEW: ReviewGame,
    Job.Kind.SCREENING: ScreenLeague,
}


def work_for(job: Job) -> Work:
    return _KINDS[job.kind](job)
