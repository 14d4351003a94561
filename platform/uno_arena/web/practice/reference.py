"""The workspace's short reference to a view, and the names that its editor completes."""

from collections.abc import Mapping
from functools import cache

from arena import make_view
from arena.bot.event import Event

#: What a first bot needs, by the variable that usually holds each kind of object.
REFERENCE: Mapping[str, Mapping[str, str]] = {
    "view": {
        "moves": "The moves that you may make. Return one of them.",
        "hand": "Your cards.",
        "top": "The card to match.",
        "color": "The colour to match.",
        "counts": "How many cards each player holds.",
        "seat": "Your own place in `counts` and `scores`.",
        "scores": "Each player's points.",
        "discards": "The cards that have been played.",
        "unseen": "The cards that are in other hands or still to be drawn.",
        "events": "All that has happened in this round.",
    },
    "move": {
        "card": "The card that it plays, or `None` for a move such as drawing.",
        "color": "The colour that a wild card names, or else `None`.",
        "bluff": "True for a +4 while you hold the colour to match. It can be challenged.",
    },
    "card": {
        "color": '`"R"`, `"Y"`, `"G"` or `"B"`, or `None` for a wild card.',
        "rank": '`"0"` to `"9"`, `"S"` for Skip, `"R"` for Reverse, `"+2"`, `"W"` or `"W+4"`.',
        "points": "What the winner of the round scores if you still hold it.",
        "name": 'The card in words, such as `"red 5"`.',
    },
    "event": {
        "type": 'What happened, such as `"play"` or `"draw"`.',
        "seat": "Who did it.",
        "card": "The card that was played, if any.",
        "reason": 'Why cards were drawn. `"turn"` is a draw in place of a play.',
    },
}


@cache
def completions() -> dict[str, dict[str, str]]:
    """Every public name of each kind of object, with its meaning if the reference has it."""
    view = make_view("R5", "R1")
    objects = {"view": view, "move": view.moves[0], "card": view.top, "event": Event("play")}
    return {
        kind: {
            name: REFERENCE[kind].get(name, "").replace("`", "")
            for name in dir(example)
            # Cards and moves are strings, whose own methods would crowd the list.
            if not name.startswith("_") and not (isinstance(example, str) and hasattr(str, name))
        }
        for kind, example in objects.items()
    }
