"""Events in plain English, for the terminal and the site. Each event has its own sentence."""

from collections.abc import Sequence
from typing import Any

from arena.engine.cards import COLOR_NAMES
from arena.engine.journal import Logged
from arena.engine.moves import WORDS, Move


def narrate(event: Logged, names: Sequence[str]) -> str:
    """The event's sentence as plain text, with its fields spelt out. `names` go by seat."""
    fields = {name: getattr(event, name) for name in event.audiences}
    if fields.get("cards") is not None:
        fields.setdefault("count", len(fields["cards"]))
    spelt = {name: _spell(name, value, names) for name, value in fields.items()}
    return event.sentence().format_map(spelt)


def label(move: Move, names: Sequence[str]) -> str:
    """The label that a person is shown for a move on offer."""
    if move.card is None:
        return f"Name {COLOR_NAMES[move.color]}" if move.color else WORDS[move]
    words = [f"Play {move.card.name}"]
    if move.color:
        words.append(f"name {COLOR_NAMES[move.color]}")
    if move.target is not None:
        words.append(f"choose {names[move.target]}")
    if move.uno:
        words.append("call UNO")
    return ", ".join(words)


def _spell(field: str, value: Any, names: Sequence[str]) -> object:
    if value is None:
        return ""
    match field:
        case "seat" | "target":
            return names[value]
        case "card":
            return value.name
        case "cards":
            return ": " + ", ".join(card.name for card in value) if value else ""
        case "count":
            return {0: "no cards", 1: "a card"}.get(value, f"{value} cards")
        case "points":
            return "1 point" if value == 1 else f"{value} points"
        case "color":
            return COLOR_NAMES[value]
        case "move":
            return _spell_play(value)
        case "reason":
            return value.words
    return value


def _spell_play(move: Move) -> str:
    assert move.card
    words = [move.card.name]
    if move.color:
        words.append(f"names {COLOR_NAMES[move.color]}")
    if move.uno:
        words.append("calls UNO")
    return " and ".join(words) if len(words) < 3 else "{}, {} and {}".format(*words)
