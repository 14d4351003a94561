"""A recorded game, arranged for the replay page: rounds of steps, and seats round a table."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Any

from arena.records.narration import narrate
from arena.records.record import Record
from arena.records.replay import Position, replay
from sandbox.host.report import Note
from uno_arena.matches.models import Match

#: The events worth jumping to, and what each is called.
_MOMENTS = {"challenge": "Challenge", "catch": "Caught", "fault": "Fault", "forfeit": "Forfeit"}
_CALLOUTS = {
    "challenge": "Challenge!",
    "catch": "Caught you!",
    "uno": "UNO!",
    "fault": "Fault",
    "forfeit": "Forfeit",
    "skip": "Skipped",
    "pass": "Pass",
    "jump": "Jump in!",
    "end": "Out!",
}
#: How many sit at each side of the table, by the number of players. The rest sit opposite.
_AT_EACH_SIDE = {2: 0, 3: 0, 4: 1, 5: 1, 6: 1, 7: 2, 8: 2, 9: 3, 10: 3}


@dataclass(frozen=True)
class Step:
    """One event, and the table after it. Rounds and steps are numbered from 1."""

    round: int
    number: int
    position: Position
    sentence: str
    notes: list[tuple[str, Note]]
    """With the name of the bot that left each."""

    @property
    def moment(self) -> str | None:
        return _MOMENTS.get(self.position.event["type"])


def bot_names(match: Match) -> list[str]:
    """By position. Bots that share a name are told apart by version, owner or position."""
    versions = [seat.version for seat in match.seats.all()]
    names = [version.bot.name for version in versions]
    for fuller in (
        [str(version) for version in versions],
        [f"{version.bot.owner.username}/{version}" for version in versions],
        [f"{version.bot.name} #{number}" for number, version in enumerate(versions, start=1)],
    ):
        uses = Counter(names)
        names = [more if uses[name] > 1 else name for name, more in zip(names, fuller, strict=True)]
    return names


def seat_names(match: Match, seating: Sequence[int]) -> list[str]:
    """By seat. A bot that sits in both chairs of a partnership has a letter for each."""
    names = bot_names(match)
    if len(seating) == len(names):
        return [names[bot] for bot in seating]
    return [f"{names[bot]} {'AB'[seat // len(names)]}" for seat, bot in enumerate(seating)]


def rounds_of(
    record: Record, index: int, seat: int | None, names: Sequence[str], notes: Iterable[Note] = ()
) -> list[list[Step]]:
    """One game as `seat` saw it, or with all hands open. Each note is at its own decision."""
    game = record.games[index]
    by_decision: dict[tuple[int, int | None], list[tuple[str, Note]]] = defaultdict(list)
    for note in notes:
        if (note.game, note.leg) == (game.board, game.leg):
            by_decision[note.seat, note.decision].append((names[note.seat], note))

    shown = replay(record, index, seat)
    positions = shown.positions
    ending = " The game has run out of turns." * shown.out_of_turns + _ending(game.ranks, names)
    return [
        [
            Step(
                round + 1,
                number,
                position,
                narrate(position.logged, names) + (ending if position is positions[-1] else ""),
                [note for decision in position.decisions for note in by_decision[decision]],
            )
            for number, position in enumerate(steps, start=1)
        ]
        for round, steps in groupby(positions, key=lambda position: position.round)
    ]


def drawings(steps: Sequence[Step]) -> list[dict[str, Any]]:
    """What `table.js` draws for each step of a round."""
    drawn: list[dict[str, Any]] = []
    under = None
    for before, step in zip([steps[0], *steps], steps, strict=False):
        position = step.position
        if position.discards != before.position.discards:
            under = before.position.top if position.discards > 1 else None
        drawn.append(
            {
                "seat": position.event.get("seat"),
                "callout": _callout(position.event),
                "hands": position.hands,
                "counts": position.counts,
                "top": position.top,
                "under": under,
                "color": position.color,
                "direction": position.direction,
                "draw_pile": position.draw_pile,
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


def _callout(event: Mapping[str, Any]) -> str:
    if event["type"] == "draw" and event["reason"] != "turn":
        return f"Draws {event['count']}"
    if event["type"] == "play" and event["move"].endswith("!"):
        return "UNO!"
    return _CALLOUTS.get(event["type"], "")


def _ending(ranks: Sequence[int], names: Sequence[str]) -> str:
    first = [name for name, rank in zip(names, ranks, strict=True) if rank == 0]
    if len(first) == 1:
        return f" {first[0]} wins the game."
    return f" The game is over, with {' and '.join(first)} in first place."
