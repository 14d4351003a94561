"""Trying a bot against a house bot. A trial makes no version, and only its author sees it."""

import io
import re
import zlib
from typing import BinaryIO

from django.conf import settings
from django.db import transaction
from django.utils import timezone

from arena.house import HOUSE_BOTS
from arena.referee.match import new_seed
from arena.rules.revisions import write_rules
from sandbox.bundle import Bundle
from sandbox.host.check import call_warnings, explain_fault, first_fault
from sandbox.host.report import Outcome
from sandbox.intake import IntakeError, read_upload
from sandbox.limits import MIB
from uno_arena.accounts.models import User
from uno_arena.core.errors import InvalidError
from uno_arena.core.rate_limits import spend
from uno_arena.core.text import storable
from uno_arena.entrants.access import check_may_enter
from uno_arena.jobs import leases
from uno_arena.jobs.dispatcher import add_job
from uno_arena.jobs.models import Job, share_of
from uno_arena.jobs.queues import Queue
from uno_arena.leagues.models import League
from uno_arena.matches.records import pack_notes
from uno_arena.practice.models import Trial
from uno_arena.practice.storing import store_match

OWN_NAME = "your bot"
#: Enough that a bot which wins two games in three seldom loses its trial.
GAMES = 40
#: These think for longer, and a trial should still take only a few seconds.
GAMES_AGAINST = {"search": 4, "master": 10}

_LONGEST_MESSAGE = 8000
_LINE = re.compile(r'bot\.py"?, line (\d{1,9})')


def start_trial(
    user: User, league: League, opponent: str, stream: BinaryIO, filename: str
) -> Trial:
    """Queue a trial. If the file can't be used, it is over at once and its message says why."""
    check_may_enter(user, league)
    if opponent not in HOUSE_BOTS:
        raise InvalidError(f"Choose a house bot: {', '.join(HOUSE_BOTS)}.", field="opponent")
    spend("trials", user.pk, settings.TRIALS_PER_HOUR)
    limits = league.sandbox_limits
    trial = Trial(
        league=league,
        user=user,
        seed=new_seed(),
        rules=write_rules(league.rule_set),
        names=[OWN_NAME, *[opponent] * (league.bots_per_match - 1)],
        games=2 * GAMES_AGAINST.get(opponent, GAMES) // league.players or 1,
    )
    data = io.BytesIO(stream.read(limits.upload_mib * MIB + 1))
    try:
        trial.packed_bundle = zlib.compress(read_upload(data, filename, limits).pack())
    except IntakeError as error:
        trial.status, trial.packed_bundle = Trial.Status.OVER, b""
        trial.message, trial.line = _placed(str(error))
    with transaction.atomic():
        trial.save()
        if trial.status == Trial.Status.WAITING:
            share, needs = share_of(user.pk), league.needs
            add_job(Job.Kind.TRIAL, trial.pk, queue=Queue.INTERACTIVE, share=share, needs=needs)
    return trial


def finish_trial(job: Job, bundle: Bundle, outcome: Outcome) -> None:
    report = outcome.reports[0]
    fault = first_fault(report)
    if report.failure:
        trouble = report.cause
    elif fault:
        limits = Trial.objects.get(pk=job.subject).league.sandbox_limits
        trouble = explain_fault(fault, bundle, limits)
    else:
        trouble = "\n".join(call_warnings(report))
    message, line = _placed(trouble)
    with transaction.atomic():
        match = store_match(Trial.objects.get(pk=job.subject), outcome.record)
        _end(job, message, line=line, match=match, notes=pack_notes(report.notes))
        leases.finish(job)


@transaction.atomic
def trial_failed(job: Job) -> None:
    if leases.is_last_attempt(job):
        _end(job, "The site's machines failed at this trial. It says nothing of your bot.")
    leases.fail(job)


def _end(job: Job, message: str, **results: object) -> None:
    over = {"status": Trial.Status.OVER, "packed_bundle": b"", "changed_at": timezone.now()}
    Trial.objects.filter(pk=job.subject).update(message=message, **over, **results)


def _placed(message: str) -> tuple[str, int | None]:
    """A message that can be stored, and the line of the editor's file that it first names."""
    place = _LINE.search(message)
    return storable(message, _LONGEST_MESSAGE), int(place[1]) if place else None
