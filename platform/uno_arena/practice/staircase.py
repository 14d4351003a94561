"""The house bots as a staircase, from the weakest on a league's ladder to the strongest."""

from collections.abc import Mapping
from dataclasses import dataclass

from uno_arena.accounts.models import User
from uno_arena.ladder.standings import ranked_ids
from uno_arena.leagues.models import League

#: What it takes to get past each, in their usual order of strength.
HINTS: Mapping[str, str] = {
    "random": "Play a card whenever you can, and stay in the colour that you hold most of.",
    "offensive": "It keeps its wild cards for the end. Do so too, and shed your dear cards early.",
    "defensive": "It sheds points and never plans. Keep a wild card, and chain your Skips and +2s.",
    "counter": "A player who draws lacks that colour. Read view.events, and lead into the gap.",
    "search": "It looks ahead. So can you: view.simulate plays each move out hundreds of times.",
    "master": "It knows when to draw and keep a card. Review your losses, then train a network.",
}


@dataclass(frozen=True)
class Stair:
    name: str
    hint: str
    beaten: bool
    """One of the author's bots is ranked above it."""


def staircase(user: User, league: League) -> list[Stair]:
    """Weakest first. Until every house bot has been placed, the order is the usual one."""
    places = {pk: place for place, pk in enumerate(ranked_ids(league))}
    placed = league.versions.filter(rating__games__gte=league.placing_games).active().not_secret()
    house = dict(placed.filter(bot__house=True).values_list("bot__name", "pk"))
    own = placed.filter(bot__in=league.bots.owned_by(user)).values_list("pk", flat=True)
    best = min((places[pk] for pk in own if pk in places), default=len(places))
    place_of = {name: places.get(pk, -1) for name, pk in house.items()}
    names = list(HINTS)
    if place_of.keys() >= set(names):
        names.sort(key=lambda name: -place_of[name])
    return [Stair(name, HINTS[name], best < place_of.get(name, -1)) for name in names]


def next_to_beat(stairs: list[Stair]) -> Stair | None:
    return next((stair for stair in stairs if not stair.beaten), None)
