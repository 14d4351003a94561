"""A recorded game, arranged for the replay page: rounds of steps, and seats round a table."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from arena.engine.cards import COLOR_NAMES
from arena.records.outline import MOMENTS
from arena.records.replay import Position
from arena.rules import Rules
from sandbox.host.report import Note
from uno_arena.leagues.models import League
from uno_arena.matches.models import Match

#: How many sit at each side of the table, by the number of players. The rest sit opposite.
_AT_EACH_SIDE = {2: 0, 3: 0, 4: 1, 5: 1, 6: 1, 7: 2, 8: 2, 9: 3, 10: 3}


@dataclass(frozen=True)
class Step:
    """One event, and the table after it. Rounds and steps are numbered from 1."""

    round: int
    number: int
    position: Position
    sentence: str
    decisions: Sequence[tuple[int, int]]
    """(seat, that seat's decision in this game) for each choice that was made at this table."""
    notes: list[tuple[str, Note]]
    """Those left at these decisions, with the name of the bot that left each."""

    @property
    def moment(self) -> str | None:
        return MOMENTS.get(self.position.event["type"])


def bot_names(match: Match) -> list[str]:
    """By position. Bots that share a name are told apart by version, owner or position."""
    versions = [seat.version for seat in match.seats.all()]
    names = [version.bot.name for version in versions]
    owners_help = len(set(map(str, versions))) < len(versions) and not (
        League.objects.hiding_names().filter(pk=match.league_id).exists()
    )
    for fuller in (
        [str(version) for version in versions],
        [f"{each.bot.entrant}/{each}" if owners_help else str(each) for each in versions],
        [f"{version.bot.name} #{number}" for number, version in enumerate(versions, start=1)],
    ):
        uses = Counter(names)
        names = [more if uses[name] > 1 else name for name, more in zip(names, fuller, strict=True)]
    return names


def numbered(names: Sequence[str]) -> list[str]:
    """Tell copies of one bot apart by their places."""
    uses = Counter(names)
    return [f"{name} #{at}" if uses[name] > 1 else name for at, name in enumerate(names, start=1)]


def seat_names(names: Sequence[str], seating: Sequence[int]) -> list[str]:
    """By seat. A bot that sits in both chairs of a partnership has a letter for each."""
    if len(seating) == len(names):
        return [names[bot] for bot in seating]
    return [f"{names[bot]} {'AB'[seat // len(names)]}" for seat, bot in enumerate(seating)]


def table_context(rules: Rules, names: Sequence[str], nearest: int = 0) -> dict[str, object]:
    """Gather an empty table with these seats' names, for `replays/card_table.html`."""
    sides = table_sides(len(names), nearest)
    return {
        "names": names,
        "sides": {side: [(n, names[n]) for n in seats] for side, seats in sides.items()},
        "colors": COLOR_NAMES,
        "edition": rules.edition,
        "target": None if rules.rounds else rules.target,
    }


def drawings(positions: Sequence[Position]) -> list[dict[str, Any]]:
    """What `table.js` draws for each position."""
    drawn: list[dict[str, Any]] = []
    under = None
    for before, position in zip([positions[0], *positions], positions, strict=False):
        if position.discards != before.discards:
            under = before.top if position.discards > 1 else None
        elif position.top != before.top:
            # The pile has been turned over.
            under = None
        drawn.append(
            {
                "seat": position.event.get("seat"),
                "callout": _callout(position),
                "hands": position.hands,
                "backs": [
                    None if hand else backs
                    for hand, backs in zip(position.hands, position.backs, strict=True)
                ],
                "counts": position.counts,
                "out": sorted(position.out),
                "top": position.top,
                "under": under,
                "color": position.color,
                "direction": position.direction,
                "draw_pile": position.draw_pile,
                "draw_back": position.draw_back,
                "aside": position.aside,
                "fired": position.event["count"] if position.event["type"] == "draw" else None,
                "discards": position.discards,
                "pending": position.pending,
                "scores": position.scores,
            }
        )
    return drawn


def table_sides(players: int, nearest: int) -> dict[str, list[int]]:
    """The seats at each side of the table, so that higher numbers run clockwise."""
    near, *others = ((nearest + offset) % players for offset in range(players))
    beside = _AT_EACH_SIDE[players]
    corner = len(others) - beside
    return {
        "near": [near],
        "left": others[:beside],
        "far": others[beside:corner],
        "right": others[corner:],
    }


def _callout(position: Position) -> str:
    event = position.event
    if event["type"] == "draw" and event["reason"] != "turn":
        return f"Draws {event['count']}"
    if event["type"] == "play" and event["move"].endswith("!"):
        return "UNO!"
    return position.logged.callout
