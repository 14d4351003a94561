"""A match's games one by one, laid out for a viewer that holds no rules of its own."""

from typing import Any, Self

from ninja import Query, Router
from ninja.errors import HttpError
from pydantic import BaseModel, Field

from arena.engine.game import GameResult
from arena.records import replay
from arena.records.narration import narrate
from arena.referee.match import Match
from uno_arena.api.auth import PUBLIC, Request
from uno_arena.api.paging import Id, Page, Paging
from uno_arena.core.errors import InvalidError
from uno_arena.replays.allowance import visitor_of
from uno_arena.replays.games import games_of
from uno_arena.workflows.lookup import find_match_to_study

router = Router(tags=["Matches"])


class Game(BaseModel):
    number: int = Field(description="Its line in the log, from 1.")
    board: int
    leg: int
    seating: list[int] = Field(description="By seat, the bot's place in `version_ids`.")
    rounds: int
    scores: list[int]
    ranks: list[int]

    @classmethod
    def of(cls, plan: Match, number: int, game: GameResult) -> Self:
        return cls(
            number=number,
            board=game.board,
            leg=game.leg,
            seating=list(plan.seating(game.leg)),
            rounds=game.rounds,
            scores=list(game.scores),
            ranks=list(game.ranks),
        )


class Position(BaseModel):
    round: int
    dealer: int
    event: dict[str, Any] = Field(description="As in the log.")
    text: str = Field(description="The event as a sentence.")
    hands: list[list[str] | None] = Field(description="By seat. Null where hidden.")
    counts: list[int]
    top: str
    color: str | None
    direction: int
    draw_pile: int
    discards: int
    pending: int
    scores: list[int]
    decisions: list[tuple[int, int]] = Field(
        description="The seat and its decision's number, as in notes, for each choice just made."
    )

    @classmethod
    def of(cls, position: replay.Position, names: list[str]) -> Self:
        return cls(**vars(position), event=position.event, text=narrate(position.logged, names))


class PositionQuery(Paging):
    seat: Id | None = Field(None, description="Show only what this seat saw.")


@router.get("/matches/{id}/games", response=Page[Game], auth=PUBLIC)
def list_games(request: Request, id: int, paging: Query[Paging]) -> Page[Game]:
    """By board, then leg. Scores and ranks go by seat."""
    games = games_of(find_match_to_study(request.auth, id))
    results = enumerate(games.results(paging.offset, paging.offset + paging.limit), start=1)
    items = [Game.of(games.plan, paging.offset + place, result) for place, result in results]
    return Page(items=items, count=games.plan.games)


@router.get("/matches/{id}/games/{number}/positions", response=Page[Position], auth=PUBLIC)
def get_replay(
    request: Request, id: int, number: int, query: Query[PositionQuery]
) -> Page[Position]:
    """The table after each event of a game."""
    games = games_of(find_match_to_study(request.auth, id))
    plan = games.plan
    if not 1 <= number <= plan.games:
        raise HttpError(404, f"This match's games are numbered 1 to {plan.games}.")
    if query.seat is not None and query.seat >= plan.players:
        raise InvalidError(f"This game's seats are numbered 0 to {plan.players - 1}.")
    game = games.open(number - 1, visitor_of(request, request.auth))
    names = [plan.bots[bot] for bot in plan.seating(game.result.leg)]
    positions = game.positions(query.offset, query.limit, query.seat)
    return Page(items=[Position.of(each, names) for each in positions], count=game.outline.events)
