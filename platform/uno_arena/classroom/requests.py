"""A student's request to have a released mark looked at again, and the staff's answer."""

from django.db import transaction
from django.db.models import QuerySet

from uno_arena.accounts.models import User
from uno_arena.classroom.marking import lock_run
from uno_arena.classroom.models import Mark, MarkChange
from uno_arena.core.errors import ConflictError, InvalidError, NotAllowedError
from uno_arena.core.text import storable
from uno_arena.leagues.models import Membership, lock_league
from uno_arena.tournaments.models import Tournament

LONGEST_MESSAGE = 2000
MAX_REQUESTS = 10

Kind = MarkChange.Kind


@transaction.atomic
def ask_for_regrade(student: User, run: Tournament, text: str) -> None:
    league = lock_league(run.league_id)
    run.refresh_from_db()
    enrolled = league.memberships.filter(user=student, role=Membership.Role.ENTRANT).exists()
    if not (run.released_at and enrolled):
        raise NotAllowedError("Only a student in this league can ask about a released mark.")
    mark, _ = run.marks.get_or_create(user=student)
    if mark.request_open:
        raise ConflictError("Your last request is still waiting for an answer.")
    if mark.changes.filter(kind=Kind.REQUEST).count() >= MAX_REQUESTS:
        raise ConflictError(f"You have asked {MAX_REQUESTS} times. Speak to your teacher instead.")
    _say(student, mark, Kind.REQUEST, text)


@transaction.atomic
def answer_request(actor: User, run: Tournament, student: User, text: str) -> None:
    """Close a request. Any change to the mark is made apart from this."""
    lock_run(actor, run, [student])
    if (mark := run.marks.filter(user=student, request_open=True).first()) is None:
        raise ConflictError("There is no request to answer. Someone else may just have done so.")
    _say(actor, mark, Kind.ANSWER, text)


def conversation(mark: Mark) -> QuerySet[MarkChange]:
    """The requests and answers, which are all that a student reads of their mark's history."""
    said = MarkChange.objects.filter(mark=mark.pk or 0).exclude(kind=Kind.CHANGE)
    return said.select_related("by", "mark__user")


def _say(by: User, mark: Mark, kind: MarkChange.Kind, text: str) -> None:
    text = storable(text).strip()
    if not 0 < len(text) <= LONGEST_MESSAGE:
        raise InvalidError(f"Write from 1 to {LONGEST_MESSAGE:,} characters.", field="text")
    mark.changes.create(kind=kind, by=by, before=mark.value, after=mark.value, reason=text)
    mark.request_open = kind == Kind.REQUEST
    mark.save(update_fields=["request_open"])
