"""Move tournaments on or stop them. A grading run's marks are stored as it ends."""

from django.db import transaction
from django.db.models import QuerySet

from uno_arena.accounts.models import User
from uno_arena.classroom.grading import record_results
from uno_arena.classroom.late_work import grade_what_is_due
from uno_arena.core.outages import logging_faults
from uno_arena.leagues.access import require_teacher
from uno_arena.leagues.models import League
from uno_arena.matches.models import Match
from uno_arena.tournaments import running
from uno_arena.tournaments.models import Tournament


def advance(leagues: QuerySet[League] | None = None, *, workers: int) -> list[Match]:
    """Advance the running tournaments of these leagues or of all, and return the matches queued.

    Any number of processes may call it at once. A fault in one tournament is logged, and the
    others go on.
    """
    queued, leagues = [], League.objects.all() if leagues is None else leagues
    grade_what_is_due(leagues)
    under_way = Tournament.objects.filter(league__in=leagues, status=Tournament.Status.RUNNING)
    for tournament in under_way.order_by("pk"):
        with logging_faults(tournament=tournament.pk):
            with transaction.atomic():
                matches = running.advance(tournament, workers=workers)
                while not tournament.is_running and record_results(tournament):
                    matches += running.advance(tournament, workers=workers)
            queued += matches
    return queued


@transaction.atomic
def cancel(actor: User, tournament: Tournament) -> None:
    require_teacher(actor, tournament.league)
    running.cancel(tournament)
    record_results(tournament)
