"""Which versions need fresh games, because the field is no longer the one that they played."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence

from uno_arena.ladder.fit.pairs import Result

#: The newest parts of the field that are looked at. A few arrivals change too little to matter.
_SHARES = (2 / 8, 3 / 8, 4 / 8, 5 / 8, 6 / 8)


def uncounted_games(
    results: Iterable[Result], field: Collection[int], house: Collection[int] = ()
) -> Counter[int]:
    """Count each version's games that the fit leaves out, and that it must therefore play again.

    They are those against a version that has left the field, or that failed in the match. At a
    larger table, a game is lost in proportion. A `house` bot's failures are not replayed: it is
    never retired for them, so the replays might never end.
    """
    present, uncounted = set(field), Counter[int]()
    for result in results:
        gone = (result.table - present) | result.failed.difference(house)
        if gone:
            for version in result.table & present:
                lost = len(gone - {version})
                uncounted[version] += result.games * lost // (len(result.table) - 1)
    return uncounted


def games_owed(results: Sequence[Result], quotas: Mapping[int, int]) -> Counter[int]:
    """Count the games that each version should play because much of the field came after it.

    `quotas` has the games that each member of the field is to be judged on. If half the field
    has arrived since some match, half of those should have been played since then. Any game
    pays off the debt, so it ends even if the newcomers can't be met.
    """
    latest_first = sorted(results, key=lambda result: result.match, reverse=True)
    arrived = {version: result.match for result in latest_first for version in result.table}
    arrivals = sorted((arrived[each] for each in quotas if each in arrived), reverse=True)
    owed = Counter[int]()
    played, earlier = Counter[int](), latest_first
    for newcomers in sorted({int(share * len(arrivals)) for share in _SHARES} - {0}):
        since, share = arrivals[newcomers - 1], newcomers / len(arrivals)
        count = bisect_right(earlier, -since, key=lambda result: -result.match)
        played.update(games_played(earlier[:count]))
        earlier = earlier[count:]
        for version, quota in quotas.items():
            if arrived.get(version, since) < since:
                owed[version] = max(owed[version], int(share * quota) - played[version])
    return owed


def games_played(results: Iterable[Result]) -> Counter[int]:
    games = Counter[int]()
    for result in results:
        for version in result.table:
            games[version] += result.games
    return games
