"""Keep each league's flags up to date, in steps that a worker takes when it has nothing else.

A step takes the fingerprint of one version or handout. When none is left to take, a last step
compares them all and reads the results.
"""

import hashlib
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from datetime import timedelta

from django.db import transaction
from django.db.models import Count, Max
from django.utils import timezone

from uno_arena.bots.models import Version
from uno_arena.flags.copies import copy_flags
from uno_arena.flags.fingerprints import (
    method_of,
    protected,
    screened,
    source_only,
    to_play_on,
    unread_handouts,
    without_fingerprint,
)
from uno_arena.flags.models import Fingerprint, Flag, Handout, Screening
from uno_arena.flags.thrown import thrown_flags
from uno_arena.jobs import leases
from uno_arena.jobs.dispatcher import add_job
from uno_arena.jobs.models import Job
from uno_arena.jobs.queues import Queue
from uno_arena.ladder.models import Ladder
from uno_arena.ladder.standings import listed
from uno_arena.leagues.models import League, lock_league
from uno_arena.matches.models import Match

#: How long a league is left alone between screenings, unless its staff ask.
REST = timedelta(minutes=10)


@dataclass(frozen=True)
class Findings:
    """The flags that a league should have, and a digest of what they rest on."""

    flags: Sequence[Flag]
    basis: str
    near: Collection[int]  #: The versions that were nearly flagged.


def queue_screenings() -> None:
    """Queue each league, open or closed, that has rested and in which something has changed."""
    new = League.objects.filter(screening=None)
    Screening.objects.bulk_create([Screening(league=each) for each in new], ignore_conflicts=True)
    rested = Screening.objects.filter(due=False, turn_at__lte=timezone.now() - REST)
    for screening in rested.select_related("league"):
        Screening.objects.filter(pk=screening.pk).update(turn_at=timezone.now())
        if _is_stale(screening):
            _make_due(screening)


def hurry(league: League) -> Screening:
    """Queue a league now if its flags are out of date, because somebody is waiting for them."""
    screening, _ = Screening.objects.get_or_create(league=league)
    if not screening.due and _is_stale(screening):
        _make_due(screening)
    return screening


def next_subject(screening: Screening) -> Version | Handout | None:
    """The code whose fingerprint is the next step. None if the next step is to compare."""
    if handout := unread_handouts(screening).first():
        return handout
    # A long backlog, or uploads that keep coming, must not put every flag off.
    if screening.turn_at - screening.due_since > REST:
        return None
    return without_fingerprint(screening).first()


def compare(screening: Screening, give_way: Callable[[], None] = lambda: None) -> Findings:
    """Work out a league's flags. `give_way` is called often, and may wait or raise."""
    basis = _basis(screening)  # First, so that whatever changes meanwhile makes it stale.
    copies, near = copy_flags(screening, give_way)
    return Findings([*copies, *thrown_flags(screening.league, give_way)], basis, near)


@transaction.atomic
def store_fingerprint(job: Job, fingerprint: Fingerprint | Handout) -> None:
    """End a step. Raises `LeaseLostError`, and stores nothing, if it is no longer this worker's."""
    league = lock_league(job.subject)
    _end_step(job, due=True)
    # It may have been removed meanwhile, or its owner's account deleted.
    rows = league.handouts.all() if isinstance(fingerprint, Handout) else screened(league)
    if rows.filter(pk=fingerprint.pk).exists():
        fingerprint.save()


@transaction.atomic
def store_findings(job: Job, findings: Findings) -> None:
    """End the last step. A flag that no longer holds goes, unless staff have dismissed it."""
    league, now = lock_league(job.subject), timezone.now()
    screening = Screening.objects.get(pk=job.subject)
    near = Fingerprint.objects.filter(pk__in=findings.near, longer=False)
    near.filter(method=method_of(screening)).update(longer=True, method=to_play_on(screening))
    # Some code may be in the basis, but have no fingerprint yet.
    due = without_fingerprint(screening).exists() or unread_handouts(screening).exists()
    _end_step(job, due=due, due_since=now, compared_at=now, compared=findings.basis)
    kept = set(screened(league).values_list("pk", flat=True))  # Accounts can be deleted meanwhile.
    known = {(flag.kind, flag.subject): flag for flag in league.flags.all()}
    found = {
        (flag.kind, flag.subject): flag
        for flag in findings.flags
        if kept.issuperset(flag.version_ids)
    }
    Flag.objects.bulk_create([flag for key, flag in found.items() if key not in known])
    bots = dict(league.versions.values_list("pk", "bot"))
    excused = [flag for flag in known.values() if flag.dismissed_at and flag.kind == Flag.Kind.COPY]
    cleared = {bots[pk] for flag in excused for pk in flag.version_ids}
    for key, flag in known.items():
        if key in found:
            named = {bots[pk] for pk in found[key].version_ids}
            _update(flag, found[key], grown=flag.kind == Flag.Kind.COPY and not named <= cleared)
        elif not flag.dismissed_at:
            flag.delete()


def step_failed(job: Job) -> None:
    """Count a failure of the host's. In the end, pass over the step, so that it blocks no other."""
    screening = Screening.objects.get(pk=job.subject)
    if not leases.is_last_attempt(job):
        leases.fail(job)
    elif subject := next_subject(screening):
        store_fingerprint(job, source_only(screening, subject))
    else:
        _end_step(job, due=False)


@transaction.atomic
def _make_due(screening: Screening) -> None:
    screening.due, screening.due_since = True, timezone.now()
    screening.save(update_fields=["due", "due_since"])
    _add_step(screening.pk)


@transaction.atomic
def _end_step(job: Job, *, due: bool, **changes: object) -> None:
    Screening.objects.filter(pk=job.subject).update(due=due, turn_at=timezone.now(), **changes)
    leases.finish(job)
    if due:
        _add_step(job.subject)


def _add_step(league: int) -> None:
    """Each league has a share of its own, so that a large one keeps no other waiting."""
    share, priority = f"league:{league}", Job.Priority.BACKGROUND
    needs = League.objects.get(pk=league).needs
    add_job(
        Job.Kind.SCREENING, league, queue=Queue.SLOW, share=share, priority=priority, needs=needs
    )


def _update(known: Flag, flag: Flag, *, grown: bool) -> None:
    """A dismissal stands until other versions make a stronger case, or its group has grown."""
    same_versions = {known.version_id, known.other_id} == {flag.version_id, flag.other_id}
    if known.dismissed_at and (grown or not same_versions):
        if flag.strength <= known.strength and not grown:
            return
        known.dismissed_at, known.dismissed_by, known.raised_at = None, None, timezone.now()
    elif same_versions and known.evidence == flag.evidence:
        return
    known.version_id, known.other_id = flag.version_id, flag.other_id
    known.strength, known.evidence = flag.strength, flag.evidence
    known.save()


def _is_stale(screening: Screening) -> bool:
    entered = screened(screening.league).filter(bot__house=False).exists()
    return entered and screening.compared != _basis(screening)


def _basis(screening: Screening) -> str:
    league = screening.league
    sets = screened(league), protected(league), listed(league), league.handouts.all()
    finished = league.matches.filter(status=Match.Status.FINISHED).exclude(kind=Match.Kind.PRACTICE)
    basis = (
        method_of(screening),
        [rows.aggregate(count=Count("pk"), last=Max("pk")) for rows in (*sets, finished)],
        list(Ladder.objects.filter(league=league).values_list("applied", "rewinds")),
    )
    return hashlib.sha256(repr(basis).encode()).hexdigest()
