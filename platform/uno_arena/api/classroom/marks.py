"""A grading run's marks: for staff all of them, and for a student their own once released."""

from datetime import datetime
from typing import Annotated, Self

from django.http import FileResponse
from ninja import Query, Router, Status
from pydantic import BaseModel, Field

from uno_arena.accounts.models import User
from uno_arena.accounts.users import find_users
from uno_arena.api.auth import SignedRequest
from uno_arena.api.classroom.people import SHEET, Layout, SheetFormat
from uno_arena.api.classroom.schemes import Attempt, exactly
from uno_arena.api.paging import Count, Id, Page, Paging
from uno_arena.api.schemas import spelt_out
from uno_arena.classroom import grading, marking, marks, requests, runs, schemes
from uno_arena.classroom.gradebook_files import RUN_LAYOUTS
from uno_arena.classroom.gradebooks import gradebook_of
from uno_arena.classroom.history import history_of
from uno_arena.classroom.models import MarkChange
from uno_arena.core.http import sheet_download
from uno_arena.core.text import storable
from uno_arena.tournaments.models import Tournament
from uno_arena.workflows.lookup import (
    find,
    find_league,
    find_mark_of,
    find_own_mark,
    find_run_to_mark,
)

router = Router(tags=["Marks"])


class NewRun(BaseModel):
    name: str = "Grading"
    baseline_ids: list[Id] = Field(
        [], max_length=runs.MAX_BASELINES, description="Versions, beside any in the scheme."
    )
    games: Count | None = Field(
        None, description="By default as many as each mark needs, or 2,000 if there is no scheme."
    )


class Run(BaseModel):
    id: int = Field(description="Follow it at `/tournaments/{id}`.")


class Target(BaseModel):
    baseline: int = Field(ge=0, lt=100, description="Its place, from 0.")
    win_percent: float = Field(ge=0, le=100)
    points: float = Field(ge=0, lt=10_000)


class Scheme(BaseModel):
    lines: list[Target]


class Mark(BaseModel):
    name: str
    student_id: str
    username: str | None
    team: str | None = Field(description="As it was when they were graded, like `teammates`.")
    teammates: list[str]
    status: str
    version_id: int | None
    mark: float
    out_of: float
    earned: float = Field(description="Before any late penalty or override.")
    days_late: int
    override: float | None
    comment: str
    attempts: list[Attempt]
    by_hand: dict[str, float | None] = Field(description="By title. Null until it is marked.")
    request_open: bool = Field(description="Whether a regrade request awaits its answer.")

    @classmethod
    def of(cls, row: marks.MarkRow, teammates: list[str]) -> Self:
        person, mark = row.person, row.mark
        return cls(
            name=person.name,
            student_id=person.details.student_id,
            username=person.user.username if person.user else None,
            team=row.team or None,
            teammates=teammates,
            status=row.status,
            version_id=mark.version_id,
            mark=float(mark.value),
            out_of=float(row.scheme.possible),
            earned=float(mark.earned),
            days_late=mark.days_late,
            override=None if mark.override is None else float(mark.override),
            comment=mark.comment,
            attempts=[Attempt.of(attempt) for attempt in row.attempts],
            by_hand={line.title: None if p is None else float(p) for line, p in row.by_hand},
            request_open=mark.request_open,
        )


class Adjustment(BaseModel):
    mark: float | None = Field(None, ge=0, lt=1_000_000, description="Null for the scheme's.")
    comment: str = ""
    by_hand: dict[str, Annotated[float, Field(ge=0, lt=10_000)] | None] = Field(
        {}, description="Points for lines that are marked by hand, by title."
    )
    reason: str = Field("", max_length=marking.LONGEST_REASON, description="For the history.")
    force: bool = Field(False, description="Allows a mark above the scheme's total.")


class Regrade(BaseModel):
    usernames: list[str] = Field(min_length=1)


class Message(BaseModel):
    text: str


class Change(BaseModel):
    kind: Annotated[MarkChange.Kind, spelt_out(MarkChange.Kind)]
    at: datetime
    by: str
    username: str
    before: float
    after: float
    reason: str

    @classmethod
    def of(cls, change: MarkChange) -> Self:
        return cls(
            kind=MarkChange.Kind(change.kind),
            at=change.at,
            by=change.by.username,
            username=change.mark.user.username,
            before=float(change.before),
            after=float(change.after),
            reason=change.reason,
        )


class Release(BaseModel):
    released: bool


@router.post("/leagues/{league}/grading-runs", response={201: Run})
def start_run(request: SignedRequest, league: str, body: NewRun) -> Status[Run]:
    """Plays every final entry against these baselines: house bots, or the staff's own."""
    found = find_league(request.auth, league)
    baselines = [find(found.versions.all(), pk=pk) for pk in dict.fromkeys(body.baseline_ids)]
    plan = runs.plan_grading(
        request.auth, found, name=body.name, baselines=baselines, games=body.games
    )
    return Status(201, Run(id=runs.start_run(plan).pk))


@router.put("/tournaments/{id}/scheme", response={204: None})
def set_scheme(request: SignedRequest, id: int, body: Scheme) -> Status[None]:
    """Replaces the scheme. Each line gives its points for that win rate against one baseline."""
    targets = [
        schemes.Target(line.baseline, exactly(line.win_percent), exactly(line.points))
        for line in body.lines
    ]
    schemes.set_scheme(request.auth, find_run_to_mark(request.auth, id)[0], targets)
    return Status(204, None)


@router.get("/tournaments/{id}/marks", response=Page[Mark])
def list_marks(request: SignedRequest, id: int, paging: Query[Paging]) -> Page[Mark]:
    """Everyone's mark, with those who uploaded nothing. For staff."""
    rows = marks.marks_of(*find_run_to_mark(request.auth, id)).rows
    names = {row.person.user.pk: row.person.user.username for row in rows if row.person.user}
    return paging.of(
        rows,
        lambda row: Mark.of(row, sorted(names[pk] for pk in row.mark.teammates if pk in names)),
    )


@router.get("/tournaments/{id}/mark", response=Mark)
def get_own_mark(request: SignedRequest, id: int) -> Mark:
    """Your own mark. 404 until the marks are released."""
    _, row = find_own_mark(request.auth, id)
    return Mark.of(row, [user.username for user in row.teammates])


@router.put("/tournaments/{id}/marks/{username}", response={204: None})
def adjust(request: SignedRequest, id: int, username: str, body: Adjustment) -> Status[None]:
    """Overrides one student's mark, or comments on it."""
    run, student = _find_student(request, id, username)
    mark = None if body.mark is None else exactly(body.mark)
    marking.adjust(
        request.auth,
        run,
        [student],
        mark,
        body.comment,
        by_hand={title: None if p is None else exactly(p) for title, p in body.by_hand.items()},
        reason=body.reason,
        force=body.force,
    )
    return Status(204, None)


@router.post("/tournaments/{id}/mark/requests", response={204: None})
def ask_for_regrade(request: SignedRequest, id: int, body: Message) -> Status[None]:
    """Asks the staff to look at your mark again. One request can be open at a time."""
    requests.ask_for_regrade(request.auth, find_own_mark(request.auth, id)[0], body.text)
    return Status(204, None)


@router.get("/tournaments/{id}/mark/requests", response=Page[Change])
def list_own_requests(request: SignedRequest, id: int, paging: Query[Paging]) -> Page[Change]:
    """Your requests and their answers, oldest first. The text of each is its `reason`."""
    _, row = find_own_mark(request.auth, id)
    return paging.of_rows(requests.conversation(row.mark), Change.of)


@router.post("/tournaments/{id}/marks/{username}/answer", response={204: None})
def answer(request: SignedRequest, id: int, username: str, body: Message) -> Status[None]:
    """Answers a student's open request."""
    requests.answer_request(request.auth, *_find_student(request, id, username), body.text)
    return Status(204, None)


@router.post("/tournaments/{id}/regrade", response={204: None})
def regrade(request: SignedRequest, id: int, body: Regrade) -> Status[None]:
    """Grades these people's present entries into this run, which runs again if it needs games."""
    run, _ = find_run_to_mark(request.auth, id)
    grading.regrade(request.auth, run, find_users(body.usernames))
    return Status(204, None)


@router.get("/tournaments/{id}/history", response=Page[Change])
def list_changes(request: SignedRequest, id: int, paging: Query[Paging]) -> Page[Change]:
    """Every change to a mark since it was first worked out, oldest first. For staff."""
    return paging.of_rows(history_of(*find_run_to_mark(request.auth, id)), Change.of)


@router.post("/tournaments/{id}/more-games", response={204: None})
def play_more(request: SignedRequest, id: int) -> Status[None]:
    """Plays as many games again wherever luck could change a mark."""
    grading.play_close_calls(request.auth, find_run_to_mark(request.auth, id)[0])
    return Status(204, None)


@router.put("/tournaments/{id}/release", response={204: None})
def release(request: SignedRequest, id: int, body: Release) -> Status[None]:
    run, _ = find_run_to_mark(request.auth, id)
    marking.set_released(request.auth, run, released=body.released)
    return Status(204, None)


@router.get("/tournaments/{id}/gradebook", openapi_extra=SHEET)
def export_marks(
    request: SignedRequest,
    id: int,
    layout: Layout = "marks",
    format: SheetFormat = "csv",
) -> FileResponse:
    """The marks in full, or as Canvas or Moodle imports them."""
    rows = RUN_LAYOUTS[layout](gradebook_of(*find_run_to_mark(request.auth, id)))
    return sheet_download(rows, f"{layout}-{id}", format)


def _find_student(request: SignedRequest, pk: int, username: str) -> tuple[Tournament, User]:
    run, _ = find_run_to_mark(request.auth, pk)
    return run, find_mark_of(request.auth, run, username__iexact=storable(username))[0]
