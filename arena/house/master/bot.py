"""Makes the move whose position a trained network likes best."""

from arena import Move, View
from arena.house import counter

from .evaluator import A_ROUND, DRAWS_UP_TO, PHASES, judge_moves

# In points, for the effects that the network never met in training.
_A_CARD = 5

_SWAPS = ("7", "T")
_TAKE_THEIR_COLOR_ALONG = ("D", "DC")
# Those whose drawing is the classic game's, and whose hands stay where they are.
_DRAW_AS_TRAINED = ("classic", "color-screen")


class Bot:
    def __init__(self) -> None:
        # It answers a +4, and the questions that only some rule sets ask.
        self._counter = counter.Bot()

    def play(self, view: View) -> Move:
        self._counter.take_notes(view)
        if view.phase == "color":
            colors = [card.color for card in view.hand]
            return max(view.moves, key=lambda move: colors.count(move.color))
        if view.phase not in PHASES or not view.moves[0].card:
            return self._counter.play(view)
        moves = [move for move in view.moves if _is_candidate(view, move)]
        if len(moves) == 1 or len(view.hand) == 1:
            return view.moves[0]
        worths = worths_of_known_moves(view)
        return max(worths, key=worths.__getitem__)


def worths_of_known_moves(view: View) -> dict[Move, float]:
    """In points, for those moves on offer that are like the ones it met in training."""
    table = view.rules, view.players
    return {
        move: prospects.worth(*table) + _extra(view, move)
        for move, prospects in judge_moves(view).items()
        if _is_candidate(view, move)
    }


def _is_candidate(view: View, move: Move) -> bool:
    if move.card:
        return not move.bluff
    rules = view.rules
    as_trained = rules.preset in _DRAW_AS_TRAINED and not rules.seven_zero
    if move == "draw":
        return as_trained and not rules.draw_until_playable and len(view.hand) <= DRAWS_UP_TO
    return as_trained


def _extra(view: View, move: Move) -> float:
    """The worth of a card's effect, where the classic game has none like it."""
    if not move.card:
        return 0
    counts, rank = view.counts, move.card.rank
    left = counts[view.seat] - 1
    if move.target is not None and rank in _SWAPS:
        return 2 * _A_CARD * (left - counts[move.target])
    if move.target is not None:
        # The others make their target draw, so aim at whoever is nearest to going out.
        ours = move.target == view.seat or (
            view.rules.partners and move.target % 2 == view.seat % 2
        )
        return -A_ROUND if ours else 1 / counts[move.target]
    if rank == "0" and view.rules.seven_zero:
        return 2 * _A_CARD * (left - counts[(view.seat - view.direction) % view.players])
    if rank in _TAKE_THEIR_COLOR_ALONG:
        return _A_CARD * (sum(card.color == move.card.color for card in view.hand) - 1)
    return 0
