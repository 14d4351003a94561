"""Deleting an account, which reaches into every app."""

from django.db import transaction
from django.utils import timezone

from uno_arena.accounts.models import User
from uno_arena.accounts.users import anonymise
from uno_arena.bots.lifecycle import withdraw
from uno_arena.bots.models import FinalEntry, Upload, Version
from uno_arena.core.errors import ConflictError
from uno_arena.flags.review import forget
from uno_arena.leagues.models import League, lock_league
from uno_arena.matches.models import Match, Seat, StoredNotes
from uno_arena.matches.results import void_match


@transaction.atomic
def delete_account(user: User) -> None:
    """Erase the person, their code and its output. Bots' names, results and ratings stay.

    Their bots are retired, which takes none out of the record of a season that has ended.
    """
    admins = User.objects.filter(is_superuser=True, is_active=True)
    if user.is_admin and not admins.exclude(pk=user.pk).exists():
        raise ConflictError("You are the site's only admin. Make someone else one first.")
    versions = Version.objects.filter(bot__owner=user)
    leagues = League.objects.filter(pk__in=versions.values("league")).order_by("pk")
    for pk in leagues.values_list("pk", flat=True):
        lock_league(pk)
    withdraw(versions, "Its owner's account has been deleted.")
    versions.filter(status=Version.Status.CHECKING).update(
        status=Version.Status.REJECTED, lease=None, lease_until=None, checked_at=timezone.now()
    )
    seats = Seat.objects.filter(version__in=versions)
    # A tournament needs its result, and gets it: a version with no code forfeits.
    casual = [Match.Kind.LADDER, Match.Kind.CHALLENGE]
    for match in Match.objects.pending().filter(kind__in=casual, pk__in=seats.values("match")):
        void_match(match, "An entrant's account was deleted.")

    StoredNotes.objects.filter(seat__in=seats).delete()
    seats.exclude(cause="").update(cause="")
    Upload.objects.filter(version__in=versions).update(data=b"", packed_bundle=b"", check_output="")
    versions.update(message="", warnings=[], filename="deleted")
    forget(user)
    FinalEntry.objects.filter(owner=user).delete()
    user.roster_entries.all().delete()
    user.memberships.all().delete()
    anonymise(user)
