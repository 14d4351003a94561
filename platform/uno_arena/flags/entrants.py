"""Which versions are the same entrant's. Those can't copy each other, or throw games."""

from uno_arena.flags.detection.thrown import Owner
from uno_arena.leagues.models import League


def owners_in(league: League) -> dict[int, Owner]:
    """Whose each of a league's versions is. This alone says what "the same entrant" means."""
    rows = league.versions.values_list("pk", "bot", "bot__entrant", "bot__house")
    return {version: Owner(bot, entrant, house) for version, bot, entrant, house in rows}
