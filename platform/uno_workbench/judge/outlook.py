"""Estimates who will win a round, by combining the opinions of the seats that have moved."""

from arena import Move, View
from arena.house.master.evaluator import PHASES, judge_moves
from uno_workbench.judge.chances import forecast_for

#: The weight of the newest opinion. A seat sees only its own cards, so earlier ones still count.
WEIGHT_OF_THE_MOVER = 0.65
_SLIM_CHANCE = 0.02


class Outlook:
    """The estimate for one round. Create it at the first decision, and `hear` every decision."""

    def __init__(self, view: View) -> None:
        self._forecast = forecast_for(view.rules, view.players)
        self._going_out = [1 / view.players] * view.players
        self._left = [self._forecast.usual_hand] * view.players

    def chances(self, view: View) -> tuple[float, ...]:
        """Each seat's chance to win the game."""
        return self._forecast.in_a_round(view.scores, view.round, self._going_out, self._left)

    def hear(self, view: View, move: Move) -> None:
        """Update the estimate with the moving seat's opinion of the round after this move."""
        if view.phase not in PHASES or move not in view.moves:
            return
        win_rate, gain, loss = judge_moves(view)[move]
        win_rate = min(max(win_rate, _SLIM_CHANCE), 1 - _SLIM_CHANCE)
        others = {
            seat: count for seat, count in enumerate(view.counts) if count and seat != view.seat
        }
        nearness = sum(1 / count for count in others.values())
        for seat in range(view.players):
            if seat == view.seat:
                going_out, left = win_rate, loss / (1 - win_rate)
            elif seat in others:
                going_out = (1 - win_rate) / others[seat] / nearness
                left = gain / win_rate * others[seat] / sum(others.values())
            else:
                going_out = left = 0
            self._going_out[seat] += WEIGHT_OF_THE_MOVER * (going_out - self._going_out[seat])
            self._left[seat] += WEIGHT_OF_THE_MOVER * (left - self._left[seat])
