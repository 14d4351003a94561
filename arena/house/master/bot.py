"""Makes the move whose position a trained network likes best."""

from arena import Move, View
from arena.house import counter
from arena.training import afterstates

from .evaluator import A_ROUND, PHASES, judge_moves, merits
from .networks import network_for
from .tallies import Role, role

_ANSWERS = ("stack", "jump")


class Bot:
    def __init__(self) -> None:
        # It answers a +4, and the questions that the network never met.
        self._counter = counter.Bot()

    def play(self, view: View) -> Move:
        self._counter.take_notes(view)
        if not _is_for_the_network(view):
            return self._counter.play(view)
        # A rival that has caught one bluff is likely to challenge the next.
        was_caught = self._counter.bluffs[view.seat] > 0
        moves = [m for m in view.moves if _is_known(view, m) and not (m.bluff and was_caught)]
        if len(moves) == 1 or (len(view.hand) == 1 and moves[0].card):
            return moves[0]
        judged = merits(view.rules, view.players, afterstates(view)).tolist()
        worths = dict(zip(view.moves, judged, strict=True))
        return max(moves, key=lambda move: worths[move] + _aim(view, move))


def worths_of_known_moves(view: View) -> dict[Move, float]:
    """In points, for the moves on offer that are like the ones it met in training, bar bluffs."""
    table = view.rules, view.players
    return {
        move: prospects.worth(*table) + _aim(view, move)
        for move, prospects in judge_moves(view).items()
        if _is_known(view, move) and not move.bluff
    }


def _is_for_the_network(view: View) -> bool:
    is_answer = view.phase in _ANSWERS and network_for(view.rules, view.players).knows_answers
    can_play = view.moves[0].card is not None
    return view.phase == "roulette" or (can_play and (view.phase in PHASES or is_answer))


def _is_known(view: View, move: Move) -> bool:
    if move.card or move.color:
        return True
    network = network_for(view.rules, view.players)
    return len(view.hand) <= network.draws_up_to if move == "draw" else network.may_pass


def _aim(view: View, move: Move) -> float:
    """The network never met a card that makes a chosen seat draw. Aim it at the shortest hand."""
    if move.target is None or not move.card or role(move.card, view.rules) == Role.SWAP:
        return 0
    ours = move.target == view.seat or (view.rules.partners and move.target % 2 == view.seat % 2)
    return -A_ROUND if ours else 1 / view.counts[move.target]
