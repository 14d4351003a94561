"""A match's games one by one, laid out for a viewer that holds no rules of its own."""

from typing import Any, Self

from ninja import Query, Router
from ninja.errors import HttpError
from pydantic import BaseModel, Field

from arena.records import replay
from arena.records.narration import narrate
from arena.records.record import Record
from uno_arena.api.auth import Request
from uno_arena.api.paging import Id, Page, Paging
from uno_arena.core.errors import InvalidError
from uno_arena.matches.records import load_record
from uno_arena.workflows.lookup import find_match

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
    def of(cls, record: Record, index: int) -> Self:
        game = record.games[index]
        return cls(
            number=index + 1,
            board=game.board,
            leg=game.leg,
            seating=list(record.match.seating(game.leg)),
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


@router.get("/matches/{id}/games", response=Page[Game])
def list_games(request: Request, id: int, paging: Query[Paging]) -> Page[Game]:
    """By board, then leg. Scores and ranks go by seat."""
    record = load_record(find_match(request.auth, id))
    return paging.of(range(len(record.games)), lambda index: Game.of(record, index))


@router.get("/matches/{id}/games/{number}/positions", response=Page[Position])
def get_replay(
    request: Request, id: int, number: int, query: Query[PositionQuery]
) -> Page[Position]:
    """The table after each event of a game."""
    record = load_record(find_match(request.auth, id))
    if not 1 <= number <= len(record.games):
        raise HttpError(404, f"This match's games are numbered 1 to {len(record.games)}.")
    if query.seat is not None and query.seat >= record.match.players:
        raise InvalidError(f"This game's seats are numbered 0 to {record.match.players - 1}.")
    shown = replay.replay(record, number - 1, query.seat)
    return query.of(shown.positions, lambda position: Position.of(position, shown.log["bots"]))
