"""The review of one game: each decision judged, and the chances as they moved."""

import json
import zlib
from collections.abc import Callable, Container, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from itertools import islice
from typing import Any

from arena import Move, Rules, View
from arena.bot.local import GameViews
from arena.engine.choices import Failure, Mistake, decode
from arena.engine.game import GameResult
from arena.records.log import decisions
from arena.records.record import Record
from uno_workbench.judge.accounts import Account, accounts_of, points_at_stake
from uno_workbench.judge.advice import Alternative, try_alternatives
from uno_workbench.judge.moves import Verdict, is_fully_judged, judge_fault, judge_move
from uno_workbench.judge.outlook import Outlook
from uno_workbench.judge.positions import Position, position_test, with_own_name

#: A usual game has 600 decisions. In a very long game, those after this many are not judged.
MOST_DECISIONS = 5000
#: The most mistakes to mark in a game without the kernel. Each takes about 100 slow rounds.
_MOST_SLOW_MARKS = 12


@dataclass(frozen=True)
class Judgement:
    """One judged choice. `round` and `decision`, which counts this seat's only, start at 0."""

    round: int
    seat: int
    decision: int
    move: str
    """A move's notation, or the kind of a fault."""
    chances: Sequence[float]
    """Each seat's chance to win the game, after the move."""
    worths: dict[str, float] = field(default_factory=dict)
    """The moves, best first, each with the points that it gives up as a negative number."""
    is_mistake: bool = False
    alternatives: Mapping[str, Alternative] = field(default_factory=dict)
    """For each habit that the move shows, what its advice would have done."""
    position: Position | None = None
    """Set for a mistake, and wherever there are `alternatives`."""
    test: str = ""
    """Set for a mistake, and for a move that can be shown as an example of a habit."""

    @property
    def loss(self) -> float:
        return abs(self.worths.get(self.move, 0))

    @property
    def better(self) -> str:
        return next(iter(self.worths))

    def is_example_of(self, habit: str) -> bool:
        """Whether this habit's advice would have found the best move here."""
        alternative = self.alternatives.get(habit)
        return alternative is not None and alternative.move == self.better


@dataclass(frozen=True)
class GameReview:
    judgements: Sequence[Judgement]
    accounts: Sequence[Account]
    """One account for each seat."""
    caveats: Sequence[str]
    """What the reader should know of the judge's limits in this game."""
    tests_advice: bool = False
    """False if the rules are too slow to play out, or the review is from before advice was."""

    @property
    def mistakes(self) -> list[Judgement]:
        """The clear mistakes, worst first."""
        return sorted((each for each in self.judgements if each.is_mistake), key=lambda m: -m.loss)

    def pack(self) -> bytes:
        return zlib.compress(json.dumps(asdict(self)).encode())

    @classmethod
    def unpack(cls, data: bytes) -> "GameReview":
        stored = json.loads(zlib.decompress(data))
        stored["judgements"] = [_unpack_judgement(each) for each in stored["judgements"]]
        stored["accounts"] = [Account(**each) for each in stored["accounts"]]
        return cls(**stored)


def _unpack_judgement(stored: dict[str, Any]) -> Judgement:
    # Release 0.2.0 marked a mistake with an untested habit, and kept its cards only in its test.
    if stored.pop("habit", ""):
        position = Position.tested_by(stored["test"])
        test = with_own_name(stored["test"], position.top, f"{stored['seat']}/{stored['decision']}")
        stored |= {"is_mistake": True, "position": position, "test": test}
    if stored.get("position"):
        stored["position"] = Position(*stored["position"])
    tried = stored.pop("alternatives", {})
    return Judgement(**stored, alternatives={name: Alternative(*tried[name]) for name in tried})


def review_game(
    record: Record,
    index: int,
    pause: Callable[[], None] = lambda: None,
    advise: Container[int] | None = None,
) -> GameReview:
    """Judge a game. The same game always gets the same review. `pause` is called between moves.

    Advice is tested for the seats in `advise`, or else for all.
    """
    match, result = record.match, record.games[index]
    judgements: list[Judgement] = []
    made = [0] * match.players
    outlooks: dict[int, Outlook] = {}
    views, fast, marks = None, True, 0
    for choice, game in zip(
        islice(result.choices, MOST_DECISIONS), decisions(record, index), strict=False
    ):
        pause()
        views = views or GameViews(game, match)
        view = views.view(game.round.seat)
        fast, seat = view.simulates_fast, view.seat
        if not isinstance(move := decode(choice, view.moves), Failure):
            outlook = outlooks.get(view.round) or outlooks.setdefault(view.round, Outlook(view))
            if isinstance(move, Move):
                outlook.hear(view, move)
            chances = [round(chance, 3) for chance in outlook.chances(view)]
            judged = Judgement(view.round, seat, made[seat], str(move), chances)
            judged = _judge(judged, view, move, may_mark=fast or marks < _MOST_SLOW_MARKS)
            place = f"{match.seed}/{result.board}/{result.leg}/{seat}/{made[seat]}"
            if fast and isinstance(move, Move) and (advise is None or seat in advise):
                judged = replace(judged, alternatives=try_alternatives(view, move, place))
            judgements.append(_with_position(judged, view, move, place))
            marks += judged.is_mistake
        made[seat] += 1
    losses = [[j.loss for j in judgements if j.seat == s and j.worths] for s in range(len(made))]
    accounts = accounts_of(match.rules, result, losses)
    return GameReview(judgements, accounts, _caveats(match.rules, result, fast), fast)


def _judge(blank: Judgement, view: View, move: Move | Mistake, *, may_mark: bool) -> Judgement:
    if isinstance(move, Mistake):
        of_moves, cost = judge_fault(view)
        return replace(blank, worths=_ranked(of_moves) | {move: -round(cost, 1)}, is_mistake=True)
    if verdict := judge_move(view, move, may_mark=may_mark):
        return replace(blank, worths=_ranked(verdict), is_mistake=verdict.is_mistake)
    return blank


def _ranked(verdict: Verdict) -> dict[str, float]:
    ranked = sorted(verdict.worths, key=lambda each: (each != verdict.best, -verdict.worths[each]))
    return {str(each): round(verdict.worths[each], 1) for each in ranked}


def _with_position(judged: Judgement, view: View, move: Move | Mistake, place: str) -> Judgement:
    """Adds the position and its test where they are needed, which keeps a review small."""
    if judged.is_mistake or judged.alternatives:
        judged = replace(judged, position=Position.seen_in(view))
    if judged.is_mistake or any(map(judged.is_example_of, judged.alternatives)):
        test = position_test(view, move, Move(judged.better))
        judged = replace(judged, test=with_own_name(test, view.top, place))
    return judged


def _caveats(rules: Rules, result: GameResult, fast: bool) -> list[str]:
    caveats = []
    if not fast:
        caveats.append(
            "The review is weak here, because it can't play these rules out quickly. It marks only "
            "very large mistakes, leaves some moves out, and gives no advice."
        )
    elif not is_fully_judged(rules, len(result.scores)):
        caveats.append(
            "The review was made for the classic game, with two players and the usual scoring, so "
            "here its figures are rougher."
        )
    if any(tally.forfeit for tally in result.tallies):
        caveats.append(
            f"A bot that forfeits is counted as losing by {points_at_stake(rules):,} points, and "
            "that is put down to its play."
        )
    if len(result.choices) > MOST_DECISIONS:
        caveats.append(f"Only this long game's first {MOST_DECISIONS:,} decisions were judged.")
    return caveats
