"""The options that a rule set is made of, and the values that each may take."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from typing import Any, Final, Literal

MIN_PLAYERS: Final = 2
MAX_PLAYERS: Final = 10
MAX_ROUNDS: Final = 200


class RulesError(ValueError):
    """The rules can't be played. `option` names the one to change, if there is one."""

    def __init__(self, message: str, option: str | None = None) -> None:
        super().__init__(message)
        self.option = option


@dataclass(frozen=True)
class Option:
    """What one option may be, for the validator and for forms."""

    name: str
    default: object
    kind: type
    help: str
    choices: tuple[str, ...] = ()
    low: int = 0
    high: int = 0
    may_be_none: bool = False
    since: int = 1
    """The revision of the rules that added it."""
    before: object = None
    """The value that gives the behaviour of the revisions before `since`."""

    @property
    def expected(self) -> str:
        if self.kind is int:
            number = f"a whole number from {self.low:,} to {self.high:,}"
            return f'{number}, or "none"' if self.may_be_none else number
        *most, last = self.choices or ("true", "false")
        return f"{', '.join(most)} or {last}"

    def check(self, value: object) -> None:
        """Raises RulesError unless the option may have this value."""
        if value is None and self.may_be_none:
            return
        if type(value) is self.kind and (
            isinstance(value, bool)
            or value in self.choices
            or (isinstance(value, int) and self.low <= value <= self.high)
        ):
            return
        # Python refuses to print an enormous number.
        given = (
            "a number that long" if isinstance(value, int) and abs(value) > 1e20 else repr(value)
        )
        raise RulesError(f"{self.name} must be {self.expected}, not {given:.40}.", self.name)


def _switch(default: bool, help: str, **more: object) -> Any:
    return field(default=default, metadata={"kind": bool, "help": help, **more})


def _number(default: int | None, low: int, high: int, help: str, **more: object) -> Any:
    bounds = {"low": low, "high": high}
    return field(default=default, metadata={"kind": int, "help": help, **bounds, **more})


def _choice(choices: tuple[str, ...], help: str) -> Any:
    return field(default=choices[0], metadata={"kind": str, "help": help, "choices": choices})


@dataclass(frozen=True)
class Options:
    """A value for every option. A new one goes last, since `Rules` takes them by position too."""

    preset: str = "classic"
    target: int = _number(500, 1, 1_000_000, "The score that ends the game.")
    rounds: int | None = _number(
        None, 1, MAX_ROUNDS, "Play exactly this many rounds, whatever the scores.", may_be_none=True
    )
    scoring: Literal["winner", "lowest", "rounds"] = _choice(
        ("winner", "lowest", "rounds"),
        "winner: going out scores the other hands. lowest: each tallies their own cards, and the "
        "lowest wins. rounds: most rounds won.",
    )
    hand_size: int = _number(7, 1, 55, "Cards dealt to each player.")
    uno_penalty: int = _number(2, 0, 20, "Cards drawn when caught without the call.")
    false_uno_penalty: int = _number(4, 0, 20, "Cards drawn for calling too early.")
    fault_penalty: int = _number(2, 0, 20, "Cards drawn for a wrong play or an exception.")
    challenge: bool = _switch(True, "A +4 may be a bluff, and may be challenged.")
    opening_wild: Literal["return", "choose"] = _choice(
        ("return", "choose"),
        "return: an opening Wild goes back. choose: it stays, and the first player names a colour.",
    )
    stacking: bool = _switch(False, "A +2 may answer a +2, and a +4 a +4.")
    seven_zero: bool = _switch(False, "A 7 swaps hands, and a 0 passes every hand on.")
    jump_in: bool = _switch(False, "The twin of a card just played may be played out of turn.")
    draw_until_playable: bool = _switch(False, "Keep drawing until a card can be played.")
    force_play: bool = _switch(False, "A player who has a fair play must play.")
    partners: bool = _switch(False, "Four players in two pairs, with partners opposite.")
    launcher_miss: int = _number(60, 0, 95, "Launcher: the percentage of presses that miss.")
    launcher_max: int = _number(6, 1, 20, "Launcher: the most cards that one press fires.")
    false_uno_limit: int | None = _number(
        1,
        0,
        1000,
        "The most false calls that a player draws the penalty for in a round. The rest are "
        "ignored.",
        may_be_none=True,
        since=2,
        before=None,
    )
    turn_limit: int | None = _number(
        1500,
        1,
        1_000_000,
        "The turns that a game has before it ends on the scores as they stand. Each round that "
        "somebody wins adds a tenth as many. Some editions get a multiple.",
        may_be_none=True,
        since=2,
        before=None,
    )
    keep_penalties: bool = _switch(
        True,
        "A player whose hand moves to another seat takes back as many cards as their fouls have "
        "cost them in the round.",
        since=2,
        before=False,
    )
    dare_success: int = _number(
        50, 0, 100, "Dare: the percentage of dares that succeed.", since=3, before=50
    )


OPTIONS: Final[Mapping[str, Option]] = {
    each.name: Option(each.name, each.default, **each.metadata)
    for each in fields(Options)
    if each.metadata
}
