"""The events that the rules announce. Each comes with a seat, and up to two more numbers."""

from typing import Final

NEW_ROUND: Final = 0
LIMITED_TURNS: Final = 1
DEALT: Final = 2
OPENED: Final = 3
NAMED_COLOR: Final = 4
# These two are announced while the card is still in the hand.
PLAYED: Final = 5
JUMPED: Final = 6
DREW: Final = 7
PASSED: Final = 8
SKIPPED: Final = 9
REVERSED: Final = 10
RESHUFFLED: Final = 11
COUNTED_TURNS: Final = 12
THREATENED: Final = 13
BLUFFED: Final = 14
CHALLENGED: Final = 15
CAUGHT: Final = 16
CALLED_LATE: Final = 17
FOULED: Final = 18
SWAPPED: Final = 19
ROTATED: Final = 20
TOOK_BACK: Final = 21
RECEIVED: Final = 22
DISCARDED: Final = 23
KNOCKED_OUT: Final = 24
REJOINED: Final = 25
REVEALED: Final = 26
SHOWED_BACKS: Final = 27
TURNED_HAND: Final = 28
TURNED_OVER: Final = 29
ENDED: Final = 30
EVENTS: Final = 31

# Why a seat draws.
ON_TURN: Final = 0
LOST_CHALLENGE: Final = 1
MISSED_CALL: Final = 2
FALSE_CALL: Final = 3
FOR_THE_CARD: Final = 4
# Only a batch's learner can fault, and a batch keeps no journal.
FAULT: Final = 5
