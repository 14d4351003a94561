"""Playing by hand. The caller has one seat, and sees only what that seat may."""

from typing import Annotated, Any, Self

from ninja import Router, Status
from pydantic import BaseModel, Field

from arena.records.log import game_log
from arena.rules import MAX_PLAYERS
from uno_arena.api.auth import SignedRequest
from uno_arena.api.paging import Id
from uno_arena.api.schemas import spelt_out
from uno_arena.core.rate_limits import metered
from uno_arena.matches.records import load_record
from uno_arena.practice import by_hand, models
from uno_arena.practice.live_game import LiveGame
from uno_arena.replays.allowance import visitor_of
from uno_arena.workflows.lookup import find, find_league

router = Router(tags=["Practice"])


class NewPracticeGame(BaseModel):
    opponent_ids: list[Id] = Field(max_length=MAX_PLAYERS, description="Active versions.")
    one_round: bool = Field(False, description="In place of the league's whole game.")


class Move(BaseModel):
    move: str = Field(max_length=40, description="One of the game's `moves`.")
    turn: int | None = Field(None, description="The game's. If it is given, a repeat is a 409.")


class PracticeGame(BaseModel):
    id: int
    status: Annotated[models.PracticeGame.Status, spelt_out(models.PracticeGame.Status)]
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
    def of(cls, practice: models.PracticeGame) -> Self:
        view = LiveGame(practice).view()
        return cls(
            id=practice.pk,
            status=models.PracticeGame.Status(practice.status),
            names=practice.names,
            seat=view.seat,
            turn=practice.turn,
            round=view.round,
            phase=view.phase,
            hand=list(view.hand),
            top=view.top,
            color=view.color,
            counts=list(view.counts),
            scores=list(view.scores),
            moves=list(view.moves) if practice.status == practice.Status.YOUR_TURN else [],
            events=[event.as_dict() for event in view.events],
            message=practice.message,
            seed=practice.seed if practice.status == practice.Status.OVER else None,
            log=game_log(load_record(practice.match), 0) if practice.match else None,
        )


@router.post("/leagues/{league}/practice", response={201: PracticeGame})
def start_game(request: SignedRequest, league: str, body: NewPracticeGame) -> Status[PracticeGame]:
    """Seats you against these versions. A game with an entrant's bot counts as a challenge."""
    practice = by_hand.start_game(
        request.auth,
        find_league(request.auth, league),
        body.opponent_ids,
        visitor=visitor_of(request, request.auth),
        one_round=body.one_round,
    )
    return Status(201, PracticeGame.of(practice))


@router.get("/practice/{id}", response=PracticeGame)
def get_game(request: SignedRequest, id: int) -> PracticeGame:
    """Ask again while it is `waiting`."""
    with metered(visitor_of(request, request.auth)):
        return PracticeGame.of(find(by_hand.games_of_person(request.auth), pk=id))


@router.post("/practice/{id}/moves", response=PracticeGame)
def make_move(request: SignedRequest, id: int, body: Move) -> PracticeGame:
    """422 if the move is not on offer, and 409 if it is not your turn."""
    practice = find(by_hand.games_of_person(request.auth), pk=id)
    with metered(visitor_of(request, request.auth)):
        by_hand.make_move(practice, body.move, body.turn)
        return PracticeGame.of(practice)


@router.post("/practice/{id}/leave", response=PracticeGame)
def leave_game(request: SignedRequest, id: int) -> PracticeGame:
    """Ends the game where it stands."""
    practice = find(by_hand.games_of_person(request.auth), pk=id)
    by_hand.end_game(practice, by_hand.LEFT)
    return PracticeGame.of(practice)
