"""When a pairing has played enough for its mark, and how likely an entry is to meet a target."""

import math
from collections.abc import Iterable
from statistics import NormalDist

from arena.evaluation.win_rate import WinRate

#: Against each baseline, in a run that can't stop early because it starts with no scheme.
FIXED_GAMES = 2000
#: Against each baseline, if both bots are quick.
ESTIMATE_GAMES = 400
#: A pairing is looked at after this many games in all. The last is the most that it plays.
STAGES = (100, 200, 400, 800, 1600, 2400)
# In standard errors. It is more than a 95% interval's 1.96, since there are several looks.
_CLEAR = 2.2


def games_to_add(rate: WinRate, targets: Iterable[float]) -> int:
    """How many more games to play, which is none once the rate is clear of every target."""
    if rate.games and all(_is_clear(rate, target) for target in targets):
        return 0
    return next((stage - rate.games for stage in STAGES if stage > rate.games), 0)


def chance_to_meet(rate: WinRate, target: float) -> float:
    """The chance that grading, on other deals, finds a win rate of at least the target."""
    if target == 0:
        return 1.0
    likely = (rate.wins + 1) / (rate.games + 2)
    variance = likely * (1 - likely) * (1 / (rate.games + 2) + 1 / STAGES[-1])
    return NormalDist().cdf((likely - target) / math.sqrt(variance))


def _is_clear(rate: WinRate, target: float) -> bool:
    if target == 1:  # One loss settles it, and no run of wins does.
        return rate.wins < rate.games
    error = math.sqrt(rate.games * target * (1 - target))
    return abs(rate.wins - target * rate.games) >= _CLEAR * error
