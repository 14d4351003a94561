"""The kinds of mistake, in words that an author can act on."""

from collections.abc import Mapping
from typing import Final

from arena import Move, View
from uno_workbench.judge.bluffs import is_bluff

HABITS: Final[Mapping[str, str]] = {
    "call": "Getting the UNO call wrong",
    "race": "Letting a missed UNO call go",
    "accept": "Accepting too many bluffs",
    "challenge": "Challenging fair plays",
    "bluff": "Bluffing at the wrong time",
    "draw": "Drawing or passing with a good card to play",
    "hurry": "Playing a card that was worth keeping",
    "early-wild": "Spending wild cards early",
    "late-wild": "Holding wild cards too long",
    "color": "Naming the wrong colour",
    "late-action": "Holding action cards too long",
    "early-action": "Spending action cards early",
    "suit": "Leading into the wrong colour",
    "other": "Choosing the weaker card",
}


def habit_of(view: View, played: Move, better: Move) -> str:
    """Name the kind of a mistake, as a key of `HABITS`."""
    card, other = played.card, better.card
    if played not in view.moves:
        return "call"
    if view.phase == "uno":
        return "race"
    if view.phase == "challenge":
        return str(played)
    if is_bluff(played, view):
        return "bluff"
    if played.color and better.color and card == other:
        return "color"
    if not card or not other:
        return "hurry" if card else "draw"
    if bool(card.color) != bool(other.color):
        return "late-wild" if card.color else "early-wild"
    if card.rank.isdigit() != other.rank.isdigit():
        return "late-action" if card.rank.isdigit() else "early-action"
    return "other" if card.color == other.color else "suit"
