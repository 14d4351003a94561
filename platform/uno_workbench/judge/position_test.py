"""A position, written out as a test that its bot's author can paste into their own."""

from arena import Move, Rules, View
from uno_workbench.describing import changed_options


def position_test(view: View, played: Move, better: Move) -> str:
    """The source of a test that fails for as long as `play` makes this move here."""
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
    return (
        "from arena import make_view\n\n\n"
        "def test_position():\n"
        f"    view = make_view(\n{arguments}    )\n"
        f"    assert play(view) != {str(played)!r}  # The review prefers {better}.\n"
    )


def _settings(rules: Rules) -> dict[str, object]:
    preset: dict[str, object] = {} if rules.preset == "classic" else {"preset": rules.preset}
    return preset | changed_options(rules)
