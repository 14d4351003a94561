"""A choice: the one byte that stands for a seat's answer."""

from enum import StrEnum
from typing import Final


class Failure(StrEnum):
    """How a bot can fail. It then forfeits the leg's unfinished games."""

    TIMEOUT = "timeout"
    MEMORY = "memory"
    LOAD_ERROR = "load-error"
    CRASH = "crash"
    PROTOCOL = "protocol"


# A choice below OTHER_CALL is the place of a move in the offer. Add OTHER_CALL to a play's place
# to leave out a call that is due, or to make one that isn't.
OTHER_CALL: Final = 120
ILLEGAL_MOVE: Final = 240
EXCEPTION: Final = 241
FAULTS: Final = {ILLEGAL_MOVE: "illegal-move", EXCEPTION: "exception"}
# Only the referee may write these.
FORFEITS: Final = {
    248: Failure.TIMEOUT,
    249: Failure.MEMORY,
    250: Failure.LOAD_ERROR,
    251: Failure.CRASH,
    252: Failure.PROTOCOL,
}
FORFEIT_FOR: Final = {failure: choice for choice, failure in FORFEITS.items()}
