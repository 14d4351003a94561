"""What an organiser scripts: a league's roster, and its exports."""

from typing import Literal

from django.http import FileResponse
from ninja import File, Query, Router, Status
from ninja.files import UploadedFile
from pydantic import BaseModel, Field

from uno_arena.api.auth import SignedRequest
from uno_arena.api.paging import Page, Paging
from uno_arena.api.schemas import answers_with
from uno_arena.classroom.exports import ladder_rows, tournament_rows
from uno_arena.classroom.models import RosterEntry, roster_of
from uno_arena.classroom.roster import Person, import_roster
from uno_arena.classroom.roster_files.people import read_roster
from uno_arena.classroom.roster_files.sheet import MAX_BYTES
from uno_arena.classroom.teams import teams_by_row
from uno_arena.core.http import SHEET_TYPES, sheet_download
from uno_arena.leagues.access import Place, require_teacher
from uno_arena.workflows.lookup import find_league, find_tournament

router = Router(tags=["Organisers"])

SheetFormat = Literal["csv", "xlsx"]
Layout = Literal["marks", "canvas", "moodle"]
SHEET = answers_with(*SHEET_TYPES.values())


class RosterRow(BaseModel):
    id: int
    name: str
    email: str
    student_id: str
    gradebook_id: str
    login: str
    section: str
    team: str
    username: str | None = Field(description="Null until they have joined.")
    invite_code: str | None = Field(description="For `/join/CODE/`. Null once it has been used.")

    @classmethod
    def of(cls, entry: RosterEntry, team: str = "") -> "RosterRow":
        return cls(
            id=entry.pk,
            username=entry.user.username if entry.user else None,
            invite_code=None if entry.user else entry.invite_code,
            **Person.of(entry, team)._asdict(),
        )


@router.get("/leagues/{league}/roster", response=Page[RosterRow])
def get_roster(request: SignedRequest, league: str, paging: Query[Paging]) -> Page[RosterRow]:
    """An assignment's roster is its course's, with this assignment's teams."""
    return list_roster(request, find_league(request.auth, league), paging)


@router.post("/leagues/{league}/roster", response={201: Page[RosterRow]})
def add_roster(
    request: SignedRequest, league: str, file: File[UploadedFile], sheet: str = ""
) -> Status[Page[RosterRow]]:
    """Adds a CSV or .xlsx class list, and lists the people who are new.

    Nobody is added if a column is unclear, or if it would change someone's name, address or ID.
    `sheet` names the workbook's sheet to read, in place of the one at which it opens.
    """
    return add_to_roster(request, find_league(request.auth, league), file, sheet)


def list_roster(request: SignedRequest, place: Place, paging: Paging) -> Page[RosterRow]:
    require_teacher(request.auth, place)  # Whoever has an invite can take that student's place.
    teams, rows = teams_by_row(place), roster_of(place).select_related("user")
    return paging.of_rows(rows, lambda row: RosterRow.of(row, teams.get(row.pk, "")))


def add_to_roster(
    request: SignedRequest, place: Place, file: UploadedFile, sheet: str
) -> Status[Page[RosterRow]]:
    require_teacher(request.auth, place)
    update = import_roster(request.auth, place, read_roster(file.read(MAX_BYTES + 1), sheet))
    added = zip(update.added, update.newcomers, strict=True)
    rows = [RosterRow.of(entry, person.team) for entry, person in added]
    return Status(201, Page(items=rows, count=len(rows)))


@router.get("/leagues/{league}/export", openapi_extra=SHEET)
def export_ladder(request: SignedRequest, league: str, format: SheetFormat = "csv") -> FileResponse:
    """A row for everyone expected in the league, with their final entry's standing."""
    found = find_league(request.auth, league)
    return sheet_download(ladder_rows(request.auth, found), f"{found.slug}-ladder", format)


@router.get("/tournaments/{id}/export", openapi_extra=SHEET)
def export_tournament(request: SignedRequest, id: int, format: SheetFormat = "csv") -> FileResponse:
    """The same for a tournament or a grading run, with places and win rates."""
    rows = tournament_rows(request.auth, find_tournament(request.auth, id))
    return sheet_download(rows, f"tournament-{id}", format)
