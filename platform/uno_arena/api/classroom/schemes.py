"""An assignment's scheme, and what an upload would earn under it."""

from decimal import Decimal
from typing import Literal, Self

from django.http import Http404
from ninja import Router, Status
from pydantic import BaseModel, Field

from uno_arena.api.auth import PUBLIC, Request, SignedRequest
from uno_arena.api.paging import Id
from uno_arena.bots.access import may_inspect
from uno_arena.bots.models import Version
from uno_arena.classroom import marks, schemes
from uno_arena.classroom.estimates import estimate_of
from uno_arena.classroom.models import Criterion
from uno_arena.core.errors import ConflictError, InvalidError, NotAllowedError
from uno_arena.leagues.access import require_teacher
from uno_arena.workflows.lookup import find_league, find_version

router = Router(tags=["Marks"])


class Line(BaseModel):
    baseline_id: Id | None = Field(None, description="A version. Null if staff mark the line.")
    win_percent: float | None = Field(None, ge=0, le=100, description="Needed with a baseline.")
    title: str = Field("", description="Needed without one.")
    points: float = Field(ge=0, lt=10_000)

    @classmethod
    def of(cls, line: Criterion) -> Self:
        return cls(
            baseline_id=line.baseline_id,
            win_percent=float(line.win_percent) if line.baseline_id else None,
            title=line.title,
            points=float(line.points),
        )


class AssignmentScheme(BaseModel):
    lines: list[Line]


class Attempt(BaseModel):
    baseline: int = Field(description="Its place among those that are played, from 0.")
    baseline_id: int | None
    win_percent: float
    points: float
    wins: int
    games: int
    met: bool
    close: bool = Field(description="Whether luck could have changed `met`.")
    chance: float | None = Field(description="Of meeting it on other deals. Null with no games.")

    @classmethod
    def of(cls, attempt: marks.Attempt) -> Self:
        return cls(
            baseline=attempt.place,
            baseline_id=attempt.criterion.baseline_id,
            win_percent=float(attempt.criterion.win_percent),
            points=float(attempt.criterion.points),
            wins=attempt.rate.wins,
            games=attempt.rate.games,
            met=attempt.met,
            close=attempt.close,
            chance=attempt.chance if attempt.rate.games else None,
        )


class Estimate(BaseModel):
    status: Literal["waiting", "ready"]
    mark: float = Field(description="For the targets met so far, less any late penalty.")
    out_of: float = Field(description="It includes any lines that staff will mark by hand.")
    attempts: list[Attempt]


@router.get("/leagues/{league}/scheme", response=AssignmentScheme, auth=PUBLIC)
def get_league_scheme(request: Request, league: str) -> AssignmentScheme:
    lines = find_league(request.auth, league).criteria.all()
    return AssignmentScheme(lines=[Line.of(line) for line in lines])


@router.put("/leagues/{league}/scheme", response={204: None})
def set_league_scheme(request: SignedRequest, league: str, body: AssignmentScheme) -> Status[None]:
    """Replaces the scheme, which students can read. The runs that follow it are marked again."""
    found = find_league(request.auth, league)
    require_teacher(request.auth, found)
    versions = found.versions.in_bulk([line.baseline_id for line in body.lines if line.baseline_id])
    lines = []
    for line in body.lines:
        baseline = versions.get(line.baseline_id)
        if line.baseline_id is not None and (baseline is None or line.win_percent is None):
            raise InvalidError("A target needs a version of this league, and a `win_percent`.")
        numbers = {"win_percent": exactly(line.win_percent or 0), "points": exactly(line.points)}
        lines.append(Criterion(baseline=baseline, title=line.title, **numbers))
    schemes.save_scheme(request.auth, found, lines)
    return Status(204, None)


@router.get("/versions/{id}/estimate", response=Estimate)
def get_estimate(request: SignedRequest, id: int) -> Estimate:
    """What it would earn, going by games on other deals than grading's. Ask again while waiting."""
    version = find_version(request.auth, id)
    if not may_inspect(request.auth, version):
        raise NotAllowedError("An estimate is for the bot's entrant and the league's staff.")
    if version.status == Version.Status.REJECTED:
        raise ConflictError("This upload was rejected, so it would earn nothing.")
    if (estimate := estimate_of(version)) is None:
        raise Http404("This league has no scheme.")
    return Estimate(
        status="ready" if estimate.ready else "waiting",
        mark=float(estimate.mark.value),
        out_of=float(estimate.scheme.possible),
        attempts=[Attempt.of(attempt) for attempt in estimate.attempts],
    )


def exactly(number: float) -> Decimal:
    """The number as it was written, not its nearest in binary."""
    return Decimal(str(number))
