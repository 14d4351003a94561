"""Move tournaments on or stop them. A grading run's marks are stored as it ends."""

from django.db import transaction

from uno_arena.accounts.models import User
from uno_arena.classroom.grading import record_results
from uno_arena.core.outages import logging_faults
from uno_arena.leagues.access import require_staff
from uno_arena.matches.models import Match
from uno_arena.tournaments import running
from uno_arena.tournaments.models import Tournament


def advance(*, workers: int) -> list[Match]:
    """Advance every running tournament, and return the matches that this queues.

    Any number of processes may call it at once. A fault in one tournament is logged, and the
    others go on.
    """
    queued = []
    for tournament in Tournament.objects.filter(status=Tournament.Status.RUNNING).order_by("pk"):
        with logging_faults(tournament=tournament.pk):
            with transaction.atomic():
                matches = running.advance(tournament, workers=workers)
                record_results(tournament)
            queued += matches
    return queued


@transaction.atomic
def cancel(actor: User, tournament: Tournament) -> None:
    require_staff(actor, tournament.league)
    running.cancel(tournament)
    record_results(tournament)
