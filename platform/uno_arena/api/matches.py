"""Matches: their results, their logs, and what a bot said in private."""

from typing import Any

from django.http import StreamingHttpResponse
from ninja import Query, Router
from pydantic import BaseModel, Field

from sandbox.host.report import Note
from uno_arena.api.auth import PUBLIC, Request, SignedRequest
from uno_arena.api.paging import Id, Page, Paging
from uno_arena.api.schemas import Match, MatchStatus, Owner, Skill, answers_with, private
from uno_arena.bots.reader import Reader
from uno_arena.core.errors import NotAllowedError
from uno_arena.core.http import JSON_LINES
from uno_arena.ladder import challenges
from uno_arena.ladder.history import rating_changes
from uno_arena.ladder.models import RatingChange
from uno_arena.matches import models
from uno_arena.matches.records import load_notes, may_read_notes, void_reason_for
from uno_arena.replays.logs import log_download
from uno_arena.workflows.lookup import find, find_league, find_match, find_match_to_study

router = Router(tags=["Matches"])


class Seat(BaseModel):
    position: int = Field(description="Its place in `version_ids`. Chairs rotate from leg to leg.")
    version_id: int
    name: str
    owner: Owner
    team: str | None
    rated: bool
    tallies: dict[str, int | float] = Field(description=", ".join(models.TALLIES))
    rating_before: Skill | None
    rating_after: Skill | None
    failure: str | None = Field(description="timeout, memory, load-error, crash or protocol.")
    cause: str | None = private("What went wrong, with any traceback.")


class MatchInFull(Match):
    league: str
    rules: dict[str, Any]
    revision: int
    repeats_deals: bool = Field(description="Whether each deal is played from every seat.")
    rounds: int
    void_reason: str
    seats: list[Seat]


class MatchQuery(Paging):
    version: Id | None = Field(None, description="Only those that this version sat in.")
    bot: Id | None = Field(None, description="Only those that any version of this bot sat in.")
    status: MatchStatus | None = None


@router.get("/leagues/{league}/matches", response=Page[Match], auth=PUBLIC)
def list_matches(request: Request, league: str, query: Query[MatchQuery]) -> Page[Match]:
    """A league's matches, newest first."""
    matches = find_league(request.auth, league).matches.visible_to(request.auth)
    for key, pk in {"version": query.version, "version__bot": query.bot}.items():
        if pk is not None:
            matches = matches.with_seat(**{key: pk})
    if query.status:
        matches = matches.filter(status=query.status)
    return query.of_rows(matches.order_by("-pk").prefetch_related("seats"), Match.of)


@router.get("/matches/{id}", response=MatchInFull, auth=PUBLIC)
def get_match(request: Request, id: int) -> MatchInFull:
    match = find_match(request.auth, id)
    changes, reader = rating_changes(match), Reader(request.auth)
    seats = match.seats.select_related("version__bot__entrant__contact", "version__league").defer(
        None
    )
    return MatchInFull(
        **dict(Match.of(match)),
        league=match.league.slug,
        rules=match.rules,
        revision=match.revision,
        repeats_deals=match.repeats_deals,
        rounds=match.rounds,
        void_reason=void_reason_for(request.auth, match),
        seats=[_seat(request, reader, seat, changes) for seat in seats],
    )


@router.post("/matches/{id}/cancel", response=Match)
def cancel_challenge(request: SignedRequest, id: int) -> Match:
    """Voids a challenge that you made, queued or under way. 409 once it is over."""
    match = find_match(request.auth, id)
    challenges.cancel_challenge(request.auth, match)
    return Match.of(match)


@router.get("/matches/{id}/log", openapi_extra=answers_with(JSON_LINES), auth=PUBLIC)
def get_log(request: Request, id: int) -> StreamingHttpResponse:
    """The log, as `uno-arena verify` reads it. 409 until played, 410 once expired.

    It is compressed if you accept gzip. Past the limit on logs it is 429, with `Retry-After`.
    """
    return log_download(request, request.auth, find_match_to_study(request.auth, id))


@router.get("/matches/{id}/seats/{position}/notes", response=Page[Note])
def get_notes(request: SignedRequest, id: int, position: int, paging: Query[Paging]) -> Page[Note]:
    """What your bot printed and raised, each with the decision at which it did."""
    seat = find(find_match_to_study(request.auth, id).seats.all(), position=position)
    if not may_read_notes(request.auth, seat):
        raise NotAllowedError("A bot's notes are only for its owner and the league's staff.")
    return paging.of(load_notes(request.auth, seat), lambda note: note)


def _seat(
    request: Request, reader: Reader, seat: models.Seat, changes: dict[int, RatingChange]
) -> Seat:
    change = changes.get(seat.version_id) if seat.rated else None
    return Seat(
        position=seat.position,
        version_id=seat.version_id,
        name=seat.version.bot.name,
        owner=reader.owner_of(seat.version.bot),
        team=seat.version.bot.entrant.team_name or None,
        rated=seat.rated,
        tallies={tally: getattr(seat, tally) for tally in models.TALLIES},
        rating_before=Skill.of(change.before) if change else None,
        rating_after=Skill.of(change.after) if change else None,
        failure=seat.failure or None,
        cause=seat.cause if may_read_notes(request.auth, seat) else None,
    )
