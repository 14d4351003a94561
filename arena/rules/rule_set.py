"""A preset with a value for every option, checked to be playable."""

import copyreg
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, Final

from arena.editions import PRESETS, UNPLAYABLE
from arena.engine.cards import Card, Color
from arena.engine.edition import Edition
from arena.engine.options import MAX_PLAYERS, MIN_PLAYERS, OPTIONS, Option, Options, RulesError
from arena.engine.round import Rulebook
from arena.engine.rulebook import make_rulebook


class _PresetOption(Option):
    def check(self, value: object) -> None:
        if isinstance(value, str) and value in UNPLAYABLE:
            raise RulesError(f"{value} can't be played: {UNPLAYABLE[value]}.", self.name)
        super().check(value)


PRESET: Final = _PresetOption("preset", "classic", str, "The deck and its rules.", tuple(PRESETS))


@dataclass(frozen=True, init=False)
class Rules(Options):
    """The rules of a match, with each option as an attribute. Any that exist can be played.

    An option that isn't given has its edition's default. `make_rules` also applies the preset's
    own settings.
    """

    def __init__(self, preset: str = "classic", *values: Any, **options: Any) -> None:
        PRESET.check(preset)
        defaults, not_given = PRESETS[preset].edition.defaults, list(OPTIONS)[len(values) :]
        usual = {name: defaults[name] for name in not_given if name in defaults}
        super().__init__(preset, *values, **usual | options)
        for option in OPTIONS.values():
            option.check(getattr(self, option.name))
        self._check_edition()
        if self.scoring == "rounds" and self.rounds is None:
            raise RulesError(
                'scoring "rounds" needs a fixed number of rounds. Set rounds too.', "rounds"
            )
        self.check_players(4 if self.partners else MIN_PLAYERS)

    def _check_edition(self) -> None:
        edition = self.edition
        for name, option in OPTIONS.items():
            value, usual = getattr(self, name), edition.defaults.get(name, option.default)
            if value != usual and (why := self._refusal(name)):
                how = f"without {name}" if value is False else f"with {name}"
                how += f' "{value}"' if option.choices else ""
                raise RulesError(f"{self.preset} can't be played {how}: {why}.", name)
        if (knockout := edition.knockout_cards) and self.hand_size >= knockout:
            raise RulesError(
                f"In {self.preset} a player with {knockout} cards is out. Set hand_size to "
                f"{knockout - 1} or less.",
                "hand_size",
            )

    def _refusal(self, option: str) -> str | None:
        """Why the option must keep its default here, if it must."""
        owners = [name for name, each in PRESETS.items() if option in each.edition.options]
        if owners and self.preset not in owners:
            return f"it belongs to {' and '.join(owners)}"
        return self.edition.refuses.get(option)

    @property
    def edition(self) -> Edition:
        return PRESETS[self.preset].edition

    @property
    def deck(self) -> tuple[Card, ...]:
        """Every card in the game, sorted. Two-sided cards go by the side that play starts on."""
        return self.edition.deck

    @property
    def colors(self) -> tuple[Color, ...]:
        """Every colour in the game."""
        return self.edition.colors

    def points(self, card: Card | str) -> int:
        """What the card is worth in this edition. Raises ValueError if it has no such card."""
        try:
            return self.edition.points[Card(card)]
        except KeyError:
            raise ValueError(f"The {self.preset} deck has no {card}.") from None

    def check_players(self, players: int) -> None:
        """Raises RulesError unless these rules can seat that many."""
        if not MIN_PLAYERS <= players <= MAX_PLAYERS:
            raise RulesError(f"Uno seats {MIN_PLAYERS} to {MAX_PLAYERS} players, not {players}.")
        if players > (seats := PRESETS[self.preset].max_players):
            raise RulesError(
                f"{self.preset} seats {MIN_PLAYERS} to {seats} players, not {players}."
            )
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


@lru_cache(maxsize=32)
def rulebook_for(rules: Rules, players: int) -> Rulebook:
    """Returns the engine's lookup tables, or raises RulesError if that many can't play."""
    rules.check_players(players)
    return make_rulebook(rules.edition, rules, players)


# A rulebook holds functions, so it is pickled as the call that makes it.
copyreg.pickle(Rulebook, lambda rulebook: (rulebook_for, (rulebook.options, rulebook.players)))
