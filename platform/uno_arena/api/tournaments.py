"""Tournaments, as a spectator follows them."""

from datetime import datetime
from functools import partial
from typing import Annotated, Self

from ninja import Query, Router
from pydantic import BaseModel, Field

from uno_arena.api.auth import PUBLIC, Request
from uno_arena.api.paging import Page, Paging
from uno_arena.api.schemas import Owner, spelt_out
from uno_arena.bots.reader import Reader
from uno_arena.tournaments import models
from uno_arena.tournaments.formats.base import Stage
from uno_arena.tournaments.standings import Standings, StandingsRow
from uno_arena.workflows.lookup import find_league, find_standings, find_tournament

router = Router(tags=["Tournaments"])


class Tournament(BaseModel, from_attributes=True):
    id: int
    name: str
    format: Annotated[models.Tournament.Kind, spelt_out(models.Tournament.Kind)]
    status: Annotated[models.Tournament.Status, spelt_out(models.Tournament.Status)]
    size: int = Field(description="How many entrants it has.")
    games: int = Field(description="In each duel.")
    hidden: bool = Field(description="If so, only staff get its standings, duels and matches.")
    started_at: datetime
    ended_at: datetime | None


class Placing(BaseModel):
    place: int
    disqualified: bool = Field(description="If so it is listed last, and has no games.")
    version_id: int
    name: str
    owner: Owner
    team: str | None
    points: float
    won: int = Field(description="Duels, byes and walkovers included.")
    level: int
    lost: int
    games: int
    games_won: int

    @classmethod
    def of(cls, row: StandingsRow, reader: Reader) -> Self:
        return cls(
            place=row.place,
            disqualified=row.disqualified,
            version_id=row.version.pk,
            name=row.version.bot.name,
            owner=reader.owner_of(row.version.bot),
            team=row.version.bot.entrant.team_name or None,
            points=row.points,
            won=row.won,
            level=row.level,
            lost=row.lost,
            games=row.rate.games,
            games_won=row.rate.wins,
        )


class Duel(BaseModel):
    stage: Stage
    round: int
    state: models.Duel.State
    version_ids: list[int] = Field(description="Only one for a bye.")
    games_won: list[int]
    match_ids: list[int]

    @classmethod
    def of(cls, duel: models.Duel, standings: Standings) -> Self:
        seeds = [seed for seed in (duel.first, duel.second) if seed is not None]
        return cls(
            stage=Stage(duel.stage),
            round=duel.round,
            state=models.Duel.State(duel.state),
            version_ids=[standings.versions[seed].pk for seed in seeds],
            games_won=[duel.first_games, duel.second_games][: len(seeds)],
            match_ids=standings.match_ids.get(duel.pk, []),
        )


@router.get("/leagues/{league}/tournaments", response=Page[Tournament], auth=PUBLIC)
def list_tournaments(request: Request, league: str, paging: Query[Paging]) -> Page[Tournament]:
    """A league's tournaments, newest first. Grading runs show only to its staff."""
    tournaments = find_league(request.auth, league).tournaments.visible_to(request.auth)
    return paging.of_rows(tournaments.order_by("-pk"), Tournament.model_validate)


@router.get("/tournaments/{id}", response=Tournament, auth=PUBLIC)
def get_tournament(request: Request, id: int) -> Tournament:
    return Tournament.model_validate(find_tournament(request.auth, id))


@router.get("/tournaments/{id}/standings", response=Page[Placing], auth=PUBLIC)
def get_placings(request: Request, id: int, paging: Query[Paging]) -> Page[Placing]:
    """The entrants, best first, on the results so far."""
    rows = find_standings(request.auth, id).rows
    return paging.of(rows, partial(Placing.of, reader=Reader(request.auth)))


@router.get("/tournaments/{id}/duels", response=Page[Duel], auth=PUBLIC)
def list_duels(request: Request, id: int, paging: Query[Paging]) -> Page[Duel]:
    """The bracket or the cross table, as far as it has been drawn."""
    standings = find_standings(request.auth, id)
    return paging.of(standings.duels, lambda duel: Duel.of(duel, standings))
