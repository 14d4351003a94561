"""A preset with a value for every option, checked to be playable."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Any, Final

from arena.editions import PRESETS
from arena.engine.cards import Card
from arena.engine.edition import Edition
from arena.engine.options import MAX_PLAYERS, MIN_PLAYERS, OPTIONS, Option, Options, RulesError
from arena.engine.round import Rulebook
from arena.engine.rulebook import make_rulebook

PRESET: Final = Option("preset", "classic", str, "The deck and its rules.", tuple(PRESETS))


@dataclass(frozen=True)
class Rules(Options):
    """The rules of a match, with each option as an attribute. Any that exist can be played.

    The options are taken as given. `make_rules` also applies the preset's own settings.
    """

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


@lru_cache(maxsize=32)
def rulebook_for(rules: Rules, players: int) -> Rulebook:
    """What the engine plays these rules by. Raises RulesError if they can't seat that many."""
    rules.check_players(players)
    return make_rulebook(rules.edition, rules, players)
