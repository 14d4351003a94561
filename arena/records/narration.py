"""Events in plain English, for the terminal and the site."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Final

from arena.engine.cards import COLOR_NAMES, Card
from arena.engine.moves import Move

_DRAWS: Final = {
    "turn": "",
    "+2": " for the +2",
    "+4": " for the +4",
    "challenge": " for losing the challenge",
    "uno": " for not calling UNO",
    "false-uno": " for calling UNO too early",
    "fault": " for the fault",
    "hit": " for the Hit 2",
}
_TROUBLES: Final = {
    "illegal-move": "its answer was not on offer",
    "exception": "it raised an exception",
    "faults": "that was its third fault",
    "timeout": "it ran out of time",
    "memory": "it ran out of memory",
    "load-error": "it could not be loaded",
    "crash": "it crashed",
    "protocol": "it sent the referee nonsense",
}
_SENTENCES: Final = {
    "pass": "{who} passes.",
    "skip": "{who} loses the turn.",
    "catch": "{who} catches {whom} without the call.",
    "uno": "{who} calls UNO just in time.",
    "fault": "{who} commits a fault: {trouble}.",
    "forfeit": "{who} forfeits: {trouble}.",
    "reshuffle": "The discards are shuffled into a new draw pile.",
    "jump": "{who} jumps in.",
    "swap": "{who} swaps hands with {whom}.",
    "rotate": "Every hand passes on to the next player.",
}


def narrate(event: Mapping[str, Any], names: Sequence[str]) -> str:
    """One sentence of plain text for an event as the log gives it. `names` go by seat."""
    seat, target = event.get("seat"), event.get("target")
    who = "" if seat is None else names[seat]
    whom = "" if target is None else names[target]
    match event["type"]:
        case "flip":
            return f"The opening card is {Card(event['card']).name}."
        case "play":
            return f"{who} plays {_play(Move(event['move']))}."
        case "shed":
            return f"{who} sheds {_play(Move(event['move']))}."
        case "draw":
            reason = event["reason"]
            why = _DRAWS.get(reason, f" for the {reason.title()}")
            return f"{who} draws {_cards(event['count'])}{why}{_listed(event['cards'])}."
        case "receive":
            return f"{who} now holds {_cards(event['count'])}{_listed(event['cards'])}."
        case "discard":
            return f"{who} also discards {_cards(len(event['cards']))}{_listed(event['cards'])}."
        case "color":
            return f"{who} names {COLOR_NAMES[event['color']]}."
        case "challenge":
            verdict = "it was a bluff" if event["guilty"] else "it was fair"
            return f"{who} challenges the +4 from {whom}: {verdict}."
        case "end" if seat is None:
            return "The round ends with no score."
        case "end":
            worth = f" The round is worth {_count(event['points'], 'point')}."
            return f"{who} goes out.{worth if event['points'] else ''}"
    trouble = _TROUBLES.get(event.get("reason", ""))
    return _SENTENCES[event["type"]].format(who=who, whom=whom, trouble=trouble)


def _play(move: Move) -> str:
    assert move.card
    words = [move.card.name]
    if move.color:
        words.append(f"names {COLOR_NAMES[move.color]}")
    if move.uno:
        words.append("calls UNO")
    return " and ".join(words) if len(words) < 3 else "{}, {} and {}".format(*words)


def _count(number: int, noun: str) -> str:
    return f"{number} {noun}" if number == 1 else f"{number} {noun}s"


def _cards(count: int) -> str:
    return {0: "no cards", 1: "a card"}.get(count, f"{count} cards")


def _listed(cards: Iterable[str] | None) -> str:
    return ": " + ", ".join(Card(card).name for card in cards) if cards else ""
