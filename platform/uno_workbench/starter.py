"""The code that every author is given: the starter bot, and the manual's longer examples."""

from pathlib import Path

#: It has no types, since it is many authors' first program. The guide and the lessons start here.
_STARTER = """\
def play(view):
    # With no card to play, the first move draws or passes.
    best = view.moves[0]
    best_score = -1000
    for move in view.moves:
        if move.card and not move.bluff:
            score = merit(view, move)
            if score > best_score:
                best = move
                best_score = score
    return best


def merit(view, move):
    # Stay in the colour that you hold most of.
    color = move.color or move.card.color
    score = 0
    for card in view.hand:
        if card.color == color:
            score = score + 1
    # Keep wild cards for later.
    if move.card.color is None:
        score = score - 20
    return score
"""


def starter_source() -> str:
    return _STARTER


def example_files() -> dict[str, Path]:
    """By their paths within `examples`, which a wheel has here and a checkout at its root."""
    folder = Path(__file__).with_name("examples")
    if not folder.is_dir():
        folder = Path(__file__).parents[2] / "examples"
    return {path.relative_to(folder).as_posix(): path for path in sorted(folder.rglob("*.py"))}
