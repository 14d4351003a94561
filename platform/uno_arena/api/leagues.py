"""Leagues, their ladders, and making or joining one."""

from collections.abc import Mapping
from datetime import datetime
from functools import partial
from typing import Annotated, Any, Self

from ninja import Query, Router, Status
from pydantic import AwareDatetime, BaseModel, Field

from arena.rules import RulesError
from arena.rules.reading import make_rules
from sandbox.limits import Limits, LimitsError
from uno_arena.api.auth import Request, SignedRequest, Token
from uno_arena.api.paging import Count, Id, Page, Paging
from uno_arena.api.schemas import spelt_out
from uno_arena.classroom.invites import accept_invite
from uno_arena.core.errors import InvalidError
from uno_arena.core.text import storable
from uno_arena.ladder import standings
from uno_arena.leagues import models
from uno_arena.workflows.leagues import open_league
from uno_arena.workflows.lookup import find_league

router = Router(tags=["Leagues"])

ByHand = Annotated[models.League.ByHand, spelt_out(models.League.ByHand)]


class League(BaseModel):
    slug: str
    name: str
    description: str
    public: bool
    players: int
    rules: dict[str, Any] = Field(description="The preset, and every option's value.")
    limits: dict[str, bool | float]
    games_per_match: int
    active_bots: int = Field(description="How many bots each entrant may have on the ladder.")
    placing_games: int = Field(description="A rank is provisional until it has this many games.")
    run_off_games: int = Field(description="The most games to settle the top places, at the end.")
    largest_team: int
    late_hours: int = Field(description="How long after a deadline late uploads are taken.")
    late_penalty: int = Field(description="Per cent of a mark, for each day begun.")
    by_hand: ByHand = Field(description="Whose bots a person may play by hand.")
    archived_at: datetime | None
    opens_at: datetime | None
    closes_at: datetime | None
    time_zone: str = Field(description="Late days are counted by its clocks. Empty for UTC.")
    sealed_at: datetime | None = Field(description="When the standings became the record.")

    @classmethod
    def of(cls, league: models.League) -> Self:
        shown = cls.model_validate(league, from_attributes=True)
        return shown.model_copy(update={"rules": league.rule_set.as_dict()})


class NewLeague(BaseModel, extra="forbid"):
    """Whatever is left out is as the form starts: classic rules for two, and private."""

    slug: str = Field(max_length=40)
    name: str
    description: str | None = Field(None, max_length=4000, description="Markdown.")
    public: bool = False
    rules: dict[str, Any] | str | None = Field(None, description="A preset, or options.")
    players: Count | None = None
    limits: dict[str, Any] | None = None
    games_per_match: Count | None = None
    active_bots: Count | None = None
    placing_games: Count | None = None
    game_budget: Count | None = None
    run_off_games: Count | None = None
    largest_team: Count | None = None
    late_hours: Count | None = None
    late_penalty: Count | None = Field(None, description="Per cent of a mark, for each day begun.")
    by_hand: ByHand | None = None
    opens_at: AwareDatetime | None = None
    closes_at: AwareDatetime | None = None
    time_zone: str | None = Field(None, description="Such as America/New_York, to count late days.")


class Standing(BaseModel):
    rank: int = Field(description="Only its place in the list, if it is not `ranked`.")
    ranked: bool = Field(description="False until it has a rated game. Such rows come last.")
    owner: str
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
    def of(cls, row: standings.Standing, chances: Mapping[int, float]) -> Self:
        bot = row.version.bot
        return cls(
            rank=row.rank,
            ranked=row.ranked,
            owner=bot.entrant.contact.username,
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


@router.get("/leagues", response=Page[League])
def list_leagues(request: Request, paging: Query[Paging]) -> Page[League]:
    """The public leagues, and the private ones that you belong to."""
    return paging.of_rows(models.League.objects.visible_to(request.auth).order_by("pk"), League.of)


@router.post("/leagues", response={201: League}, auth=Token())
def create_league(request: SignedRequest, body: NewLeague) -> Status[League]:
    """Creates a league, with you as its staff. For organisers."""
    terms = body.model_dump(exclude_none=True)
    try:
        if body.rules is not None:
            rules = body.rules
            terms["rules"] = make_rules({"preset": rules} if isinstance(rules, str) else rules)
        if body.limits is not None:
            terms["limits"] = Limits.from_dict(body.limits)
    except (RulesError, LimitsError) as error:
        raise InvalidError(str(error)) from error
    return Status(201, League.of(open_league(request.auth, **terms)))


@router.get("/leagues/{league}", response=League)
def get_league(request: Request, league: str) -> League:
    return League.of(find_league(request.auth, league))


@router.get("/leagues/{league}/ladder", response=Page[Standing])
def get_ladder(request: Request, league: str, query: Query[LadderQuery]) -> Page[Standing]:
    """The ladder, ranked by `mu` less three `sigma`. A filtered row keeps its true rank."""
    found = find_league(request.auth, league)
    show = partial(Standing.of, chances=standings.chances_of_best(found))
    if query.version is not None:
        rows = map(standings.standing_of, found.versions.filter(pk=query.version))
        return query.of([row for row in rows if row], show)
    page = standings.standings(found, query.offset, query.limit, storable(query.search))
    return Page(items=[show(row) for row in page.items], count=page.count)


@router.post("/invites/{code}", response=League, auth=Token())
def join_league(request: SignedRequest, code: str) -> League:
    """Accepts an invite, whose link ends in `code`. Accepting it twice changes nothing."""
    return League.of(accept_invite(request.auth, code))
