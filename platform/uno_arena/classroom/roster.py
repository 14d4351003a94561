"""A class list, in which each person has an invite of their own."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from typing import NamedTuple, Self

from django.db import transaction

from uno_arena.accounts.models import User
from uno_arena.classroom.models import RosterEntry
from uno_arena.core.errors import ConflictError, InvalidError
from uno_arena.core.text import check_fields, storable
from uno_arena.entrants.moves import Moves
from uno_arena.leagues.access import require_staff
from uno_arena.leagues.models import League, Membership, lock_league

MAX_ROSTER = 5000

_IDENTIFIERS = ("student_id", "gradebook_id", "email", "login")


class Person(NamedTuple):
    name: str = ""
    email: str = ""
    student_id: str = ""
    gradebook_id: str = ""
    login: str = ""
    section: str = ""
    team: str = ""

    @classmethod
    def of(cls, entry: RosterEntry, team: str = "") -> Self:
        """Read a row. `team` is the one that they are in, which the row does not repeat."""
        person = cls(*(getattr(entry, name) for name in cls._fields))
        return person._replace(team=entry.team or team)

    @property
    def identifiers(self) -> list[tuple[str, str]]:
        """What no two people share, by field. Letter case is ignored, as people type it freely."""
        return [(name, text.lower()) for name in _IDENTIFIERS if (text := getattr(self, name))]


@dataclass(frozen=True)
class Change:
    """Someone on the roster, of whom a new list says more or something else."""

    entry: RosterEntry
    before: Person
    after: Person

    @property
    def differences(self) -> list[tuple[str, str, str]]:
        """Each changed field, with its old and new text."""
        changed = zip(Person._fields, self.before, self.after, strict=True)
        return [(name, old, new) for name, old, new in changed if old != new]

    @property
    def alters_identity(self) -> bool:
        return any(
            old.lower() not in ("", new.lower())
            for name, old, new in self.differences
            if name not in ("section", "team")
        )


@dataclass
class RosterUpdate:
    """What a list would do to a roster."""

    added: list[RosterEntry] = field(default_factory=list)
    changed: list[Change] = field(default_factory=list)
    unchanged: int = 0
    missing: list[RosterEntry] = field(default_factory=list)
    """Those on the roster whom the list leaves out, unless they are staff or dropped."""


def plan_update(league: League, people: Iterable[Person]) -> RosterUpdate:
    """Match people to the roster by their identifiers, or by name where they have none."""
    entries = list(league.roster.all())
    known = {each: entry for entry in entries for each in Person.of(entry).identifiers}
    namesakes: defaultdict[str, list[RosterEntry]] = defaultdict(list)
    for entry in entries:
        if not Person.of(entry).identifiers:
            namesakes[entry.name].append(entry)
    update, matched, teams = RosterUpdate(), set(), teams_by_user(league)
    for person in filter(any, map(_stored_form, people)):
        matches = {known[each] for each in person.identifiers if each in known}
        if not person.identifiers and namesakes[person.name]:
            matches = {namesakes[person.name].pop(0)}
        if not matches:
            update.added.append(_checked(RosterEntry(league=league), person))
            continue
        change = _change(person, matches, teams)
        if change.entry in matched:
            raise ConflictError(f'Two lines of the list both match "{change.entry}".')
        matched.add(change.entry)
        if change.differences:
            update.changed.append(change)
        else:
            update.unchanged += 1
    if len(entries) + len(update.added) > MAX_ROSTER:
        raise InvalidError(f"A roster holds at most {MAX_ROSTER:,} people. Split the league.")
    entered = league.memberships.filter(role=Membership.Role.ENTRANT).values_list("user", flat=True)
    expected = {None, *entered}
    update.missing = [each for each in entries if each not in matched and each.user_id in expected]
    return update


@transaction.atomic
def import_roster(
    actor: User, league: League, people: Iterable[Person], *, previewed: bool = False
) -> RosterUpdate:
    """Add newcomers, and update those listed, who keep their rows and invites.

    A name, an address or an ID is replaced only if the organiser has `previewed` the changes.
    """
    require_staff(actor, league)
    league = lock_league(league.pk)
    update = plan_update(league, people)
    for change in update.changed:
        if change.alters_identity and not previewed:
            raise ConflictError(
                f'The list gives "{change.entry}" another name, address or ID than the roster. '
                "Add it in the browser, which shows each change first."
            )
    RosterEntry.objects.bulk_create(update.added)
    changed = [_checked(change.entry, change.after) for change in update.changed]
    # An upsert does this many times faster than `bulk_update`.
    RosterEntry.objects.bulk_create(
        changed, update_conflicts=True, unique_fields=["id"], update_fields=Person._fields
    )
    form_roster_teams(league)
    return update


def teams_by_user(league: League) -> dict[int | None, str]:
    return dict(league.team_members.values_list("user", "team__team_name"))


def form_roster_teams(league: League) -> None:
    """Put those who have joined in the teams that the roster names. The caller holds the lock.

    Anyone who doesn't fit stays where they are, which the list of entrants shows.
    """
    waiting = league.roster.exclude(team="").filter(user__in=league.memberships.values("user"))
    rows = list(waiting.values_list("pk", "user", "team")) if league.largest_team > 1 else []
    if not rows:
        return
    moves, placed = Moves(league), []
    for pk, user, team in rows:
        with suppress(ConflictError):
            moves.into_team(user, team)
            placed.append(pk)
    moves.save()
    league.roster.filter(pk__in=placed).update(team="")


@transaction.atomic
def edit_entry(actor: User, entry: RosterEntry, person: Person) -> None:
    """Set all of a row's details. The row need not have been saved before."""
    require_staff(actor, entry.league)
    lock_league(entry.league_id)
    person = _stored_form(person)
    if not (person.name or person.identifiers):
        raise InvalidError("Give a name, an email address or an ID.", field="name")
    others = entry.league.roster.exclude(pk=entry.pk)
    for name, text in person.identifiers:
        if other := others.filter(**{f"{name}__iexact": text}).first():
            raise ConflictError(f'"{other}" has that already.', field=name)
    _checked(entry, person).save()


@transaction.atomic
def link_account(actor: User, entry: RosterEntry, user: User) -> None:
    """Give an unused row to a member who came by the league's shared link."""
    require_staff(actor, entry.league)
    league = lock_league(entry.league_id)
    if not league.memberships.filter(user=user).exists():
        raise InvalidError(f"{user.username} hasn't joined this league.")
    if league.roster.filter(user=user).exists():
        raise ConflictError(f"{user.username} has a row on the roster already.")
    if not league.roster.filter(pk=entry.pk, user=None).update(user=user):
        raise ConflictError(f'Another account has the row of "{entry}".')
    form_roster_teams(league)


def remove_from_roster(actor: User, entry: RosterEntry) -> None:
    """Delete a row, and its invite if unused. Someone who has joined stays a member."""
    require_staff(actor, entry.league)
    entry.delete()


def _stored_form(person: Person) -> Person:
    stored = Person(*(storable(text.strip()) for text in person))
    return stored._replace(email=stored.email.lower())


def _change(person: Person, matches: set[RosterEntry], teams: Mapping[int | None, str]) -> Change:
    entry, *others = matches
    before = _stored_form(Person.of(entry, teams.get(entry.user_id, "")))
    other_id = before.student_id and person.student_id.lower() not in (
        "",
        before.student_id.lower(),
    )
    if others or other_id:
        listed = " and ".join(sorted(f'"{match}"' for match in matches))
        raise ConflictError(
            f'"{person.name or person.email}" shares some details with {listed} on the roster, '
            "but not all. Correct the list, or edit the roster first."
        )
    after = Person(*(new or old for old, new in zip(before, person, strict=True)))
    return Change(entry, before, after)


def _checked(entry: RosterEntry, person: Person) -> RosterEntry:
    for name, text in person._asdict().items():
        setattr(entry, name, text)
    check_fields(entry, "league", "user")
    return entry
