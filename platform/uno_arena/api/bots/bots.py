"""Bots: uploading one, its versions, and its ratings over time."""

import io
from datetime import datetime
from functools import partial
from typing import BinaryIO, Self, cast

from ninja import Query, Router, Schema, Status
from ninja.errors import HttpError
from pydantic import BaseModel, Field

from sandbox.limits import KIB, MIB
from uno_arena.accounts.users import find_user
from uno_arena.api.auth import PUBLIC, Request, SignedRequest
from uno_arena.api.paging import Page, Paging
from uno_arena.api.schemas import Owner, Skill, Version
from uno_arena.bots import lifecycle, models
from uno_arena.bots.access import owns
from uno_arena.bots.reader import Reader
from uno_arena.bots.uploads import NAME_LENGTH, upload
from uno_arena.core.errors import InvalidError, OversizeError
from uno_arena.core.http import declared_size
from uno_arena.ladder import history
from uno_arena.leagues.access import is_staff
from uno_arena.leagues.models import League
from uno_arena.workflows.lookup import find_bot, find_league

router = Router(tags=["Bots"])

_ROOM_FOR_HEADERS = 64 * KIB

# Declared by hand, because ninja would spool the whole body to disk before the route could see
# which league's limit applies.
_FORM = {
    "type": "object",
    "required": ["name", "file"],
    "properties": {
        "name": {"type": "string", "minLength": 1, "maxLength": NAME_LENGTH},
        "file": {"type": "string", "format": "binary", "description": "A .py, .ipynb or zip."},
    },
}


class Bot(BaseModel):
    id: int
    name: str
    owner: Owner
    team: str | None = Field(description="If it is a team's, `owner` is one of its members.")
    league: str
    house: bool
    disqualified: bool
    disqualified_reason: str = Field(description="Empty except for its entrant and the staff.")

    @classmethod
    def of(cls, bot: models.Bot, reader: Reader) -> Self:
        return cls(
            id=bot.pk,
            name=bot.name,
            owner=reader.owner_of(bot),
            team=bot.entrant.team_name or None,
            league=bot.league.slug,
            house=bot.house,
            disqualified=bot.disqualified,
            disqualified_reason=reader.reason_against(bot),
        )


class RatingPoint(BaseModel):
    version: int
    at: datetime
    games: int
    rating: Skill

    @classmethod
    def of(cls, point: history.RatingPoint) -> Self:
        rating = Skill.of(point.skill)
        return cls(version=point.version_number, at=point.when, games=point.games, rating=rating)


class Publication(Schema):
    published: bool = Field(strict=True)


class BotQuery(Paging):
    owner: str | None = Field(None, description="Only this account's, or its team's.")


@router.post(
    "/leagues/{league}/bots",
    response={201: Version, 200: Version},
    openapi_extra={
        "requestBody": {"required": True, "content": {"multipart/form-data": {"schema": _FORM}}}
    },
)
def upload_bot(request: SignedRequest, league: str) -> Status[Version]:
    """Uploads a bot. A name that you have used makes that bot's next version.

    The latest version's own bytes give 200 and that version. Follow the check at
    `/versions/{id}` until the status is no longer `checking`.
    """
    found = find_league(request.auth, league)
    _check_length(request, found)
    stream, filename = _file(request)
    version, new = upload(request.auth, found, request.POST.get("name", ""), stream, filename)
    return Status(201 if new else 200, Version.of(version, Reader(request.auth), inspected=True))


@router.get("/leagues/{league}/bots", response=Page[Bot], auth=PUBLIC)
def list_bots(request: Request, league: str, query: Query[BotQuery]) -> Page[Bot]:
    """A league's bots, oldest first, whether or not they are on the ladder."""
    found, reader = find_league(request.auth, league), Reader(request.auth)
    bots = found.bots.visible_to(request.auth).select_related("entrant__contact").order_by("pk")
    if query.owner is not None:
        owner = find_user(query.owner)
        bots = bots.owned_by(owner) | bots.filter(entrant__contact=owner) if owner else bots.none()
        if owner != request.auth and not reader.sees_names(found.pk):
            bots = bots.filter(house=True)
    return query.of_rows(bots, partial(Bot.of, reader=reader))


@router.get("/bots/{id}", response=Bot, auth=PUBLIC)
def get_bot(request: Request, id: int) -> Bot:
    return Bot.of(find_bot(request.auth, id), Reader(request.auth))


@router.put("/bots/{id}/published", response={204: None})
def set_published(request: SignedRequest, id: int, body: Publication) -> Status[None]:
    """Lets a class play and study a staff bot, or makes it secret again. For staff."""
    lifecycle.set_published(request.auth, find_bot(request.auth, id), published=body.published)
    return Status(204, None)


@router.get("/bots/{id}/versions", response=Page[Version], auth=PUBLIC)
def list_versions(request: Request, id: int, paging: Query[Paging]) -> Page[Version]:
    """A bot's versions, newest first."""
    bot = find_bot(request.auth, id)
    versions = bot.versions.visible_to(request.auth).select_related("league", "uploaded_by")
    every = owns(request.auth, bot) or is_staff(request.auth, bot.league)
    own = set(versions.filter(uploaded_by=request.auth.pk or 0))
    reader = Reader(request.auth)
    return paging.of_rows(
        versions.order_by("-number"),
        lambda each: Version.of(each, reader, inspected=every or each in own),
    )


@router.get("/bots/{id}/ratings", response=Page[RatingPoint], auth=PUBLIC)
def get_rating_history(request: Request, id: int, paging: Query[Paging]) -> Page[RatingPoint]:
    """The rating after each match, oldest first and across versions, thinned to 200 points."""
    return paging.of(history.rating_history(find_bot(request.auth, id)), RatingPoint.of)


def _check_length(request: SignedRequest, league: League) -> None:
    """Refuse an upload that is too large before any of it is read."""
    if not request.headers.get("Content-Length") and "Transfer-Encoding" in request.headers:
        raise HttpError(411, "Send the upload with a Content-Length header, not in chunks.")
    limit = league.sandbox_limits.upload_mib
    if declared_size(request) > limit * MIB + _ROOM_FOR_HEADERS:
        raise OversizeError(f"The upload is over this league's limit of {limit} MiB. Send less.")


def _file(request: SignedRequest) -> tuple[BinaryIO, str]:
    if file := request.FILES.get("file"):
        return cast(BinaryIO, file), file.name or ""
    if "file" in request.POST:  # A part with no file name is pasted code.
        return io.BytesIO(request.POST["file"].encode(errors="replace")), "bot.py"
    raise InvalidError(
        "Send a multipart form with `name` and `file`, like curl's `-F name=mine -F file=@bot.py`."
    )
