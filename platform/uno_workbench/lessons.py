"""The path from the starter bot past the house bots, with one small change for each."""

from dataclasses import dataclass
from textwrap import indent

from uno_workbench.starter import starter_source

_LAST_LINE = "    return score\n"


@dataclass(frozen=True)
class Lesson:
    """How to beat one house bot at two seats, under the usual rules."""

    opponent: str
    title: str
    text: str
    """In Markdown."""
    lines: str = ""
    """What to add to the bot of the lesson before, above `return score`."""


LESSONS = (
    Lesson(
        "random",
        "Meet your bot",
        "On each turn, `play` gives every move a score with `merit`, and returns the best. This "
        "bot stays in the colour that it holds most of, and saves its wild cards. "
        "Press **Try it** to watch it play.",
    ),
    Lesson(
        "offensive",
        "Play your big cards first",
        "Whoever wins a round scores the cards that you still hold. A Skip, a Reverse or a +2 is "
        "worth 20 points, and it also gives you another turn. Add this above `return score`:",
        "# Get rid of cards that are worth many points.\nscore = score + move.card.points / 5",
    ),
    Lesson(
        "defensive",
        "Watch your opponent",
        "When the next player has almost won, it is too late to save anything. Make them draw, "
        "and get rid of your points. Add this above `return score`:",
        "# Stop saving when the next player has few cards.\n"
        "seat = (view.seat + view.direction) % view.players\n"
        "if view.counts[seat] <= 2:\n"
        "    score = score + move.card.points",
    ),
    Lesson(
        "counter",
        "Make a plan",
        "A red Skip and a green Skip are a pair: on either colour, you can play both in a row. "
        "Save such pairs for the finish. And a player who has just drawn probably lacks this "
        "colour, so stay in it. Add this above `return score`:",
        "# Keep pairs of Skips, Reverses or +2s.\n"
        "for card in view.hand:\n"
        "    if card.rank == move.card.rank and card.color != color:\n"
        "        if card.points == 20:\n"
        "            score = score - 5\n"
        "# Stay in the colour that made an opponent draw.\n"
        "for event in view.events[-2:]:\n"
        '    if event.reason == "turn" and event.seat != view.seat:\n'
        "        if move.card.color == view.color:\n"
        "            score = score + 10",
    ),
    Lesson(
        "search",
        "Look ahead",
        "This bot looks ahead, and so can yours. `view.simulate` plays a move out hundreds of "
        "times, and says how it went. [The manual shows how](/guide/stronger/#3-search).",
    ),
    Lesson(
        "master",
        "Train a network",
        "This bot has learned when to draw and keep a card. Review your losses, and then "
        "[train a network of your own](/guide/stronger/#4-train-a-network).",
    ),
)


def source_after(lesson: Lesson) -> str:
    """The starter bot with the lines of this lesson, and of each one before it."""
    learned = LESSONS[: LESSONS.index(lesson) + 1]
    added = "".join(indent(f"{each.lines}\n", "    ") for each in learned if each.lines)
    return starter_source().replace(_LAST_LINE, added + _LAST_LINE)
