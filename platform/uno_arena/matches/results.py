"""Storing a match's result, and taking one back."""

from collections.abc import Sequence
from operator import gt, lt

from django.db import transaction
from django.utils import timezone

from arena.records.record import Record
from sandbox.host.report import Outcome
from uno_arena.bots.lifecycle import track_failures
from uno_arena.bots.models import Version
from uno_arena.bots.speed import is_slow, seconds_per_game
from uno_arena.core.text import storable
from uno_arena.jobs import leases
from uno_arena.jobs.dispatcher import cancel_jobs
from uno_arena.jobs.models import Job
from uno_arena.leagues.models import lock_league
from uno_arena.matches.careers import add_to_careers, recount_careers
from uno_arena.matches.models import TALLIES, Match, StoredNotes, StoredRecord
from uno_arena.matches.records import pack_notes

_COUNTED_BY_REFEREE = set(TALLIES) - {"games", "decisions", "cpu_seconds"}


def finish_match(job: Job, outcome: Outcome) -> None:
    """Store all of a result or, if the lease has been lost, raise and store none."""
    match = Match.objects.get(pk=job.subject)
    seats = list(match.seats.select_related("version__bot"))
    for seat, totals, report in zip(seats, outcome.record.totals(), outcome.reports, strict=True):
        for tally in _COUNTED_BY_REFEREE:
            setattr(seat, tally, getattr(totals, tally))
        seat.games = match.games
        seat.decisions, seat.cpu_seconds = report.decisions, report.cpu_seconds
        seat.failure, seat.cause = report.failure or "", storable(report.cause)
    # Packed first, because on SQLite the transaction keeps every other writer waiting.
    record = StoredRecord(match=match, data=outcome.record.pack())
    notes = [
        StoredNotes(seat=seat, data=pack_notes(report.notes))
        for seat, report in zip(seats, outcome.reports, strict=True)
        if report.notes and not seat.version.erased
    ]
    with transaction.atomic():
        league = lock_league(match.league_id)
        Match.objects.filter(pk=match.pk).update(
            status=Match.Status.FINISHED,
            finished_at=timezone.now(),
            progress=match.games,
            rounds=outcome.record.rounds,
            seconds=outcome.seconds,
            packed_ranks=pack_ranks(outcome.record),
        )
        leases.finish(job)
        record.save(force_insert=True)
        StoredNotes.objects.bulk_create(notes)
        for seat in seats:
            seat.save(update_fields=[*TALLIES, "failure", "cause"])
        rated = [seat for seat in seats if seat.rated]
        add_to_careers(rated)
        for seat in rated:
            track_failures(seat.version, seat.failure)
            report = outcome.reports[seat.position]
            seconds = max(report.time.seconds, report.cpu_seconds)
            speed = seconds_per_game(seconds, games=match.games, legs=outcome.record.match.legs)
            measured = Version.objects.filter(pk=seat.version_id)
            if not is_slow(speed):
                measured = measured.filter(stays_slow=False)
            measured.update(seconds_per_game=speed)
        if league.rules_fixed_at is None and not all(seat.version.bot.house for seat in rated):
            league.rules_fixed_at = timezone.now()
            league.save(update_fields=["rules_fixed_at"])


@transaction.atomic
def void_match(match: Match, reason: str) -> bool:
    """Cancel a match at any stage. True if the ratings hold its result, so need rebuilding.

    A worker that is playing it loses its lease, and stops.
    """
    lock_league(match.league_id)
    match.refresh_from_db()
    applied = match.status == Match.Status.FINISHED and match.rating_order is not None
    Match.objects.filter(pk=match.pk).update(status=Match.Status.VOID, void_reason=storable(reason))
    cancel_jobs(Job.Kind.MATCH, [match.pk])
    if match.played:
        recount_careers(match.seats.filter(rated=True).values_list("version", flat=True))
    match.refresh_from_db()
    return applied


def pack_ranks(record: Record) -> bytes:
    return bytes(rank for game in record.ranks() for rank in game)


def compare_ranks(own: Sequence[int], other: Sequence[int]) -> tuple[int, int]:
    """Count the games in which the first bot finished ahead of the second, and behind."""
    return sum(map(lt, own, other)), sum(map(gt, own, other))
