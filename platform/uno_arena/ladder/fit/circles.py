"""Find bots that beat each other in a circle, which no single rating can show."""

from collections.abc import Mapping, Sequence

from arena.evaluation.win_rate import WinRate


def clearly_wins(rate: WinRate) -> bool:
    return rate.interval[0] > 0.5


def shortest_circle(bots: Sequence[int], rates: Mapping[tuple[int, int], WinRate]) -> list[int]:
    """Return bots of which each clearly beats the next, and the last the first. Empty if none do.

    Of circles of one length, that with the earliest of `bots` is chosen, and starts with it.
    """
    beaten = {
        one: [other for other in bots if clearly_wins(rates.get((one, other), WinRate()))]
        for one in bots
    }
    circles = (_way_back(start, beaten) for start in bots)
    return min(filter(None, circles), key=len, default=[])


def _way_back(start: int, beaten: Mapping[int, Sequence[int]]) -> list[int]:
    """Search breadth first for the shortest chain of wins from a bot back to itself."""
    chains, reached = [[start]], {start}
    for chain in chains:
        for loser in beaten[chain[-1]]:
            if loser == start:
                return chain
            if loser not in reached:
                reached.add(loser)
                chains.append([*chain, loser])
    return []
