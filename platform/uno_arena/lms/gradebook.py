"""Bringing an LMS gradebook into line with the released marks."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import timedelta
from enum import StrEnum
from http import HTTPStatus

from django.utils import timezone
from pylti1p3.assignments_grades import AssignmentsGradesService
from pylti1p3.exception import LtiServiceException
from pylti1p3.grade import Grade

from uno_arena.accounts.identities import accounts_at
from uno_arena.classroom.gradebooks import counted_run
from uno_arena.classroom.marks import MarkRow, marks_of
from uno_arena.leagues.models import League
from uno_arena.lms.calls import CallError, Connector, answer_in, calling
from uno_arena.lms.models import Column, Context, Delivery, Member
from uno_arena.lms.scopes import COLUMNS, SCORES

Score = dict[str, object]

#: It empties a cell whose mark has been withdrawn.
NO_SCORE: Score = {"activityProgress": "Initialized", "gradingProgress": "NotReady"}
AT_A_TIME = 100
_CANVAS = "https://canvas.instructure.com/lti/submission"
_OFFER_AGAIN_AFTER = timedelta(minutes=30)
#: These say nothing of the score, as is true of any from 500 up.
_NOT_NOW = {HTTPStatus.UNAUTHORIZED, HTTPStatus.REQUEST_TIMEOUT, HTTPStatus.TOO_MANY_REQUESTS}


class State(StrEnum):
    ARRIVED = "arrived"
    WAITING = "waiting"
    REFUSED = "refused"
    UNLINKED = "unlinked"
    """The LMS doesn't list them, or their account has yet to be tied to the one in the LMS."""


@dataclass(frozen=True)
class Cell:
    """What one student should have in a column, and what they were last sent."""

    name: str
    score: Score
    member: Member | None
    column: Column | None = None
    last: Delivery | None = None

    @property
    def state(self) -> State:
        if not self.member:
            return State.UNLINKED
        if not self.last or self.last.score != self.score:
            return State.WAITING
        return State.REFUSED if self.last.refusal else State.ARRIVED

    @property
    def is_due(self) -> bool:
        """A refused score is offered again, since its cause may have been put right."""
        if self.last and self.state == State.REFUSED:
            return self.last.at < timezone.now() - _OFFER_AGAIN_AFTER
        return self.state == State.WAITING and self.column is not None


def tag_of(league: League) -> str:
    """What a league's column is known by in the LMS."""
    return f"uno-arena-{league.pk}"


def cells_of(context: Context, league: League) -> Iterator[Cell]:
    """Each released mark in each of its columns, and each cell that must be emptied again."""
    columns: list[Column | None] = list(context.columns.filter(league=league))
    sent = {(d.column_id, d.member_id): d for d in Delivery.objects.filter(column__in=columns)}
    run = counted_run(league)
    is_out = bool(run and run.released_at)
    rows = marks_of(run).rows if run and is_out else []
    students = context.members.filter(role=Member.Role.STUDENT).exclude(row=None)
    members = {member.row_id: member for member in students.select_related("row")}
    accounts = accounts_at(context.platform.issuer, [each.subject for each in members.values()])
    scores: dict[Member, Score] = {}
    for row in rows:
        if row.is_student and (score := _score(row)):
            member = members.get(row.person.details.pk)
            if member and accounts.get(member.subject) == row.person.user:
                scores[member] = score
            else:
                yield Cell(row.person.name, score, None)
    unmarked = {row.person.details.pk for row in rows if not _score(row)}
    for member in members.values():
        for column in columns or [None]:
            last = sent.get((column.pk, member.pk)) if column else None
            is_withdrawn = last and (not is_out or member.row_id in unmarked)
            if member in scores or is_withdrawn:
                yield Cell(str(member.row), scores.get(member, NO_SCORE), member, column, last)


def send_marks(context: Context, connector: Connector) -> bool:
    """Send some of the scores that are due. Return whether any are left."""
    due: list[Cell] = []
    for league in context.course.assignments:
        if league.tournaments.exclude(released_at=None).exists():
            _find_columns(context, league, connector)
        due += [cell for cell in cells_of(context, league) if cell.is_due]
    for cell in due[:AT_A_TIME]:
        _send(cell, connector)
    return len(due) > AT_A_TIME


def _score(row: MarkRow) -> Score | None:
    if row.value is None or not row.scheme.possible:
        return None
    score: Score = {
        "scoreGiven": float(row.value),
        "scoreMaximum": float(row.scheme.possible),
        "comment": row.mark.comment,
        "activityProgress": "Completed",
        "gradingProgress": "FullyGraded",
    }
    if version := row.mark.version:  # Without this, Canvas marks the work as late.
        score["submission"] = {"submittedAt": version.received_at.isoformat()}
    return score


def _find_columns(context: Context, league: League, connector: Connector) -> None:
    """Learn of columns that nobody has opened from the LMS, and forget those that are deleted."""
    if not context.columns_url:
        return
    service = AssignmentsGradesService(
        connector, {"scope": [COLUMNS], "lineitems": context.columns_url}
    )
    known = context.columns.filter(league=league)
    try:
        with calling():
            tags = {item["id"]: item.get("tag") for item in service.get_lineitems()}
    except CallError:
        if known.exists():  # An LMS that won't list its columns may still take scores for them.
            return
        raise
    known.exclude(url__in=tags).delete()
    for url, tag in tags.items():
        if tag == tag_of(league):
            context.columns.get_or_create(league=league, url=url)


def _send(cell: Cell, connector: Connector) -> None:
    assert cell.column
    assert cell.member
    # An LMS takes only a later score than its last, and Moodle counts in whole seconds.
    at = max(timezone.now(), cell.last.at + timedelta(seconds=1)) if cell.last else timezone.now()
    grade = Grade().set_user_id(cell.member.subject).set_timestamp(at.isoformat())
    service = AssignmentsGradesService(connector, {"scope": [SCORES], "lineitem": cell.column.url})
    # Canvas would count every score as one more attempt, and a teacher may have limited those.
    had = cell.last.score.get("submission") if cell.last and not cell.last.refusal else None
    canvas, refusal = {"new_submission": cell.score.get("submission") not in (None, had)}, ""
    with calling():
        connector.get_access_token([SCORES])  # A refusal of this is no refusal of the score.
        try:
            service.put_grade(grade.set_extra_claims(cell.score | {_CANVAS: canvas}))
        except LtiServiceException as error:
            status = error.response.status_code
            if status in _NOT_NOW or status >= HTTPStatus.INTERNAL_SERVER_ERROR:
                raise
            refusal = answer_in(error.response)
    outcome = {"score": cell.score, "at": at, "refusal": refusal}
    cell.column.deliveries.update_or_create(member=cell.member, defaults=outcome)
