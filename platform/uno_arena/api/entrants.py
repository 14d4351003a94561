"""The caller's entry in a league, and who is in which team."""

from datetime import datetime

from ninja import Router, Schema, Status
from pydantic import BaseModel, Field

from uno_arena.accounts.users import find_user
from uno_arena.api.auth import SignedRequest
from uno_arena.api.paging import Id
from uno_arena.bots import entries
from uno_arena.bots.access import owns
from uno_arena.core.errors import NotAllowedError
from uno_arena.entrants import teams
from uno_arena.entrants.access import deadline_of, entrant_of
from uno_arena.leagues.access import is_staff, require_teacher
from uno_arena.workflows.lookup import find, find_league, find_version

router = Router(tags=["Entrants"])


class Entry(BaseModel):
    staff: bool
    deadline: datetime | None = Field(description="The closing time, or your own extension.")
    version_id: int | None = Field(description="What stands for you in a final or a grading run.")


class EntryChoice(Schema):
    version_id: Id | None = Field(strict=True, description="Null for your newest active version.")


class Place(BaseModel):
    team: str | None = Field(description="Null takes them out of their team.")


@router.get("/leagues/{league}/entry", response=Entry)
def get_entry(request: SignedRequest, league: str) -> Entry:
    """Your deadline and your final entry."""
    user, found = request.auth, find_league(request.auth, league)
    entrant = entrant_of(user, found)
    final = entries.final_entry(entrant)
    return Entry(
        staff=is_staff(user, found),
        deadline=deadline_of(entrant, found),
        version_id=final.pk if final else None,
    )


@router.put("/leagues/{league}/entry", response=Entry)
def choose_entry(request: SignedRequest, league: str, choice: EntryChoice) -> Entry:
    """Chooses your final entry. The choice outlasts later uploads."""
    found = find_league(request.auth, league)
    if choice.version_id is None:
        entries.clear_final_entry(request.auth, found)
    else:
        version = find_version(request.auth, choice.version_id)
        if version.league != found or not owns(request.auth, version.bot):
            raise NotAllowedError("Choose a version of your own from this league.")
        entries.choose_final_entry(request.auth, version)
    return get_entry(request, league)


@router.put("/leagues/{league}/people/{username}", response={204: None})
def set_team(request: SignedRequest, league: str, username: str, body: Place) -> Status[None]:
    """Puts a member in the team of this name, making it if need be. No bot or mark moves."""
    found = find_league(request.auth, league)
    require_teacher(request.auth, found)
    member = find(found.memberships.select_related("user"), user=find_user(username))
    teams.assign_team(request.auth, found, member.user, body.team or "")
    return Status(204, None)
