"""A class list, in which each person has an invite of their own."""

from collections.abc import Iterable
from typing import NamedTuple

from django.db import transaction

from uno_arena.accounts.models import User
from uno_arena.core.errors import InvalidError
from uno_arena.core.text import check_fields, storable
from uno_arena.leagues.access import require_staff
from uno_arena.leagues.models import League, RosterEntry, lock_league

MAX_ROSTER = 5000


class Person(NamedTuple):
    name: str = ""
    email: str = ""
    student_id: str = ""


@transaction.atomic
def add_to_roster(actor: User, league: League, people: Iterable[Person]) -> list[RosterEntry]:
    """Add people and return the new rows. Anyone listed already keeps their row and invite."""
    require_staff(actor, league)
    lock_league(league.pk)
    rows = list(league.roster.all())
    listed = {each for row in rows for each in _identifiers(row)}
    added = []
    for person in people:
        row = RosterEntry(
            league=league, **{key: storable(text.strip()) for key, text in person._asdict().items()}
        )
        check_fields(row, "league")
        if (identifiers := _identifiers(row)) and listed.isdisjoint(identifiers):
            listed |= identifiers
            added.append(row)
        if len(rows) + len(added) > MAX_ROSTER:
            raise InvalidError(f"A roster holds at most {MAX_ROSTER:,} people. Split the league.")
    return RosterEntry.objects.bulk_create(added)


def remove_from_roster(actor: User, entry: RosterEntry) -> None:
    """Delete a row, and its invite if unused. Someone who has joined stays a member."""
    require_staff(actor, entry.league)
    entry.delete()


def _identifiers(row: RosterEntry) -> set[tuple[str, str]]:
    """What tells this person apart. Names can be shared, so one counts only as a last resort."""
    given = {"id": row.student_id, "email": row.email}
    identifiers = {(kind, text.casefold()) for kind, text in given.items() if text}
    return identifiers or ({("name", row.name.casefold())} if row.name else set())
