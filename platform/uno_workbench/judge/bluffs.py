"""Estimates how likely a player is to bluff or to challenge, from their earlier moves.

What is said here of a +4 holds for any card that may be a bluff, such as Flip's Wild +2.
"""

from collections.abc import Iterator, Sequence
from math import comb, sqrt
from typing import NamedTuple

from arena import Event, Move, View
from arena.editions import FACES

# The prior is a low rate with little weight, since most bots never bluff and seldom challenge.
_CASES_ASSUMED = 1.5
_SHARE_ASSUMED = 0.1
_CHANGES_A_HAND = ("swap", "rotate", "receive", "take-back")
# The reasons for a draw that its seat could have challenged.
_ACCEPTED = {face.threat.reason for face in FACES.values() if face.can_bluff}


class Odds(NamedTuple):
    chance: float
    error: float


def odds_of_a_bluff(view: View, player: int) -> Odds:
    """The chance that `player`'s +4 is a bluff, from their earlier ones that were revealed."""
    unseen, held = view.unseen, view.counts[player]
    others = sum(card.color != view.previous_color for card in unseen)
    # A player with few cards is likely to lack the colour, and so to have no way to bluff.
    could = 1 - comb(others, held) / comb(len(unseen), held)
    chance, error = _odds(_revealed(view, player))
    return Odds(min(chance, could), error)


def has_bluffed(view: View) -> bool:
    """Whether the player whose +4 this seat must answer has been seen to bluff in this game."""
    return any(_revealed(view, (view.seat - view.direction) % view.players))


def odds_of_a_challenge(view: View, player: int) -> Odds:
    """How often `player` has challenged a +4 in this game."""
    answers = [
        event.type == "challenge"
        for events in (*view.history, view.events)
        for event in events
        if event.seat == player and (event.type == "challenge" or event.reason in _ACCEPTED)
    ]
    return _odds(answers)


def is_bluff(move: Move, view: View) -> bool:
    return move.bluff and view.rules.challenge


def _odds(cases: Sequence[bool]) -> Odds:
    count = len(cases) + _CASES_ASSUMED
    chance = (sum(cases) + _SHARE_ASSUMED * _CASES_ASSUMED) / count
    return Odds(chance, sqrt(chance * (1 - chance) / (count + 1)))


def _revealed(view: View, player: int) -> list[bool]:
    """Whether each of the player's +4s was a bluff, for those that the seat has found out."""
    return [
        bluffed
        for events in (*view.history, view.events)
        for at, color in _threats(events, player)
        if (bluffed := _was_a_bluff(events[at + 1 :], player, color)) is not None
    ]


def _threats(events: Sequence[Event], player: int) -> Iterator[tuple[int, str | None]]:
    """Yields the index of each +4 that the player played, and the colour in force before it."""
    color = None
    for at, event in enumerate(events):
        if event.type in ("flip", "play", "color", "turn-over"):
            played = event.card if event.type == "play" and event.seat == player else None
            if played and FACES[played].can_bluff:
                yield at, color
            color = event.color or (event.card.color if event.card else None)


def _was_a_bluff(later: Sequence[Event], player: int, color: str | None) -> bool | None:
    """Whether later events show a bluff, or None if the hand changed before they could."""
    for event in later:
        own = event.seat == player
        if event.type == "challenge" and event.target == player:
            return event.guilty
        if event.type in _CHANGES_A_HAND or (own and event.type == "draw"):
            return None
        if own and event.type == "play" and event.card and event.card.color == color:
            return True
        if event.hands:
            return any(card.color == color for card in event.hands[player])
    return None
