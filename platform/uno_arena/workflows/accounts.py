"""Deleting an account, or taking someone out of one league. Both reach into every app."""

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from uno_arena.accounts.models import User
from uno_arena.accounts.users import anonymise
from uno_arena.bots.entries import final_entries
from uno_arena.bots.lifecycle import withdraw
from uno_arena.bots.models import Bot, FinalEntry, Upload, Version
from uno_arena.core.errors import ConflictError
from uno_arena.flags.review import forget
from uno_arena.leagues.access import is_staff, require_staff, team_of
from uno_arena.leagues.models import League, lock_league
from uno_arena.matches.models import Match, Seat, StoredNotes
from uno_arena.matches.results import void_match
from uno_arena.practice.models import Table, Trial
from uno_arena.tournaments.models import Adjustment, Tournament
from uno_arena.workflows.teams import change_owner, take_out_of_team


def leagues_keeping_work(user: User) -> QuerySet[League]:
    """The classes that keep what this student handed in, even if the account is deleted.

    A league is a class to those on its roster, and to everyone if it is private or has graded.
    """
    graded = Tournament.objects.filter(format=Tournament.Kind.GRADING).values("league")
    is_class = Q(public=False) | Q(pk__in=graded) | Q(pk__in=user.roster_entries.values("league"))
    handed_in = League.objects.filter(pk__in=Bot.objects.owned_by(user).values("league"))
    staffed = user.memberships.filter(role="staff").values("league")
    return handed_in.filter(is_class).exclude(pk__in=staffed).order_by("pk")


@transaction.atomic
def delete_account(user: User) -> None:
    """Erase the person, their code and its output. Bots' names, results and ratings stay.

    So does a class's record of their work, and a team keeps its bots. Their own are retired,
    which takes none out of the record of a season that has ended.
    """
    admins = User.objects.filter(is_superuser=True, is_active=True)
    if user.is_admin and not admins.exclude(pk=user.pk).exists():
        raise ConflictError("You are the site's only admin. Make someone else one first.")
    traces = (user.bots, user.memberships, user.roster_entries)
    for pk in sorted({pk for rows in traces for pk in rows.values_list("league", flat=True)}):
        league = lock_league(pk)
        if leagues_keeping_work(user).filter(pk=pk).exists():
            _keep_record(league, user)
        else:
            _leave(league, user, "Its owner's account has been deleted.")
            _erase_work(league, user)
    for practice in (Table, Trial):
        practice.objects.filter(user=user).delete()
    anonymise(user)


@transaction.atomic
def remove_from_league(actor: User, league: League, user: User) -> None:
    """Take someone out of a league, and off its roster. A deleted account's work is erased too."""
    require_staff(actor, league)
    league = lock_league(league.pk)
    if is_staff(user, league):
        raise ConflictError(f"{user.username} runs this league, so is not removed here.")
    _leave(league, user, "Its owner was removed from the league.")
    if user.deleted_at:
        _erase_work(league, user)


def _keep_record(league: League, user: User) -> None:
    """Leave a name on the roster, and an entry that can still be graded."""
    league.roster.get_or_create(user=user, defaults={"name": user.username})
    if team := team_of(user, league):
        heir = team.members.filter(user__deleted_at=None).exclude(user=user).first()
        if heir:
            if team.owner_id == user.pk:
                change_owner(team, heir.user)
            return
        user = team.owner
    if entry := final_entries(league, user).get(user.pk):
        FinalEntry.objects.update_or_create(league=league, owner=user, defaults={"version": entry})
    withdraw(league.versions.filter(bot__owner=user), "Its owner's account has been deleted.")


def _leave(league: League, user: User, reason: str) -> None:
    take_out_of_team(league, user)
    versions = league.versions.filter(bot__owner=user)
    withdraw(versions, reason)
    versions.filter(status=Version.Status.CHECKING).update(
        status=Version.Status.REJECTED, lease=None, lease_until=None, checked_at=timezone.now()
    )
    # A tournament needs its result, and gets it: a version with no code forfeits.
    casual = Match.objects.pending().filter(kind__in=[Match.Kind.LADDER, Match.Kind.CHALLENGE])
    for match in casual.with_seat(version__in=versions):
        void_match(match, "An entrant has left the league.")
    FinalEntry.objects.filter(league=league, owner=user).delete()
    league.roster.filter(user=user).delete()
    league.memberships.filter(user=user).delete()


def _erase_work(league: League, user: User) -> None:
    versions = league.versions.filter(bot__owner=user)
    seats = Seat.objects.filter(version__in=versions)
    StoredNotes.objects.filter(seat__in=seats).delete()
    seats.exclude(cause="").update(cause="")
    Upload.objects.filter(version__in=versions).update(data=b"", packed_bundle=b"", check_output="")
    versions.update(message="", warnings=[], filename="deleted")
    forget(versions)
    Adjustment.objects.filter(tournament__league=league, user=user).delete()
