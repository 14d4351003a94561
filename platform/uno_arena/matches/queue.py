"""A match and its job: queueing it, starting it, and putting it back when it is cut short."""

from collections.abc import Collection, Mapping, Sequence

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from arena.referee import match as plans
from arena.rules.revisions import revision_of, write_rules
from uno_arena.bots.models import Version
from uno_arena.bots.speed import is_slow
from uno_arena.core.errors import ConflictError
from uno_arena.core.text import storable
from uno_arena.jobs import leases
from uno_arena.jobs.dispatcher import add_job, cancel_jobs
from uno_arena.jobs.models import KERNEL, SITE, Job, rules_revision
from uno_arena.jobs.queues import Queue
from uno_arena.leagues.models import League, lock_league
from uno_arena.matches import pacing
from uno_arena.matches.models import Match, Seat

Status = Match.Status
# A slow challenge can last for an hour, so it yields to the slow bots that are being placed.
_SLOW_CHALLENGE = Job.Priority.NORMAL
_UNSTARTED: dict[str, object] = {
    "status": Status.QUEUED,
    "started_at": None,
    "progress": 0,
    "wins_so_far": [],
    "seconds": 0,
}


@transaction.atomic
def queue_match(
    league: League,
    versions: Sequence[Version],
    *,
    kind: Match.Kind = Match.Kind.LADDER,
    rated: bool = True,
    fillers: Collection[int] = (),
    games: int | None = None,
    repeats_deals: bool = True,
    seed: str | None = None,
    priority: int = Job.Priority.PROMPT,
    share: str = SITE,
    staff_only: bool = False,
) -> Match:
    """Queue a match, with its own copy of the rules and limits. `fillers` go unrated."""
    names = tuple(str(version.pk) for version in versions)
    plan = plans.Match(
        seed or plans.new_seed(),
        league.rule_set,
        names,
        games or league.games_per_match,
        repeats_deals,
    )
    limits = league.limits if repeats_deals else pacing.limits_for_one_leg(league).as_dict()
    match = league.matches.create(
        kind=kind,
        rated=rated,
        staff_only=staff_only,
        seed=plan.seed,
        commitment=plans.commitment(plan.seed),
        rules=write_rules(plan.rules),
        revision=revision_of(plan.rules),
        limits=limits,
        games=plan.games,
        repeats_deals=repeats_deals,
    )
    Seat.objects.bulk_create(
        Seat(match=match, position=place, version=version, rated=rated and place not in fillers)
        for place, version in enumerate(versions)
    )
    # Bots that simulate play worse without the kernel, so their results would depend on luck.
    needs = [rules_revision(match.revision)] + ([] if kind == Match.Kind.CHALLENGE else [KERNEL])
    needs += league.needs
    queue = pacing.queue_for([version.seconds_per_game or 0 for version in versions], plan.games)
    if kind == Match.Kind.CHALLENGE and queue == Queue.SLOW:
        priority = _SLOW_CHALLENGE
    add_job(Job.Kind.MATCH, match.pk, queue=queue, share=share, priority=priority, needs=needs)
    return match


@transaction.atomic
def start_match(job: Job) -> None:
    Match.objects.filter(pk=job.subject).update(status=Status.RUNNING, started_at=timezone.now())
    leases.renew(job)


def note_progress(job: Job, games: int, wins: Sequence[int], seconds: float) -> None:
    """It opens no transaction, so a worker that freezes here holds no lock."""
    leases.renew(job)
    running = Match.objects.filter(pk=job.subject, status=Status.RUNNING)
    running.update(progress=games, wins_so_far=wins, seconds=seconds)


@transaction.atomic
def hand_back(job: Job) -> None:
    """Put a match back unplayed, in its old place, with nothing counted against it."""
    Match.objects.filter(pk=job.subject).update(**_UNSTARTED)
    leases.hand_back(job)


@transaction.atomic
def move_to_slow(job: Job, speeds: Mapping[Version, float]) -> None:
    """Start a match again in the slow queue, on the same deals. `speeds` are as it showed them.

    Its slow bots stay slow, so that none can get a second try more than once. A challenge marks
    only the challenger's own bot, since a challenger could set out to frame a rival.
    """
    match = Match.objects.get(pk=job.subject)
    lock_league(match.league_id)
    Match.objects.filter(pk=match.pk).update(**_UNSTARTED)
    slow = {version.pk: speed for version, speed in speeds.items() if is_slow(speed)}
    if match.kind == Match.Kind.CHALLENGE:
        job.priority, own = _SLOW_CHALLENGE, match.seats.get(position=0).version_id
        slow = {own: slow[own]} if own in slow else {}
    leases.hand_back(job, queue=Queue.SLOW, priority=job.priority)
    for pk, speed in slow.items():
        Version.objects.filter(pk=pk).update(seconds_per_game=speed, stays_slow=True)
    for queued in Match.objects.filter(status=Status.QUEUED).with_seat(version__in=slow):
        _requeue_as_slow(queued)


def _requeue_as_slow(match: Match) -> None:
    """On the ladder, a far slower bot's entrant pays. Who asks for any other match always does."""
    unstarted = Job.objects.unfinished().of(Job.Kind.MATCH, match.pk).filter(lease=None)
    if job := unstarted.first():
        if match.kind == Match.Kind.LADDER:
            versions = [seat.version for seat in match.seats.select_related("version__bot")]
            speeds = [version.seconds_per_game or 0 for version in versions]
            job.share = pacing.ladder_share(job.share, [one.bot.share for one in versions], speeds)
        elif match.kind == Match.Kind.CHALLENGE:
            job.priority = _SLOW_CHALLENGE
        unsent = {"state": Job.State.WAITING, "lease_until": None}
        unstarted.update(queue=Queue.SLOW, share=job.share, priority=job.priority, **unsent)


@transaction.atomic
def match_failed(job: Job, host_error: str) -> None:
    """Record that the host failed, not a bot. The attempt is dropped and made again.

    After the last attempt the match stays void until an admin retries it.
    """
    changes = {**_UNSTARTED, "host_error": storable(host_error, 2000)}
    if leases.is_last_attempt(job):
        changes["status"] = Status.VOID
        changes["void_reason"] = f"The site's machines failed at it {leases.MAX_ATTEMPTS} times."
    Match.objects.filter(pk=job.subject).update(**changes)
    leases.fail(job)


def retryable() -> QuerySet[Match]:
    """The matches that hosts gave up on. One cancelled, or with a public seed, stays void."""
    return Match.objects.filter(status=Status.VOID).with_job(state=Job.State.FAILED)


@transaction.atomic
def retry_match(match: Match) -> None:
    league = lock_league(match.league_id)
    if match.rated and (league.sealed_at or match.rule_set != league.rule_set):
        raise ConflictError("The league has ended or changed its rules since this match was made.")
    fresh = {**_UNSTARTED, "void_reason": "", "queued_at": timezone.now()}
    if not retryable().filter(pk=match.pk).update(**fresh):
        raise ConflictError("Only a match that is void because its hosts failed can be retried.")
    job = Job.objects.of(Job.Kind.MATCH, match.pk).get(state=Job.State.FAILED)
    cancel_jobs(Job.Kind.MATCH, [match.pk])
    queue, share, needs = Queue(job.queue), job.share, job.needs
    add_job(Job.Kind.MATCH, match.pk, queue=queue, share=share, priority=job.priority, needs=needs)
    match.refresh_from_db()
