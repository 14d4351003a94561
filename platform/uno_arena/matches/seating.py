"""Seat a match's bots, with copies of a house bot, the fillers, in any seats left empty."""

from collections.abc import Sequence

from uno_arena.bots.house import house_versions
from uno_arena.bots.models import Version
from uno_arena.leagues.models import League

#: Plain, quick and the same for everyone, so that it favours nobody.
FILLER_BOT = "offensive"


def fill_table(league: League, versions: Sequence[Version]) -> tuple[list[Version], list[int]]:
    """Return a full table, and the positions that hold fillers.

    The versions keep their order, the first stays first, and they sit as far apart as they can:
    most action cards hit a neighbour.
    """
    size = league.bots_per_match
    if len(versions) == size:
        return list(versions), []
    seated = {index * size // len(versions): version for index, version in enumerate(versions)}
    filler = house_versions(league)[FILLER_BOT]
    return (
        [seated.get(position, filler) for position in range(size)],
        [position for position in range(size) if position not in seated],
    )
