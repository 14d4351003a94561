"""A league's ladder."""

from collections.abc import Mapping
from functools import partial
from typing import Self

from ninja import Query, Router
from pydantic import BaseModel, Field

from uno_arena.api.auth import PUBLIC, Request
from uno_arena.api.paging import Id, Page, Paging
from uno_arena.api.schemas import Owner
from uno_arena.bots.reader import Reader
from uno_arena.ladder import standings
from uno_arena.workflows.lookup import find_league

router = Router(tags=["Leagues"])


class Standing(BaseModel):
    rank: int = Field(description="Only its place in the list, if it is not `ranked`.")
    ranked: bool = Field(description="False until it has a rated game. Such rows come last.")
    owner: Owner
    team: str | None
    name: str
    version_id: int
    mu: float
    sigma: float
    games: int
    provisional: bool
    bot_id: int
    version: int
    house: bool
    interval: tuple[float, float] = Field(description="The 95% interval for `mu`.")
    movement: int | None = Field(description="Places gained lately. Null for a newcomer.")
    close_above: bool = Field(description="Too close to call with the one ranked next above.")
    close_below: bool
    score: float = Field(description="What the ladder is sorted by: `mu` less three `sigma`.")
    counted_games: int = Field(description="Those against the present field, which `mu` rests on.")
    wins: int
    losses: int = Field(description="The rated games that it did not win outright.")
    chance_best: float | None = Field(
        description="Its chance of really being the best entry, once the season has ended."
    )

    @classmethod
    def of(cls, row: standings.Standing, chances: Mapping[int, float], reader: Reader) -> Self:
        bot = row.version.bot
        return cls(
            rank=row.rank,
            ranked=row.ranked,
            owner=reader.owner_of(bot),
            team=bot.entrant.team_name or None,
            name=bot.name,
            version_id=row.version.pk,
            mu=row.skill.mu,
            sigma=row.skill.sigma,
            games=row.games,
            provisional=row.provisional,
            bot_id=bot.pk,
            version=row.version.number,
            house=bot.house,
            interval=row.skill.interval,
            movement=row.movement,
            close_above=row.close_above,
            close_below=row.close_below,
            score=row.skill.score,
            counted_games=row.counted_games,
            wins=row.wins,
            losses=row.losses,
            chance_best=chances.get(row.version.pk),
        )


class LadderQuery(Paging):
    search: str = Field("", max_length=100, description="Part of a bot's or an owner's name.")
    version: Id | None = Field(None, description="Only this version's row.")


@router.get("/leagues/{league}/ladder", response=Page[Standing], auth=PUBLIC)
def get_ladder(request: Request, league: str, query: Query[LadderQuery]) -> Page[Standing]:
    """The ladder, ranked by `mu` less three `sigma`. A filtered row keeps its true rank."""
    found = find_league(request.auth, league)
    show = partial(
        Standing.of, chances=standings.chances_of_best(found), reader=Reader(request.auth)
    )
    if query.version is not None:
        rows = map(standings.standing_of, found.versions.filter(pk=query.version))
        return query.of([row for row in rows if row], show)
    page = standings.standings(found, query.offset, query.limit, query.search, request.auth)
    return Page(items=[show(row) for row in page.items], count=page.count)
