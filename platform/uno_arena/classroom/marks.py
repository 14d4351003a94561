"""Read a grading run's stored marks, each beside the person whose it is."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal

from django.db.models import QuerySet

from arena.evaluation.win_rate import WinRate
from uno_arena.accounts.models import User
from uno_arena.bots.models import Version
from uno_arena.classroom.models import Criterion, Mark
from uno_arena.classroom.participants import Participant, participants
from uno_arena.leagues.models import Membership
from uno_arena.tournaments.models import Tournament


@dataclass(frozen=True, slots=True)
class Attempt:
    """How an entry did on one line of the scheme."""

    criterion: Criterion
    baseline: Version
    rate: WinRate

    @property
    def met(self) -> bool:
        return self.criterion.is_met(self.rate)

    @property
    def close(self) -> bool:
        return self.criterion.is_close(self.rate)


@dataclass(frozen=True)
class Scheme:
    lines: Sequence[tuple[Criterion, Version]]  #: Each with its baseline.

    @property
    def possible(self) -> Decimal:
        return sum((criterion.points for criterion, _ in self.lines), Decimal(0))


@dataclass(frozen=True, slots=True)
class MarkRow:
    person: Participant  #: As they are now.
    mark: Mark  #: As it was recorded. Someone who came after the run has an unsaved 0.
    scheme: Scheme

    @property
    def attempts(self) -> list[Attempt]:
        return [Attempt(line, each, self.mark.rate(line)) for line, each in self.scheme.lines]

    @property
    def close(self) -> bool:
        """Whether luck could have changed the mark."""
        return self.mark.override is None and any(each.close for each in self.attempts)

    @property
    def is_student(self) -> bool:
        """False once they have been dropped or made staff. No gradebook wants their mark then."""
        return self.person.user is None or self.person.role == Membership.Role.ENTRANT

    @property
    def status(self) -> str:
        if self.person.role == Membership.Role.STAFF:
            return "staff"
        return self.person.status_with(self.mark.version, self.mark.status)

    @property
    def team(self) -> str:
        return self.mark.team if self.mark.pk else self.person.team_name

    @property
    def teammates(self) -> list[User]:
        """Those who were in the team when it was graded."""
        return list(User.objects.filter(pk__in=self.mark.teammates).order_by("username"))

    @property
    def has_other_entry(self) -> bool:
        """Whether a regrade would grade another version than the one that was graded."""
        graded = self.mark.awaited_id or self.mark.version_id
        return bool(self.is_student and self.person.entry and self.person.entry.pk != graded)


@dataclass(frozen=True)
class Marks:
    run: Tournament
    scheme: Scheme
    rows: Sequence[MarkRow]  #: In the roster's order, with those who uploaded nothing.

    def of(self, user: User) -> MarkRow | None:
        return next((row for row in self.rows if row.person.user == user), None)


def baselines_of(run: Tournament) -> list[Version]:
    entries = run.entries.filter(seed__gte=run.size).select_related("version__bot")
    return [entry.version for entry in entries]


def scheme_of(run: Tournament) -> Scheme:
    baselines = baselines_of(run)
    return Scheme([(line, baselines[line.baseline]) for line in run.criteria.all()])


def marks_of(run: Tournament) -> Marks:
    """Read everyone's mark. The caller has checked who may see them."""
    scheme, marks = scheme_of(run), {mark.user: mark for mark in _stored(run)}
    rows = [
        MarkRow(person, marks.get(person.user) or Mark() if person.user else Mark(), scheme)
        for person in participants(run.league)
    ]
    return Marks(run, scheme, [row for row in rows if row.is_student or row.mark.pk])


def mark_of(run: Tournament, user: User) -> MarkRow | None:
    """Read one student's mark, without reading the rest of the class."""
    mark = _stored(run).filter(user=user).first()
    role = run.league.memberships.filter(user=user).values_list("role", flat=True).first()
    if mark is None and role != Membership.Role.ENTRANT:
        return None
    person = Participant(run.league.roster.filter(user=user).first(), user, role)
    return MarkRow(person, mark or Mark(), scheme_of(run))


def _stored(run: Tournament) -> QuerySet[Mark]:
    return run.marks.select_related("user", "version__bot", "version__uploaded_by", "awaited__bot")
