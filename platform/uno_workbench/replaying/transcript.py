"""Formats a replay as lines for a terminal. It can be read without colour."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from rich.text import Text

from arena.engine.cards import Card
from arena.records.narration import narrate
from arena.records.replay import Position

_SUIT_STYLES = {"R": "red", "Y": "yellow", "G": "green", "B": "bright_blue"}
_SUIT_STYLES |= {"P": "hot_pink", "T": "dark_cyan", "O": "dark_orange", "V": "medium_purple"}
_BIG_MOMENTS = ("challenge", "catch", "fault", "forfeit", "end")
_SENTENCE_WIDTH = 40
_MARGIN = " " * 13


def transcript(
    positions: Iterable[Position], names: Sequence[str], seat: int | None
) -> Iterator[Text]:
    """Each event is a line: `seat`'s decision, the top card, the event, and the mover's hand."""
    for number, in_round in groupby(positions, key=lambda position: position.round):
        first, *rest = in_round
        yield Text(f"\nRound {number + 1}, dealt by {names[first.dealer]}", "bold")
        yield from _hands(first, names)
        for position in (first, *rest):
            yield _event(position, names, seat)
            if position.event["type"] == "end":
                yield from _hands(position, names)
                scores = zip(names, position.scores, strict=True)
                yield Text(f"{_MARGIN}Scores: {', '.join(f'{who} {got}' for who, got in scores)}")


def _style(color: str | None) -> str:
    return _SUIT_STYLES.get(color, "") if color else "magenta"


def _cards(notations: Iterable[Card]) -> Text:
    return Text(" ").join(Text(str(card), _style(card.color)) for card in notations)


def _event(position: Position, names: Sequence[str], seat: int | None) -> Text:
    event, top, color = position.event, position.top, position.color
    decided = [number for who, number in position.decisions if who == seat]
    pile = f"{top}:{color}" if color and not top.color else str(top)
    line = Text.assemble(
        (f"#{decided[-1] + 1}".ljust(6) if decided else " " * 6, "dim"),
        (f"{pile:<6} ", _style(color)),
        (narrate(position.logged, names), "bold" if event["type"] in _BIG_MOMENTS else ""),
    )
    if event["type"] not in ("jump", "challenge") and event.keys() & {"move", "cards"}:
        line.pad_right(max(len(_MARGIN) + _SENTENCE_WIDTH - line.cell_len, 1))
        line += _hand(position, event["seat"])
    return line


def _hands(position: Position, names: Sequence[str]) -> Iterator[Text]:
    width = max(map(len, names))
    for seat, name in enumerate(names):
        yield Text.assemble(f"{_MARGIN}{name:<{width}}  ", _hand(position, seat))


def _hand(position: Position, seat: int) -> Text:
    hand, count = position.hands[seat], position.counts[seat]
    if hand is None and (backs := position.backs[seat]):
        return Text.assemble(("[backs: ", "dim"), _cards(backs), ("]", "dim"))
    if hand is None:
        return Text(f"[{count} {'card' if count == 1 else 'cards'}]", "dim")
    return Text.assemble("[", _cards(hand), "]")
