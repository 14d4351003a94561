"""Going out in one run of cards, each of which keeps the turn at a table of two."""

from collections import Counter
from collections.abc import Sequence
from functools import cache

from arena import Card, Color, Move, Rules, View
from arena.house.master.tallies import Role, role
from arena.training import card_kinds

_SEARCH_STEPS = 200
_ATTACKS = (Role.DRAW, Role.HEAVY_DRAW, Role.WILD_DRAW, Role.WILD_HEAVY_DRAW, Role.WILD_ROULETTE)
_SKIPS = (Role.SKIP, Role.SKIP_ALL, Role.REVERSE)


@cache
def attackers(rules: Rules) -> frozenset[Card]:
    """The cards that make the opponent draw and lose the turn. Wild All Hit does only the first."""
    return frozenset(c for c in card_kinds(rules) if role(c, rules) in _ATTACKS and c.rank != "WA")


@cache
def keepers(rules: Rules) -> frozenset[Card]:
    """The cards that keep the turn."""
    return attackers(rules) | {card for card in card_kinds(rules) if role(card, rules) in _SKIPS}


def color_after(play: Move) -> Color | None:
    assert play.card
    return play.color or play.card.color


def start_of_run(view: View, plays: Sequence[Move], *, may_bluff: bool) -> Move | None:
    """The first play of a run that empties the hand and never gives up the turn."""
    held, steps, keep = Counter(view.hand), iter(range(_SEARCH_STEPS)), keepers(view.rules)
    colors: list[Color | None] = [*sorted({card.color for card in held if card.color})]

    def goes_out(card: Card, before: Color | None, color: Color | None) -> bool:
        if held.total() == 1:
            return True
        if card not in keep or next(steps, None) is None:
            return False
        if not (may_bluff or card.color) and any(each.color == before for each in +held):
            return False
        held[card] -= 1
        following = [each for each in +held if each.matches(card, color)]
        following.sort(key=lambda each: (each.color != color, each.color is None))
        found = any(
            goes_out(each, color, named)
            for each in following
            for named in ([each.color] if each.color else colors or [color])
        )
        held[card] += 1
        return found

    in_order = sorted(plays, key=lambda p: (color_after(p) != view.color, p.color is not None))
    runs = (p for p in in_order if p.card and goes_out(p.card, view.color, color_after(p)))
    return next(runs, None)
