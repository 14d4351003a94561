"""The review of one game: each decision judged, and the chances as they moved."""

import json
import zlib
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from itertools import islice
from statistics import fmean

from arena import Move, Rules, View
from arena.bot.local import GameViews
from arena.engine.choices import decode
from arena.engine.game import GameResult
from arena.engine.scoring import side
from arena.house.master.evaluator import A_ROUND
from arena.records.log import decisions
from arena.records.record import Record
from uno_workbench.judge.habits import habit_of
from uno_workbench.judge.moves import is_fully_judged, judge_move
from uno_workbench.judge.outlook import Outlook
from uno_workbench.judge.position_test import position_test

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
    chances: Sequence[float]
    """Each seat's chance to win the game, after the move."""
    worths: dict[str, float]
    """The moves, best first, each with the points that it gives up as a negative number."""
    habit: str = ""
    """The key in `HABITS` if the move was a clear mistake. `test` is set only then too."""
    test: str = ""

    @property
    def loss(self) -> float:
        return abs(self.worths.get(self.move, 0))

    @property
    def better(self) -> str:
        return next(iter(self.worths))


@dataclass(frozen=True)
class Account:
    """One seat's game, in points gained on a rival: `margin` is `play` plus `luck`."""

    decisions: int
    given_up: float
    margin: float
    play: float

    @property
    def luck(self) -> float:
        return self.margin - self.play


@dataclass(frozen=True)
class GameReview:
    judgements: Sequence[Judgement]
    accounts: Sequence[Account]
    """One account for each seat."""
    caveats: Sequence[str]
    """What the reader should know of the judge's limits in this game."""

    @property
    def mistakes(self) -> list[Judgement]:
        """The clear mistakes, worst first."""
        return sorted((each for each in self.judgements if each.habit), key=lambda m: -m.loss)

    def pack(self) -> bytes:
        return zlib.compress(json.dumps(asdict(self)).encode())

    @classmethod
    def unpack(cls, data: bytes) -> "GameReview":
        stored = json.loads(zlib.decompress(data))
        judgements = [Judgement(**each) for each in stored["judgements"]]
        return cls(judgements, [Account(**each) for each in stored["accounts"]], stored["caveats"])


def review_game(record: Record, index: int, pause: Callable[[], None] = lambda: None) -> GameReview:
    """Judge a game. The same game always gets the same review. `pause` is called between moves."""
    match, result = record.match, record.games[index]
    judgements: list[Judgement] = []
    made = [0] * match.players
    outlooks: dict[int, Outlook] = {}
    views, fast, marks, faulted = None, True, 0, False
    for choice, game in zip(
        islice(result.choices, MOST_DECISIONS), decisions(record, index), strict=False
    ):
        pause()
        views = views or GameViews(game, match)
        view = views.view(game.round.seat)
        fast = view.simulates_fast
        if isinstance(move := decode(choice, view.moves), Move):
            outlook = outlooks.get(view.round) or outlooks.setdefault(view.round, Outlook(view))
            outlook.hear(view, move)
            chances = [round(chance, 3) for chance in outlook.chances(view)]
            may_mark = fast or marks < _MOST_SLOW_MARKS
            judgements.append(_judge(view, move, made[view.seat], chances, may_mark))
            marks += bool(judgements[-1].habit)
        else:
            faulted = True
        made[view.seat] += 1
    accounts = _accounts(match.rules, result, judgements)
    return GameReview(judgements, accounts, _caveats(match.rules, result, fast, faulted))


def _judge(view: View, move: Move, number: int, chances: list[float], may_mark: bool) -> Judgement:
    about = view.round, view.seat, number, str(move), chances
    if (verdict := judge_move(view, move, may_mark=may_mark)) is None:
        return Judgement(*about, {})
    ranked = sorted(verdict.worths, key=lambda each: (each != verdict.best, -verdict.worths[each]))
    worths = {str(each): round(verdict.worths[each], 1) for each in ranked}
    if not verdict.is_mistake:
        return Judgement(*about, worths)
    habit, test = habit_of(view, move, verdict.best), position_test(view, move, verdict.best)
    return Judgement(*about, worths, habit, test)


def _accounts(rules: Rules, result: GameResult, judgements: Sequence[Judgement]) -> list[Account]:
    seats = range(len(result.scores))
    losses = [[j.loss for j in judgements if j.seat == seat and j.worths] for seat in seats]
    given_up = [sum(sum(losses[member]) for member in side(rules, seat)) for seat in seats]
    unit = {"winner": 1, "lowest": -1, "rounds": A_ROUND}[rules.scoring]
    accounts = []
    for seat in seats:
        rivals = [other for other in seats if other not in side(rules, seat)]
        margin = unit * (result.scores[seat] - fmean(result.scores[other] for other in rivals))
        play = fmean(given_up[other] for other in rivals) - given_up[seat]
        accounts.append(Account(len(losses[seat]), sum(losses[seat]), margin, play))
    return accounts


def _caveats(rules: Rules, result: GameResult, fast: bool, faulted: bool) -> list[str]:
    caveats = []
    if not fast:
        caveats.append(
            "The judge is weak here. It learnt the classic game, and can't play these rules out "
            "quickly, so it marks only gross mistakes and leaves some moves unjudged."
        )
    elif not is_fully_judged(rules, len(result.scores)):
        caveats.append(
            "The judge was measured on the classic game, at two seats with the usual scoring, so "
            "here its figures are rougher."
        )
    if faulted:
        caveats.append("A fault or a forfeit is no move, so what it cost is counted as luck.")
    if len(result.choices) > MOST_DECISIONS:
        caveats.append(f"Only this long game's first {MOST_DECISIONS:,} decisions were judged.")
    return caveats
