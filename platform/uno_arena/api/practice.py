"""Playing by hand: a table at which the caller has one seat, and sees only what that seat may."""

from typing import Annotated, Any, Self

from ninja import Router, Status
from pydantic import BaseModel, Field

from arena.records.log import game_log
from arena.records.record import Record
from arena.rules import MAX_PLAYERS
from uno_arena.api.auth import SignedRequest, Token
from uno_arena.api.paging import Id
from uno_arena.api.schemas import spelt_out
from uno_arena.practice import models, tables
from uno_arena.practice.game import HandGame
from uno_arena.replays.allowance import visitor_of
from uno_arena.workflows.lookup import find, find_league

router = Router(tags=["Practice"], auth=Token())


class NewTable(BaseModel):
    opponent_ids: list[Id] = Field(max_length=MAX_PLAYERS, description="Active versions.")
    one_round: bool = Field(False, description="In place of the league's whole game.")


class Move(BaseModel):
    move: str = Field(max_length=40, description="One of the table's `moves`.")
    turn: int | None = Field(None, description="The table's. If it is given, a repeat is a 409.")


class Table(BaseModel):
    id: int
    status: Annotated[models.Table.Status, spelt_out(models.Table.Status)]
    names: list[str] = Field(description="By seat.")
    seat: int
    turn: int = Field(description="How many moves you have made.")
    round: int
    phase: str
    hand: list[str]
    top: str
    color: str | None
    counts: list[int]
    scores: list[int]
    moves: list[str] = Field(description="Empty unless it is your turn.")
    events: list[dict[str, Any]] = Field(description="This round's, as your seat saw them.")
    message: str = Field(description="Why it was cut short, if it was.")
    seed: str | None = Field(description="Null until it is over, as is `log`.")
    log: dict[str, Any] | None = Field(description="Its finished rounds, as a line of a log.")

    @classmethod
    def of(cls, table: models.Table) -> Self:
        view = HandGame(table).view()
        return cls(
            id=table.pk,
            status=models.Table.Status(table.status),
            names=table.names,
            seat=view.seat,
            turn=table.turn,
            round=view.round,
            phase=view.phase,
            hand=list(view.hand),
            top=view.top,
            color=view.color,
            counts=list(view.counts),
            scores=list(view.scores),
            moves=list(view.moves) if table.status == table.Status.YOUR_TURN else [],
            events=[event.as_dict() for event in view.events],
            message=table.message,
            seed=table.seed if table.status == table.Status.OVER else None,
            log=game_log(Record.unpack(bytes(table.record)), 0) if table.record else None,
        )


@router.post("/leagues/{league}/practice", response={201: Table})
def open_table(request: SignedRequest, league: str, body: NewTable) -> Status[Table]:
    """Seats you against these versions. A table with an entrant's bot counts as a challenge."""
    table = tables.open_table(
        request.auth,
        find_league(request.auth, league),
        body.opponent_ids,
        visitor=visitor_of(request, request.auth),
        one_round=body.one_round,
    )
    return Status(201, Table.of(table))


@router.get("/practice/{id}", response=Table)
def get_table(request: SignedRequest, id: int) -> Table:
    """Ask again while it is `waiting`."""
    return Table.of(find(tables.tables_of(request.auth), pk=id))


@router.post("/practice/{id}/moves", response=Table)
def make_move(request: SignedRequest, id: int, body: Move) -> Table:
    """422 if the move is not on offer, and 409 if it is not your turn."""
    table = find(tables.tables_of(request.auth), pk=id)
    tables.make_move(table, body.move, body.turn)
    return Table.of(table)


@router.post("/practice/{id}/leave", response=Table)
def leave_table(request: SignedRequest, id: int) -> Table:
    """Ends the game where it stands."""
    table = find(tables.tables_of(request.auth), pk=id)
    tables.close_table(table, tables.LEFT)
    return Table.of(table)
