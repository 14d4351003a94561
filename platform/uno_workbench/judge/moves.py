"""What each move on offer is worth, to a seat that knows only its view.

There are two opinions: that of `master`'s network, and that of rounds played out by `simulate`.
A move's worth is their mean, weighted by how sure each is.
"""

from collections.abc import Mapping, Sequence
from heapq import nlargest
from math import hypot, sqrt
from statistics import fmean
from typing import NamedTuple

from arena import Move, Rules, View
from arena.editions.classic import CLASSIC
from arena.engine.moves import ACCEPT, DRAW, PASS
from arena.house.master.bot import worths_of_known_moves
from arena.house.master.evaluator import A_ROUND, PHASES
from arena.house.search import colors_lacked
from arena.simulation.outcomes import Outcome
from uno_workbench.judge.bluffs import is_bluff, odds_of_a_bluff, odds_of_a_challenge

#: The error, in points, that either opinion may have however many deals are played.
OPINION_ERROR = 3.0
#: A move is marked as a mistake when it is this many times that error worse than the best.
ERRORS_FOR_A_MARK = 3.0

_DEALS = 200
_DEALS_TO_CONFIRM = 2000
_RIVALS_CONFIRMED = 2
#: Without the kernel, only a move that the network dislikes this much is played out, and briefly.
_WORTH_CONFIRMING_SLOWLY = 15.0
_SLOW_DEALS = 60
#: In points, about what it costs to draw a card as a penalty.
_A_CARD = 5.625
#: The four cards that a challenged bluffer draws, and the four that its victim doesn't.
_A_BLUFF_CAUGHT = 8 * _A_CARD


class Estimate(NamedTuple):
    points: float
    error: float


class Verdict(NamedTuple):
    """`worths` has each move's points compared with the best move, if it could be judged."""

    worths: dict[Move, float]
    best: Move
    is_mistake: bool


def is_fully_judged(rules: Rules, players: int) -> bool:
    """Whether these are the games that the judge was made for and measured on."""
    is_classic = rules.edition is CLASSIC and not (rules.seven_zero or rules.jump_in)
    return is_classic and players == 2 and rules.scoring == "winner"


def judge_move(view: View, played: Move, *, may_mark: bool = True) -> Verdict | None:
    """Compare a move with the others on offer. None if the judge has no opinion of it."""
    moves = list(dict.fromkeys((*view.moves, played)))
    opinions = worths_of_known_moves(view) if view.phase in PHASES else {}
    if view.simulates_fast:
        verdict = _weigh(view, played, opinions, play_out(view, moves, _DEALS))
        # Some moves look bad by chance, so a mistake must be confirmed on new deals.
        if verdict.worths[played] > -OPINION_ERROR * 2:
            return verdict._replace(is_mistake=False)
        return _confirm(view, played, opinions, verdict)
    if played not in opinions:
        return None
    best = max(opinions, key=opinions.__getitem__)
    worths = {move: points - opinions[best] for move, points in opinions.items()}
    if not may_mark or worths[played] > -_WORTH_CONFIRMING_SLOWLY:
        return Verdict(worths, best, False)
    rounds = play_out(view, [best, played], _SLOW_DEALS)
    return Verdict(worths, best, _is_clearly_better(rounds[best], rounds[played]))


def judge_fault(view: View) -> tuple[Verdict, float]:
    """The moves' worths, and the points lost by the penalty and the referee's passive choice."""
    passive = next((move for move in view.moves if move in (DRAW, PASS, ACCEPT)), view.moves[0])
    verdict = judge_move(view, passive, may_mark=False) or Verdict({}, view.moves[0], False)
    worths = {verdict.best: 0.0} | verdict.worths
    # A fault ends a turn without the card that a draw would take.
    cards = view.rules.fault_penalty - (passive == DRAW)
    return Verdict(worths, verdict.best, True), max(_A_CARD * cards - worths.get(passive, 0), 0)


def _confirm(view: View, played: Move, opinions: Mapping[Move, float], first: Verdict) -> Verdict:
    """Judge the played move and the best alternatives on more deals. Keep the other values."""
    sound = [move for move in first.worths if not is_bluff(move, view)]
    moves = [
        *dict.fromkeys([*nlargest(_RIVALS_CONFIRMED, sound, key=first.worths.__getitem__), played])
    ]
    second = _weigh(view, played, opinions, play_out(view, moves, _DEALS_TO_CONFIRM))
    return second._replace(worths=first.worths | second.worths)


def _weigh(
    view: View, played: Move, opinions: Mapping[Move, float], rounds: Mapping[Move, Estimate]
) -> Verdict:
    noise = max(each.error for each in rounds.values())
    trust = OPINION_ERROR**2 / (2 * OPINION_ERROR**2 + noise**2)
    # A move that the network was never trained on is valued by the simulated rounds alone.
    offset = fmean([opinions[m] - rounds[m].points for m in rounds if m in opinions] or [0])
    points = {
        move: trust * (each.points + offset) + (1 - trust) * opinions[move]
        if move in opinions
        else each.points + offset
        for move, each in rounds.items()
    }
    # A bluff is a bet on the opponent, so it is never what a seat should have done.
    best = max((m for m in rounds if m == played or not is_bluff(m, view)), key=points.__getitem__)
    worths = {move: min(each - points[best], 0) for move, each in points.items()}
    clear = worths[played] < -ERRORS_FOR_A_MARK * OPINION_ERROR
    return Verdict(worths, best, clear and _is_clearly_better(rounds[best], rounds[played]))


def _is_clearly_better(one: Estimate, other: Estimate) -> bool:
    return one.points - other.points > 2 * hypot(one.error, other.error)


def play_out(view: View, moves: Sequence[Move], deals: int) -> dict[Move, Estimate]:
    """What each move gains by the end of the round. Each call uses new deals."""
    if view.phase == "challenge":
        return _answer_a_threat(view, moves, deals)
    try:
        outcomes = view.simulate(deals, moves, lacks=colors_still_lacked(view))
    except ValueError:  # The guess about lacked colours contradicts cards that were shown.
        outcomes = view.simulate(deals, moves)
    rounds = {move: _in_points(view, outcomes[move], deals) for move in moves}
    # Nobody challenges in a simulation.
    if bluffs := [move for move in moves if is_bluff(move, view)]:
        risk = odds_of_a_challenge(view, (view.seat + view.direction) % view.players)
        for move in bluffs:
            points, error = rounds[move]
            cost, doubt = (_A_BLUFF_CAUGHT * each for each in risk)
            rounds[move] = Estimate(points - cost, hypot(error, doubt))
    return rounds


def colors_still_lacked(view: View) -> dict[int, str]:
    """Leaves out a hand that has since moved or turned over, or gained cards of any colour."""
    lacks = colors_lacked(view)
    fires = view.rules.edition.device is not None
    stale = {
        event.seat: event.type != "draw" or (fires and bool(event.count))
        for event in view.events
        if event.type in ("draw", "receive", "reveal")
    }
    return {seat: colors for seat, colors in lacks.items() if not stale[seat]}


def _answer_a_threat(view: View, moves: Sequence[Move], deals: int) -> dict[Move, Estimate]:
    """Simulate a bluff and a fair +4 separately, since a random deal is nearly always a bluff."""
    player = (view.seat - view.direction) % view.players
    odds = odds_of_a_bluff(view, player)
    color = view.previous_color or ""
    telling = [card for card in view.unseen if card.color == color][-1:]
    try:
        fair = view.simulate(deals, moves, lacks={player: color})
        bluff = view.simulate(deals, moves, hands={player: telling})
    except ValueError:  # The seat has been shown the hand, so the deals are true to it.
        fair = bluff = view.simulate(deals, moves)
    rounds = {}
    for move in moves:
        if_fair, if_bluff = (_in_points(view, each[move], deals) for each in (fair, bluff))
        swing = if_bluff.points - if_fair.points
        error = hypot(max(if_fair.error, if_bluff.error), odds.error * swing / 2)
        rounds[move] = Estimate(if_fair.points + odds.chance * swing, error)
    return rounds


def _in_points(view: View, outcome: Outcome, deals: int) -> Estimate:
    """What the seat gains on a rival, as the game is scored."""
    if view.rules.scoring == "rounds":
        rate = outcome.win_rate
        return Estimate(A_ROUND * rate, A_ROUND * sqrt(max(rate * (1 - rate), 1 / deals) / deals))
    # When another seat goes out, it is only one of the rivals that gains.
    sides = 2 if view.rules.partners else view.players
    scale = sides / (2 * (sides - 1))
    return Estimate(outcome.points * scale, outcome.error * scale)
