"""A review's findings in ordinary words, for the site's pages and for the terminal."""

from collections.abc import Sequence
from typing import Any, Final

from arena import Card, Move
from arena.engine.cards import COLOR_NAMES
from arena.engine.choices import Mistake
from arena.records.narration import label
from uno_workbench.judge.positions import Position
from uno_workbench.judge.totals import Tip, Totals

_FAULTS: Final[dict[str, str]] = {
    Mistake.ILLEGAL_MOVE: "A move that is not allowed",
    Mistake.EXCEPTION: "No move: its code raised an error",
}


def is_fault(move: str) -> bool:
    return move in _FAULTS


def move_in_words(move: str, names: Sequence[str]) -> str:
    """A judged move or fault. `names` go by seat."""
    return _FAULTS.get(move) or label(Move(move), names)


def players_in_words(position: Position) -> list[str]:
    """Names for the seats, where the reader can't see who sat in them."""
    return [f"the player with {counted(held, 'card')}" for held in position.counts]


def top_in_words(position: Position) -> str:
    """The card to match, and the colour that was named for a wild one."""
    card = Card(position.top)
    if card.color or not position.color:
        return card.name
    return f"{card.name}, with {COLOR_NAMES[position.color]} named"


def result_in_words(margin: float, play: float, games: int = 1) -> str:
    """How far ahead a seat finished, and whether its play or its luck was the larger reason."""
    if not round(margin):
        return "Finished level with the others."
    ahead = margin > 0
    by_play, by_luck = ("better play", "good luck") if ahead else ("weaker play", "bad luck")
    share = play / margin
    if 1 / 3 <= share <= 2 / 3:
        reason = f"through both {by_play} and {by_luck}"
    else:
        reason = f"mostly through {by_play if share > 1 / 2 else by_luck}"
    side = ("ahead" if ahead else "behind") + " on average" * (games > 1)
    return f"Finished {counted(round(abs(margin)), 'point')} {side}, {reason}."


def gain_in_words(tip: Tip[Any]) -> str:
    often = round(tip.times_a_game)
    how_often = {0: "in some games", 1: "about once a game"}.get(
        often, f"about {often} times a game"
    )
    gain = counted(max(round(tip.advice.gain), 1), "point")
    return f"This comes up {how_often}. In a test, the change gained about {gain} each time."


def troubles_in_words(totals: Totals[Any]) -> str:
    """What to say of a bot's faults and forfeits, if it had any."""
    troubles = []
    if totals.faults:
        times = "once" if totals.faults == 1 else f"{totals.faults:,} times"
        troubles.append(f"It raised an error or chose a move that is not allowed {times}.")
    if totals.forfeits:
        games = counted(totals.forfeits, "game")
        troubles.append(f"It lost {games} by forfeit, for being too slow or for failing.")
    return " ".join([*troubles, "Fix that first."]) if troubles else ""


def counted(number: int, thing: str) -> str:
    return f"{number:,} {thing}{'s' * (number != 1)}"
