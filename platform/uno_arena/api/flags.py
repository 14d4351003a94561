"""A league's flags, for its staff."""

from datetime import datetime
from typing import Annotated, Any, BinaryIO, Self, cast

from ninja import File, Query, Router, Status
from ninja.files import UploadedFile
from pydantic import BaseModel, Field

from uno_arena.api.auth import SignedRequest
from uno_arena.api.paging import Page, Paging
from uno_arena.api.schemas import spelt_out
from uno_arena.flags import handouts, models
from uno_arena.flags.screening import hurry
from uno_arena.leagues.access import require_staff
from uno_arena.workflows.lookup import find_league

router = Router(tags=["Leagues"])


class Flag(BaseModel):
    id: int
    kind: Annotated[models.Flag.Kind, spelt_out(models.Flag.Kind)]
    version_ids: list[int] = Field(
        description="For a copy, the original or the older first. For thrown games, the loser."
    )
    evidence: dict[str, Any] = Field(
        description="A `summary` in words. Then `source` and `behaviour` for a copy, with `more` "
        "such pairs if it is a group. For thrown games, `matches` and the `ladder` without them."
    )
    raised_at: datetime
    dismissed_at: datetime | None
    note: str

    @classmethod
    def of(cls, flag: models.Flag) -> Self:
        return cls.model_validate(flag, from_attributes=True)


class Flags(Page[Flag]):
    up_to_date: bool = Field(description="False while the workers are still looking. Ask again.")


@router.get("/leagues/{league}/flags", response=Flags)
def list_flags(request: SignedRequest, league: str, paging: Query[Paging]) -> Flags:
    """For staff: leads on copies and thrown games, with open ones first. None is a proof."""
    found = find_league(request.auth, league)
    require_staff(request.auth, found)
    screening = hurry(found)
    page = paging.of_rows(found.flags.all().in_order(), Flag.of)
    return Flags(items=page.items, count=page.count, up_to_date=not screening.due)


class Handout(BaseModel):
    id: int
    filename: str


@router.post("/leagues/{league}/handouts", response={201: Handout})
def add_handout(request: SignedRequest, league: str, file: File[UploadedFile]) -> Status[Handout]:
    """For staff: registers code that everyone is given, so that it is no evidence of copying."""
    found = find_league(request.auth, league)
    handout = handouts.add_handout(request.auth, found, cast(BinaryIO, file), file.name or "")
    return Status(201, Handout(id=handout.pk, filename=handout.filename))
