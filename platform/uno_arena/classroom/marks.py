"""Read a grading run's stored marks, each beside the person whose it is."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property

from django.db.models import QuerySet

from arena.evaluation.win_rate import WinRate
from uno_arena.accounts.models import User
from uno_arena.bots.models import Version
from uno_arena.classroom.models import NOT_FINAL, Criterion, Mark, roster_of
from uno_arena.classroom.participants import Participant, participants
from uno_arena.classroom.stopping import chance_to_meet
from uno_arena.leagues.models import League, Membership
from uno_arena.tournaments.models import Tournament


@dataclass(frozen=True, slots=True)
class Attempt:
    """How an entry did against one target of the scheme."""

    criterion: Criterion
    place: int  #: The baseline's, among those that are played.
    rate: WinRate

    @property
    def met(self) -> bool:
        return self.criterion.is_met(self.rate)

    @property
    def close(self) -> bool:
        return self.criterion.is_close(self.rate)

    @property
    def chance(self) -> float:
        """Of meeting the target on other deals."""
        return chance_to_meet(self.rate, self.criterion.target)


@dataclass(frozen=True)
class Scheme:
    lines: Sequence[Criterion]
    baselines: Sequence[Version]

    @cached_property
    def possible(self) -> Decimal:
        return sum((line.points for line in self.lines), Decimal(0))

    @cached_property
    def targets(self) -> list[tuple[Criterion, int]]:
        """The lines that games decide, each with its baseline's place."""
        return [(line, self.baselines.index(line.baseline)) for line in self.lines if line.baseline]

    @cached_property
    def by_hand(self) -> list[Criterion]:
        return [line for line in self.lines if not line.baseline]

    def attempts(self, mark: Mark) -> list[Attempt]:
        return [Attempt(line, place, mark.rate(line)) for line, place in self.targets]


@dataclass(frozen=True, slots=True)
class MarkRow:
    person: Participant  #: As they are now.
    mark: Mark  #: As it was recorded. Someone who came after the run has an unsaved 0.
    scheme: Scheme

    @property
    def value(self) -> Decimal | None:
        """The mark, or None if its first games are still to come."""
        mark = self.mark
        waiting = mark.status == NOT_FINAL or (mark.awaited_id and not mark.awaited_by_id)
        return None if waiting and mark.override is None else mark.value

    @property
    def attempts(self) -> list[Attempt]:
        return self.scheme.attempts(self.mark)

    @property
    def by_hand(self) -> list[tuple[Criterion, Decimal | None]]:
        return [(line, self.mark.points_for(line)) for line in self.scheme.by_hand]

    @property
    def is_ungraded(self) -> bool:
        """Whether they have handed in work that still needs games, or marking by hand."""
        if not self.is_student or self.mark.override is not None or self.status == "disqualified":
            return False
        unplayed = any(not each.rate.games for each in self.attempts)
        waiting = self.value is None or self.has_other_entry or self.is_unmarked
        return waiting or bool(self.mark.version_id and unplayed)

    @property
    def is_unmarked(self) -> bool:
        return bool(self.mark.version_id) and any(points is None for _, points in self.by_hand)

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
        graded = [self.mark.awaited_id] if self.mark.awaited_id else []
        entry = self.is_student and self.person.entry
        return bool(entry and entry.pk not in graded + self.mark.version_ids)

    @property
    def alternative(self) -> Version | None:
        """The other entry that was graded, if one of the two was late."""
        pk = self.mark.alternative.get("version_id")
        return Version.objects.select_related("bot").get(pk=pk) if pk else None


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


def lines_of(run: Tournament) -> list[Criterion]:
    lines = Criterion.objects.select_related("baseline__bot")
    return list(
        lines.filter(league=run.league_id) if run.follows_scheme else lines.filter(tournament=run)
    )


def scheme_of(run: Tournament) -> Scheme:
    lines = lines_of(run)
    # A cancelled run is left behind when its league's scheme gains a baseline.
    played = [*baselines_of(run), *(line.baseline for line in lines if line.baseline)]
    return Scheme(lines, list(dict.fromkeys(played)))


def scheme_for(league: League) -> Scheme:
    """The scheme that an assignment's students read, and that its next run will follow."""
    lines = list(league.criteria.select_related("baseline__bot"))
    return Scheme(lines, list(dict.fromkeys(line.baseline for line in lines if line.baseline)))


def marks_of(run: Tournament, sections: Collection[str] = ()) -> Marks:
    """Read the marks of these sections, or of everyone. The caller has checked who may see them."""
    scheme, marks = scheme_of(run), {mark.user: mark for mark in _stored(run)}
    rows = [
        MarkRow(person, marks.get(person.user) or Mark() if person.user else Mark(), scheme)
        for person in participants(run.league)
        if not sections or person.details.section in sections
    ]
    return Marks(run, scheme, [row for row in rows if row.is_student or row.mark.pk])


def mark_of(run: Tournament, user: User) -> MarkRow | None:
    """Read one student's mark, without reading the rest of the class."""
    mark = _stored(run).filter(user=user).first()
    role = run.league.memberships.filter(user=user).values_list("role", flat=True).first()
    if mark is None and role != Membership.Role.ENTRANT:
        return None
    person = Participant(roster_of(run.league).filter(user=user).first(), user, role)
    return MarkRow(person, mark or Mark(), scheme_of(run))


def _stored(run: Tournament) -> QuerySet[Mark]:
    return run.marks.select_related("user", "version__bot", "version__uploaded_by", "awaited__bot")
