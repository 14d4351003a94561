"""A version: how it plays, what is inside it, and what its owner can do with it."""

from functools import partial
from typing import Self

from django.http import StreamingHttpResponse
from ninja import Query, Router, Schema, Status
from pydantic import BaseModel, Field

from uno_arena.api.auth import PUBLIC, Request, SignedRequest
from uno_arena.api.paging import Id, Page, Paging
from uno_arena.api.schemas import Match, Owner, Skill, Version, answers_with, private
from uno_arena.bots import lifecycle, models, source
from uno_arena.bots.access import may_inspect, may_read_source
from uno_arena.bots.reader import Reader
from uno_arena.core.errors import GoneError, NotAllowedError
from uno_arena.core.http import BYTES, download
from uno_arena.core.rate_limits import metered
from uno_arena.ladder import challenges, history
from uno_arena.ladder.scheduling import Progress, placing_progress
from uno_arena.matches import profile
from uno_arena.replays.allowance import visitor_of
from uno_arena.workflows.lookup import find_upload, find_version

router = Router(tags=["Versions"])


class Profile(BaseModel):
    rating: Skill
    games: int
    placing: Progress = Field(
        description="`ahead` versions go before it, and it will wait about `seconds`. Both are null"
        " once it is placed. `seconds_per_game` is null unless it is a slow bot."
    )
    style: profile.Style
    field_style: profile.Style = Field(description="That of the whole ladder, for comparison.")
    worst_loss_ids: list[int] = Field(description="The rated matches in which it won least.")
    check_output: str | None = private("What it printed in its upload check.")


class Rivalry(BaseModel):
    version_id: int
    name: str
    owner: Owner
    wins: int
    games: int = Field(description="Those in which one finished ahead of the other.")
    interval: tuple[float, float] = Field(description="The 95% interval for the win rate.")

    @classmethod
    def of(cls, rivalry: history.Rivalry, reader: Reader) -> Self:
        opponent, rate = rivalry.opponent, rivalry.rate
        return cls(
            version_id=opponent.pk,
            name=opponent.bot.name,
            owner=reader.owner_of(opponent.bot),
            wins=rate.wins,
            games=rate.games,
            interval=rate.interval,
        )


class Diff(BaseModel):
    diff: str = Field(description="In unified format.")


class Challenge(Schema):
    opponent_id: Id = Field(strict=True, description="An active version, or another of your own.")


@router.get("/versions/{id}", response=Version, auth=PUBLIC)
def get_version(request: Request, id: int) -> Version:
    version = find_upload(request.auth, id)
    return Version.of(version, Reader(request.auth), inspected=may_inspect(request.auth, version))


@router.get("/versions/{id}/source", openapi_extra=answers_with(BYTES), auth=PUBLIC)
def get_source(request: Request, id: int) -> StreamingHttpResponse:
    """The upload, byte for byte. For its owner and the staff; a house bot's is open to all."""
    version = _readable(request, id)
    with metered(visitor_of(request, request.auth)):
        return download([version.upload.data], BYTES, version.filename)


@router.get("/versions/{id}/diff/{old_id}", response=Diff, auth=PUBLIC)
def get_diff(request: Request, id: int, old_id: int) -> Diff:
    """What changed from another version to this one. You must be able to read both."""
    old, new = _readable(request, old_id), _readable(request, id)
    with metered(visitor_of(request, request.auth)):
        return Diff(diff=source.diff(old, new))


@router.get("/versions/{id}/profile", response=Profile, auth=PUBLIC)
def get_profile(request: Request, id: int) -> Profile:
    """Its rating, its progress in being placed, and its style beside the field's."""
    version = find_version(request.auth, id)
    skill, games = history.skill_of(version)
    shown = Profile(
        rating=Skill.of(skill),
        games=games,
        placing=placing_progress(version),
        style=profile.style_of(version),
        field_style=profile.style_of_field(version.league),
        worst_loss_ids=[seat.match_id for seat in profile.worst_losses(version)],
    )
    if may_inspect(request.auth, version):
        shown.check_output = source.check_output(version)
    return shown


@router.get("/versions/{id}/rivals", response=Page[Rivalry], auth=PUBLIC)
def get_head_to_head(request: Request, id: int, paging: Query[Paging]) -> Page[Rivalry]:
    """Its results against those that it has met most in its latest rated matches."""
    rivalries = history.head_to_head(find_version(request.auth, id))
    return paging.of(rivalries, partial(Rivalry.of, reader=Reader(request.auth)))


@router.post("/versions/{id}/retire", response=Version)
def retire_version(request: SignedRequest, id: int) -> Version:
    """Takes it off the ladder. It keeps its rating."""
    version = find_version(request.auth, id)
    lifecycle.retire(request.auth, version)
    return Version.of(version, Reader(request.auth), inspected=True)


@router.post("/versions/{id}/restore", response=Version)
def restore_version(request: SignedRequest, id: int) -> Version:
    """Brings it back, in place of its bot's active version."""
    version = find_version(request.auth, id)
    lifecycle.restore(request.auth, version)
    return Version.of(version, Reader(request.auth), inspected=True)


@router.post("/versions/{id}/challenges", response={201: Match})
def challenge(request: SignedRequest, id: int, body: Challenge) -> Status[Match]:
    """Queues an unrated match between your version and another."""
    version, opponent = find_version(request.auth, id), find_version(request.auth, body.opponent_id)
    return Status(201, Match.of(challenges.challenge(request.auth, version, opponent)))


def _readable(request: Request, pk: int) -> models.Version:
    version = find_upload(request.auth, pk)
    if not may_read_source(request.auth, version):
        raise NotAllowedError("A bot's source needs the token of its owner or the league's staff.")
    if version.erased:
        raise GoneError("This source was erased with its owner's account.")
    return version
