"""Deleting an account, or dropping someone from a class. Both reach into every app."""

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from uno_arena.accounts.models import User
from uno_arena.accounts.users import anonymise
from uno_arena.bots.entries import final_entry
from uno_arena.bots.lifecycle import withdraw
from uno_arena.bots.models import Version
from uno_arena.bots.storage import delete_unused_pieces, erase_uploads
from uno_arena.classroom.models import Course, PlannedTeam, RosterEntry, roster_of
from uno_arena.classroom.teams import form_planned_teams, plan_teams
from uno_arena.core.errors import ConflictError
from uno_arena.entrants.access import entrant_of, team_of
from uno_arena.entrants.models import ALONE, Entrant
from uno_arena.entrants.moves import renew_contacts
from uno_arena.entrants.teams import take_out_of_team
from uno_arena.flags.review import forget
from uno_arena.jobs.dispatcher import cancel_jobs
from uno_arena.jobs.models import Job
from uno_arena.leagues.access import Place, require_teacher, staff_role
from uno_arena.leagues.members import is_last_teacher, join
from uno_arena.leagues.models import League, lock_cohort
from uno_arena.matches.models import Match, Seat, StoredNotes
from uno_arena.matches.results import void_match
from uno_arena.practice.storing import delete_practice
from uno_arena.tournaments.models import Tournament

_CASUAL = (Match.Kind.LADDER, Match.Kind.CHALLENGE, Match.Kind.ESTIMATE)
_DELETED = "Its owner's account has been deleted."


def leagues_keeping_work(user: User) -> QuerySet[League]:
    """The classes that keep this student's uploads and marks, even if the account is deleted.

    A league is a class to those on its roster, and to everyone if it is private or has graded.
    If one assignment of a course keeps their work, all do.
    """
    graded = Tournament.objects.filter(format=Tournament.Kind.GRADING).values("league")
    listed = Q(cohort__in=user.roster_entries.values("cohort"))
    is_class = Q(public=False) | Q(pk__in=graded) | listed
    owned = Entrant.objects.of(user).exclude(bots=None)
    has_work = Q(pk__in=owned.values("league")) | Q(pk__in=user.uploads.values("league"))
    staffed = Q(cohort__in=user.memberships.filter(role="staff").values("cohort"))
    marked = Q(pk__in=user.marks.values("run__league"))
    keeping = League.objects.filter(marked | (is_class & has_work & ~staffed))
    return League.objects.filter(cohort__in=keeping.values("cohort")).order_by("pk")


@transaction.atomic
def delete_account(user: User) -> None:
    """Erase the person, their code and its output. Bots' names, results and ratings stay.

    So does a class's record of their work, and a team keeps its bots. Their own are retired,
    which takes none out of the record of a season that has ended.
    """
    admins = User.objects.filter(is_superuser=True, is_active=True)
    if user.is_admin and not admins.exclude(pk=user.pk).exists():
        raise ConflictError("You are the site's only admin. Make someone else one first.")
    running = League.objects.filter(archived_at=None).values("cohort")
    for course in Course.objects.filter(cohort__memberships__user=user, cohort__in=running):
        if is_last_teacher(user, course):
            raise ConflictError(
                f"You are the only teacher of {course}. Add another, or archive its assignments."
            )
    keeping = set(leagues_keeping_work(user).values_list("cohort", flat=True))
    touched = {*keeping, *user.uploads.values_list("league__cohort", flat=True)}
    for rows in (user.memberships, user.roster_entries):
        touched.update(rows.values_list("cohort", flat=True))
    for cohort in sorted(touched):
        if cohort in keeping:
            RosterEntry.objects.get_or_create(
                cohort_id=cohort, user=user, defaults={"name": user.username}
            )
            for league in lock_cohort(cohort):
                _keep_record(league, user)
        else:
            _erase_from(cohort, user)
    delete_unused_pieces()
    delete_practice(Q(user=user))
    user.drafts.all().delete()
    anonymise(user)


@transaction.atomic
def drop(actor: User, place: Place, user: User) -> None:
    """Take someone out of a league, or of all its course. Their row, uploads and marks stay."""
    require_teacher(actor, place)
    lock_cohort(place.cohort_id)
    if staff_role(user, place):
        raise ConflictError(f"{user.username} runs this league, so is not removed here.")
    take_out(place, user)


def take_out(place: Place, user: User) -> None:
    """As `drop`, for a caller who has checked the right to."""
    leagues = lock_cohort(place.cohort_id)
    user.memberships.filter(cohort=place.cohort_id).delete()
    row = roster_of(place).filter(user=user).first()
    for league in leagues:
        if team := team_of(user, league):
            take_out_of_team(league, user)
            if row:  # If they come back, the roster returns them to it.
                plan_teams(league, [PlannedTeam(row=row, name=team.team_name)])
        own = league.versions.filter(bot__entrant__in=league.entrants.filter(ALONE, contact=user))
        _stop_playing(own, "Its owner has left the league.")


@transaction.atomic
def bring_back(actor: User, place: Place, user: User) -> None:
    """Undo `drop`. Bots that it retired stay retired until someone brings them back."""
    require_teacher(actor, place)
    leagues = lock_cohort(place.cohort_id)
    join(user, place)
    for league in leagues:
        form_planned_teams(league)


@transaction.atomic
def erase_record(actor: User, place: Place, user: User) -> None:
    """Erase the roster row, the uploads and the marks that a class kept of a deleted account."""
    require_teacher(actor, place)
    if not user.deleted_at:
        raise ConflictError("Only the record of a deleted account can be erased.")
    _erase_from(place.cohort_id, user)
    delete_unused_pieces()


def _keep_record(league: League, user: User) -> None:
    """Leave an entry that can still be graded."""
    renew_contacts(league, leaving=user.pk)
    entrant = entrant_of(user, league)
    if entrant and (entry := final_entry(entrant)) and entrant.contact_id == user.pk:
        league.entrants.filter(pk=entrant.pk).update(chosen_entry=entry)
    withdraw(league.versions.filter(bot__entrant__contact=user), _DELETED)


def _erase_from(cohort: int, user: User) -> None:
    for league in lock_cohort(cohort):
        _erase(league, user)
    user.memberships.filter(cohort=cohort).delete()
    user.roster_entries.filter(cohort=cohort).delete()


def _erase(league: League, user: User) -> None:
    """Erase all that is the user's alone. What they uploaded for a team stays while it lasts."""
    take_out_of_team(league, user)
    user.marks.filter(run__league=league).delete()
    abandoned = league.versions.filter(bot__entrant__members=None)
    uploaders = Q(uploaded_by=user) | Q(
        bot__entrant__contact=user, uploaded_by__deleted_at__isnull=False
    )
    baselines = league.criteria.exclude(baseline=None).values("baseline")
    # A teammate's mark may rest on the upload, or a scheme may have it as a baseline.
    versions = abandoned.filter(uploaders, marks=None).exclude(pk__in=baselines)
    _stop_playing(versions, _DELETED)
    league.entrants.filter(chosen_entry__in=versions).update(chosen_entry=None)
    seats = Seat.objects.filter(version__in=versions)
    StoredNotes.objects.filter(seat__in=seats).delete()
    seats.exclude(cause="").update(cause="")
    erase_uploads(versions)
    versions.update(erased=True, message="", warnings=[], filename="deleted")
    forget(versions)


def _stop_playing(versions: QuerySet[Version], reason: str) -> None:
    withdraw(versions, reason)
    checking = list(versions.filter(status=Version.Status.CHECKING).values_list("pk", flat=True))
    versions.filter(pk__in=checking).update(
        status=Version.Status.REJECTED, checked_at=timezone.now()
    )
    cancel_jobs(Job.Kind.CHECK, checking)
    # A tournament needs its result, and gets it: a version with no code forfeits.
    casual = Match.objects.pending().filter(kind__in=_CASUAL)
    for match in casual.with_seat(version__in=versions):
        void_match(match, "An entrant has left the league.")
