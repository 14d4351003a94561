"""Grading that needs nobody: a run starts at the deadline, and takes each later entry once final.

An entrant has two moments. At its deadline, the entry that is on time is graded. At the end of its
late window, so is any that came late.
"""

from collections.abc import Iterable
from dataclasses import replace
from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import Exists, F, OuterRef, Q, QuerySet
from django.utils import timezone

from uno_arena.accounts.models import User
from uno_arena.accounts.users import house_user
from uno_arena.bots.entries import entry_in_time
from uno_arena.bots.models import Version
from uno_arena.classroom.grading import first_marks, grade
from uno_arena.classroom.models import NOT_FINAL, Criterion, Mark
from uno_arena.classroom.participants import Participant, students
from uno_arena.classroom.runs import draft_run
from uno_arena.core.outages import logging_faults
from uno_arena.entrants.access import deadline_of, entrant_of
from uno_arena.entrants.deadlines import days_late
from uno_arena.entrants.models import Entrant
from uno_arena.leagues.models import League, Membership, last_moment, lock_league
from uno_arena.tournaments.models import Tournament
from uno_arena.tournaments.planning import save_plan

#: An upload that came just in time may take this long to be read and stored.
GRACE = timedelta(seconds=5)
# A run that is no snapshot, even if the deadline has been moved since.
_IS_FINAL = Q(graded_until__isnull=False) | Q(
    format=Tournament.Kind.GRADING, started_at__gt=F("league__closes_at")
)


def grade_what_is_due(leagues: QuerySet[League]) -> None:
    """Any number of processes may call it at once. With nothing to do, it takes no lock."""
    now = timezone.now() - GRACE
    closed = leagues.filter(closes_at__lt=now, archived_at=None)
    taking = Tournament.objects.exclude(graded_until=None)
    uploaded = Version.objects.active().filter(
        league=OuterRef("pk"), bot__house=False, bot__by_staff=False
    )
    for league in closed.filter(
        Exists(Criterion.objects.filter(league=OuterRef("pk"))),
        Exists(uploaded),
        ~Exists(Tournament.objects.filter(_IS_FINAL, league=OuterRef("pk"))),
        grades_at_deadline=True,
    ):
        with logging_faults(league=league.slug):
            _start(league, now)
    # Once a run has looked after its season's end, only an extension can bring it more.
    behind = Q(league__sealed_at=None) | Q(league__sealed_at__gt=F("graded_until") - GRACE)
    for run in taking.filter(behind, league__in=closed).exclude(status=Tournament.Status.CANCELLED):
        with logging_faults(tournament=run.pk):
            if run.league.sealed_at or _moments_due(run, now):
                _catch_up(run, now)


@transaction.atomic
def _start(league: League, now: datetime) -> None:
    deadline, _ = _moments(None, league)
    if deadline > now or _is_checking(league, [deadline]):
        return
    league = lock_league(league.pk)
    if league.tournaments.filter(_IS_FINAL).exists():
        return
    people = {user: _as_due(person, league, now) for user, person in students(league).items()}
    teachers = league.memberships.filter(role=Membership.Role.STAFF, assistant=False)
    teacher = teachers.order_by("pk").first()
    plan = draft_run(teacher.user if teacher else house_user(), league, league.name, people)
    # Not `now`: a later entry may be in its check, and is then taken up as late work.
    plan.tournament.graded_until = deadline
    first_marks(save_plan(plan), people)


@transaction.atomic
def _catch_up(run: Tournament, now: datetime) -> None:
    league = lock_league(run.league_id)
    run.refresh_from_db()
    run.league, moments = league, _moments_due(run, now)
    if _is_checking(league, moments):
        return
    marks, due = {mark.user_id: mark for mark in run.marks.all()}, dict[User, Participant]()
    for user, person in students(league).items() if moments else ():
        if not moments.isdisjoint(_moments(person.entrant, league)):
            person = _as_due(person, league, now)
            if _is_news(person, marks.get(user.pk) or Mark(), run):
                due[user] = person
    if due:
        grade(house_user(), run, due)
    Tournament.objects.filter(pk=run.pk).update(graded_until=now)


def _moments_due(run: Tournament, now: datetime) -> set[datetime]:
    """The moments that have passed since the run last looked, or that a mark still waits for."""
    league = run.league
    assert run.graded_until
    entrants = [None, *league.entrants.exclude(deadline=None)]
    moments = {at for each in entrants for at in _moments(each, league) if at > run.graded_until}
    # An extension may have been withdrawn, which moves its moments back past the last look.
    waiting = run.marks.filter(status=NOT_FINAL, awaited=None)
    enrolled = league.memberships.filter(role=Membership.Role.ENTRANT).values("user")
    for mark in waiting.filter(user__in=enrolled).select_related("user"):
        moments.add(_moments(entrant_of(mark.user, league), league)[-1])
    return {moment for moment in moments if moment <= now}


def _moments(entrant: Entrant | None, league: League) -> tuple[datetime, datetime]:
    deadline = deadline_of(entrant, league)
    assert deadline
    return last_moment(deadline), last_moment(deadline) + league.late_window


def _is_checking(league: League, moments: Iterable[datetime]) -> bool:
    """Only uploads from before these moments count, so that nobody can put grading off."""
    checking = league.versions.filter(status=Version.Status.CHECKING)
    return any(checking.filter(received_at__lte=moment).exists() for moment in moments)


def _as_due(person: Participant, league: League, now: datetime) -> Participant:
    """The person with what can be graded of theirs by now, which is no entry that may change."""
    (deadline, window_end), entry = _moments(person.entrant, league), person.entry
    if deadline > now:
        entry = None
    elif window_end > now and entry and days_late(entry.bot.entrant, league, entry.received_at):
        entry = entry_in_time(entry)
    else:
        return person
    return replace(person, entry=entry, upload_status=person.upload_status if entry else NOT_FINAL)


def _is_news(person: Participant, mark: Mark, run: Tournament) -> bool:
    """Only work that came late changes a mark. A move to another team, for one, must not."""
    entry, closes_at = person.entry, run.league.closes_at
    if mark.status == NOT_FINAL and not mark.awaited_id:
        return person.upload_status != NOT_FINAL
    if entry is None or closes_at is None or entry.pk in (*mark.version_ids, mark.awaited_id):
        return False
    return entry.received_at > min(last_moment(closes_at), run.started_at)
