"""A position at which a seat had to choose: as cards to show, and as a test to copy."""

import ast
import re
import zlib
from collections.abc import Sequence
from typing import NamedTuple

from arena import Card, Move, Rules, View
from arena.engine.choices import Mistake
from uno_workbench.describing import changed_options

#: The name that every test has until `with_own_name` gives it one.
_ANY_NAME = "def test_position("


class Position(NamedTuple):
    hand: Sequence[str]
    top: str
    color: str | None
    """The colour in force."""
    counts: Sequence[int]
    rival_cards: int
    """The fewest cards that an opponent holds."""

    @classmethod
    def seen_in(cls, view: View) -> "Position":
        rival_cards = _fewest_cards(view.counts, view.seat, view.rules.partners)
        return cls(list(view.hand), view.top, view.color, list(view.counts), rival_cards)

    @classmethod
    def tested_by(cls, test: str) -> "Position":
        """Reads the position from the source of its test, without running it."""
        call = next(node for node in ast.walk(ast.parse(test)) if isinstance(node, ast.Call))
        given = {each.arg: ast.literal_eval(each.value) for each in call.keywords}
        top, _, named = given["top"].partition(":")
        partners = given.get("rules", {}).get("partners", False)
        rival_cards = _fewest_cards(given["counts"], given["seat"], partners)
        hand = sorted(map(Card, given["hand"].split()))
        return cls(hand, top, named or Card(top).color, given["counts"], rival_cards)


def position_test(view: View, played: Move | Mistake, better: Move) -> str:
    """The source of a test that fails for as long as `play` makes this move or fault here."""
    hand = list(view.hand)
    if view.drawn:
        hand.append(hand.pop(hand.index(view.drawn)))
    named = f":{view.color}" if view.color and not view.top.color else ""
    backs = {seat: " ".join(cards) for seat, cards in enumerate(view.backs) if cards}
    given: dict[str, object] = {
        "hand": " ".join(hand),
        "top": f"{view.top}{named}",
        "counts": list(view.counts),
        "seat": view.seat,
        "phase": view.phase,
        "direction": view.direction,
        "scores": list(view.scores),
    }
    unless_empty: dict[str, object] = {
        "previous_color": view.previous_color,
        "pending": view.pending,
        "discards": " ".join(view.discards[:-1]),
        "backs": backs,
        "draw_back": view.draw_back and str(view.draw_back),
        "aside": view.aside,
        "out": sorted(view.out),
        "rules": _settings(view.rules),
    }
    given |= {name: value for name, value in unless_empty.items() if value}
    arguments = "".join(f"        {name}={value!r},\n" for name, value in given.items())
    check = "in view.moves" if isinstance(played, Mistake) else f"!= {str(played)!r}"
    return (
        "from arena import make_view\n\n\n"
        f"{_ANY_NAME}):\n"
        f"    view = make_view(\n{arguments}    )\n"
        f"    assert play(view) {check}  # The review prefers {better}.\n"
    )


def with_own_name(test: str, top: str, place: str) -> str:
    """Names a test after its position and `place`, since a test hides any other of its name."""
    card = re.sub(r"\W+", "_", Card(top).name.lower())
    return test.replace(
        _ANY_NAME, f"def test_move_on_{card}_{zlib.crc32((place + test).encode()):08x}("
    )


def _fewest_cards(counts: Sequence[int], seat: int, partners: bool) -> int:
    ours = (seat, (seat + 2) % 4) if partners else (seat,)
    return min((held for other, held in enumerate(counts) if held and other not in ours), default=0)


def _settings(rules: Rules) -> dict[str, object]:
    preset: dict[str, object] = {} if rules.preset == "classic" else {"preset": rules.preset}
    return preset | changed_options(rules)
