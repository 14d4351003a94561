"""A rule set: a preset and its options. One that exists can be played."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from typing import Any, Final, Literal

from arena.editions import PRESETS
from arena.engine.cards import Card
from arena.engine.edition import Edition

REVISION: Final = 1
"""Goes up when the same seed, rules and choices would give another game."""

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

    @property
    def expected(self) -> str:
        if self.kind is int:
            return f"a whole number from {self.low:,} to {self.high:,}"
        *most, last = self.choices or ("true", "false")
        return f"{', '.join(most)} or {last}"

    def check(self, value: object) -> None:
        if value is None and self.default is None:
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


def _switch(default: bool, help: str) -> Any:
    return field(default=default, metadata={"kind": bool, "help": help})


def _number(default: int | None, low: int, high: int, help: str) -> Any:
    return field(default=default, metadata={"kind": int, "help": help, "low": low, "high": high})


def _choice(choices: tuple[str, ...], help: str) -> Any:
    return field(default=choices[0], metadata={"kind": str, "help": help, "choices": choices})


@dataclass(frozen=True)
class Rules:
    """Every option's value. `make_rules` also applies a preset's own settings."""

    preset: str = "classic"
    target: int = _number(500, 1, 1_000_000, "The score that ends the game.")
    rounds: int | None = _number(
        None, 1, MAX_ROUNDS, "Play exactly this many rounds, whatever the scores."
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
    launcher_miss: int = _number(60, 0, 95, "Attack: the percentage of presses that fire nothing.")
    launcher_max: int = _number(6, 1, 20, "Attack: the most cards that one press fires.")

    def __post_init__(self) -> None:
        PRESET.check(self.preset)
        for option in OPTIONS.values():
            option.check(getattr(self, option.name))
        if self.scoring == "rounds" and self.rounds is None:
            raise RulesError(
                'scoring "rounds" needs a fixed number of rounds. Set rounds too.', "rounds"
            )
        self._check_edition()
        self.check_players(4 if self.partners else MIN_PLAYERS)

    def _check_edition(self) -> None:
        refused = dict(self.edition.refuses)
        for name, preset in PRESETS.items():
            foreign = set(preset.edition.options) - set(self.edition.options)
            refused |= dict.fromkeys(foreign, f"it belongs to {name}")
        for name, option in OPTIONS.items():
            if name in refused and getattr(self, name) != option.default:
                raise RulesError(
                    f"{self.preset} can't be played with {name}: {refused[name]}.", name
                )

    @property
    def edition(self) -> Edition:
        return PRESETS[self.preset].edition

    @property
    def deck(self) -> tuple[Card, ...]:
        """Every card in the game, sorted."""
        return self.edition.deck

    def check_players(self, players: int) -> None:
        """Raises RulesError unless these rules can seat that many."""
        if not MIN_PLAYERS <= players <= MAX_PLAYERS:
            raise RulesError(f"Uno seats {MIN_PLAYERS} to {MAX_PLAYERS} players, not {players}.")
        if self.partners and players != 4:
            raise RulesError(f"partners needs four players, not {players}.", "partners")
        most = (len(self.deck) - 1) // players
        if self.hand_size > most:
            raise RulesError(
                f"A deck of {len(self.deck)} cards can't deal {self.hand_size} each to {players} "
                f"players and turn one up. Set hand_size to {most} or less.",
                "hand_size",
            )

    def as_dict(self) -> dict[str, Any]:
        """The preset and every option, as JSON values."""
        return {name: getattr(self, name) for name in ("preset", *OPTIONS)}


PRESET: Final = Option("preset", "classic", str, "The deck and its rules.", tuple(PRESETS))
OPTIONS: Final[Mapping[str, Option]] = {
    each.name: Option(each.name, each.default, **each.metadata)
    for each in fields(Rules)
    if each.metadata
}
