"""A class list, in which each person has an invite of their own."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple, Self

from django.db import transaction

from uno_arena.accounts.models import User
from uno_arena.classroom.models import PlannedTeam, RosterEntry, roster_of
from uno_arena.classroom.teams import form_planned_teams, plan_teams, teams_by_row
from uno_arena.core.errors import ConflictError, InvalidError
from uno_arena.core.text import check_fields, storable
from uno_arena.entrants.teams import LONGEST_NAME
from uno_arena.leagues.access import Place, require_teacher
from uno_arena.leagues.models import Membership, lock_cohort

MAX_ROSTER = 5000

_IDENTIFIERS = ("student_id", "gradebook_id", "email", "login")
_DETAILS = ("name", "email", "student_id", "gradebook_id", "login", "section")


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
        """Read a row. It has no team, since that differs from one assignment to the next."""
        return cls(*(getattr(entry, name) for name in _DETAILS))._replace(team=team)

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
    teams: list[PlannedTeam] = field(default_factory=list)
    changed: list[Change] = field(default_factory=list)
    unchanged: int = 0
    missing: list[RosterEntry] = field(default_factory=list)
    """Those on the roster whom the list leaves out, unless they are staff or dropped."""

    @property
    def newcomers(self) -> list[Person]:
        teams = {id(team.row): team.name for team in self.teams}
        return [Person.of(entry, teams.get(id(entry), "")) for entry in self.added]


def plan_update(place: Place, people: Iterable[Person]) -> RosterUpdate:
    """Match people to the roster by their identifiers, or by name where they have none."""
    entries = list(roster_of(place))
    known = {each: entry for entry in entries for each in Person.of(entry).identifiers}
    namesakes: defaultdict[str, list[RosterEntry]] = defaultdict(list)
    for entry in entries:
        if not Person.of(entry).identifiers:
            namesakes[entry.name].append(entry)
    update, matched, teams = RosterUpdate(), set(), teams_by_row(place)
    for person in filter(any, map(_stored_form, people)):
        matches = {known[each] for each in person.identifiers if each in known}
        if not person.identifiers and namesakes[person.name]:
            matches = {namesakes[person.name].pop(0)}
        if not matches:
            update.added.append(entry := _checked(RosterEntry(cohort_id=place.cohort_id), person))
            update.teams += [PlannedTeam(row=entry, name=person.team)] if person.team else []
            continue
        change = _change(person, matches, teams)
        if change.entry in matched:
            raise ConflictError(f'Two lines of the list both match "{change.entry}".')
        matched.add(change.entry)
        if change.before.team != change.after.team:
            update.teams.append(PlannedTeam(row=change.entry, name=change.after.team))
        if change.differences:
            update.changed.append(change)
        else:
            update.unchanged += 1
    if len(entries) + len(update.added) > MAX_ROSTER:
        raise InvalidError(f"A roster holds at most {MAX_ROSTER:,} people. Split the class.")
    entered = Membership.objects.filter(cohort=place.cohort_id, role=Membership.Role.ENTRANT)
    expected = {None, *entered.values_list("user", flat=True)}
    update.missing = [each for each in entries if each not in matched and each.user_id in expected]
    return update


@transaction.atomic
def import_roster(
    actor: User, place: Place, people: Iterable[Person], *, previewed: bool = False
) -> RosterUpdate:
    """Add newcomers, and update those listed, who keep their rows and invites.

    A name, an address or an ID is replaced only if the organiser has `previewed` the changes.
    """
    require_teacher(actor, place)
    leagues = lock_cohort(place.cohort_id)
    update = plan_update(place, people)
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
        changed, update_conflicts=True, unique_fields=["id"], update_fields=_DETAILS
    )
    plan_teams(place, update.teams)
    for league in leagues:
        form_planned_teams(league)
    return update


@transaction.atomic
def edit_entry(actor: User, place: Place, entry: RosterEntry, person: Person) -> None:
    """Set all of a row's details, and a newcomer's team. The row need not have been saved."""
    require_teacher(actor, place)
    lock_cohort(place.cohort_id)
    person = _stored_form(person)
    if not (person.name or person.identifiers):
        raise InvalidError("Give a name, an email address or an ID.", field="name")
    others = roster_of(place).exclude(pk=entry.pk)
    for name, text in person.identifiers:
        if other := others.filter(**{f"{name}__iexact": text}).first():
            raise ConflictError(f'"{other}" has that already.', field=name)
    entry.cohort_id = place.cohort_id
    _checked(entry, person).save()
    if not entry.user_id:
        plan_teams(place, [PlannedTeam(row=entry, name=person.team)])


@transaction.atomic
def link_account(actor: User, entry: RosterEntry, user: User) -> None:
    """Give an unused row to a member who came by a league's shared link."""
    require_teacher(actor, entry)
    leagues = lock_cohort(entry.cohort_id)
    if not user.memberships.filter(cohort=entry.cohort_id).exists():
        raise InvalidError(f"{user.username} hasn't joined this league.")
    if roster_of(entry).filter(user=user).exists():
        raise ConflictError(f"{user.username} has a row on the roster already.")
    if not roster_of(entry).filter(pk=entry.pk, user=None).update(user=user):
        raise ConflictError(f'Another account has the row of "{entry}".')
    for league in leagues:
        form_planned_teams(league)


def remove_from_roster(actor: User, entry: RosterEntry) -> None:
    """Delete a row, and its invite if unused. Someone who has joined stays a member."""
    require_teacher(actor, entry)
    entry.delete()


def _stored_form(person: Person) -> Person:
    stored = Person(*(storable(text.strip()) for text in person))
    return stored._replace(email=stored.email.lower())


def _change(person: Person, matches: set[RosterEntry], teams: Mapping[int, str]) -> Change:
    entry, *others = matches
    before = _stored_form(Person.of(entry, teams.get(entry.pk, "")))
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
    for name in _DETAILS:
        setattr(entry, name, getattr(person, name))
    check_fields(entry, "cohort", "user")
    if len(person.team) > LONGEST_NAME:
        raise InvalidError(f"A team's name has at most {LONGEST_NAME} characters.", field="team")
    return entry
