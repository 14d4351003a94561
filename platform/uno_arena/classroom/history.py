"""The one way in which a stored mark changes: each change is kept, and can be shown first."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

from django.db.models import Exists, OuterRef, QuerySet, Subquery
from django.dispatch import Signal

from uno_arena.accounts.models import User
from uno_arena.classroom.models import Mark, MarkChange, roster_of
from uno_arena.core.text import digest, storable
from uno_arena.tournaments.models import Tournament

#: Sent with its `cohort`, in the same transaction, when what students see of a run may change.
marks_changed = Signal()

_COLUMNS = [field.attname for field in Mark._meta.concrete_fields if not field.primary_key]


@dataclass
class UnconfirmedError(Exception):
    """Staff must see these consequences first. The action has been rolled back."""

    changes: Sequence[MarkChange]
    awaited: Sequence[Mark]
    """The marks that new games may change."""
    warning: str

    @property
    def summary(self) -> str:
        """What to pass as `seen`, to agree to exactly this."""
        changes = [(change.mark.user_id, change.before, change.after) for change in self.changes]
        return digest(repr([changes, [mark.awaited_id for mark in self.awaited], self.warning]))


@contextmanager
def changing_marks(
    marks: Iterable[Mark], by: User, reason: str, seen: str | None = None, *, warning: str = ""
) -> Iterator[None]:
    """Save what the block does to these marks, and add to the history of each that it changes.

    A script gives no `seen`. A page gives "" at first, and gets `UnconfirmedError` if a released
    mark would change or there is a `warning`. The caller holds the league's lock.
    """
    before = [(mark, _stored(mark), mark.value, _basis(mark), mark.awaited_id) for mark in marks]
    yield
    changes = [
        MarkChange(mark=mark, by=by, before=value, after=mark.value, reason=storable(reason))
        for mark, _, value, basis, _ in before
        if (value, basis) != (mark.value, _basis(mark))
    ]
    shown = [each for each in changes if each.mark.run.released_at and each.before != each.after]
    awaited = [mark for mark, *_, old in before if mark.awaited_id not in (None, old)]
    awaited = [mark for mark in awaited if mark.run.released_at]
    question = UnconfirmedError(shown, awaited, warning)
    if seen is not None and (shown or awaited or warning) and seen != question.summary:
        raise question
    save_marks([mark for mark, stored, *_ in before if stored != _stored(mark)])
    MarkChange.objects.bulk_create(changes)


def history_of(run: Tournament, sections: Collection[str] = ()) -> QuerySet[MarkChange]:
    """The changes to marks in these sections or in all, oldest first, with a `real_name` each."""
    changes = MarkChange.objects.filter(mark__run=run).select_related("mark__user", "by")
    listed = roster_of(run.league).filter(user=OuterRef("mark__user"))
    if sections:
        changes = changes.filter(Exists(listed.filter(section__in=sections)))
    return changes.annotate(real_name=Subquery(listed.values("name")))


def save_marks(marks: Sequence[Mark]) -> None:
    """Write a league's marks back. An upsert does that many times faster than `bulk_update`."""
    Mark.objects.bulk_create(
        marks, update_conflicts=True, unique_fields=["id"], update_fields=_COLUMNS
    )
    if marks:
        marks_changed.send(Mark, cohort=marks[0].run.league.cohort_id)


def _stored(mark: Mark) -> list[object]:
    return [getattr(mark, column) for column in _COLUMNS]


def _basis(mark: Mark) -> object:
    """A change to one of these is worth a line of history, even if the number stays."""
    return set(mark.version_ids), mark.override, sorted(mark.by_hand.values())
