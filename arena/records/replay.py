"""A recorded game as a list of positions, so that a viewer needs no rules of its own."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from arena.engine.cards import Card, Color, in_order
from arena.engine.events import End
from arena.engine.journal import Logged, read_journal, redact
from arena.engine.table import Table
from arena.records.log import decisions, describe
from arena.records.record import Record
from arena.records.rounds import PlayedRound, played_rounds
from arena.referee.match import Match
from arena.referee.protocol import game_label, write_batch, write_offer


@dataclass(frozen=True)
class Position:
    """The table just after one event."""

    round: int
    dealer: int
    logged: Logged
    """The event, with None for what the watching seat could not see."""
    hands: tuple[tuple[Card, ...] | None, ...]
    """Each seat's cards, sorted, or None if they are hidden."""
    backs: tuple[tuple[Card, ...] | None, ...]
    """The backs of each seat's two-sided cards, sorted, or None if they are hidden."""
    counts: tuple[int, ...]
    out: frozenset[int]
    top: Card
    color: Color | None
    direction: int
    draw_pile: int
    draw_back: Card | None
    aside: int
    discards: int
    pending: int
    scores: tuple[int, ...]
    decisions: tuple[tuple[int, int], ...]
    """(seat, that seat's decision in this game) for each choice made since the event before.

    These show who had a choice, so a view from one seat has only that seat's.
    """

    @property
    def event(self) -> dict[str, Any]:
        """The event as the log gives it."""
        return self.logged.as_dict()


@dataclass(frozen=True)
class Replay:
    """A whole game, event by event."""

    log: dict[str, Any]
    """The game's line in the log, with nothing hidden."""
    positions: tuple[Position, ...]
    out_of_turns: bool
    """Whether it was the turn limit that ended the game."""


def replay(record: Record, index: int, seat: int | None = None) -> Replay:
    """One position for each event of a game, as `seat` saw it or with all hands open."""
    rounds = list(played_rounds(record.match, record.games[index]))
    positions = (each for played in rounds for each in round_positions(record.match, played, seat))
    journal = (entry for played in rounds for entry in played.journal)
    log = describe(record.match, record.games[index], journal)
    return Replay(log, tuple(positions), rounds[-1].out_of_turns)


def round_positions(match: Match, played: PlayedRound, seat: int | None) -> list[Position]:
    """One position for each event of a round, as `seat` saw it or with all hands open."""
    decided: dict[int, list[tuple[int, int]]] = {}
    made = list(played.start.decisions)
    for at, mover in played.choosers:
        if seat in (None, mover):
            decided.setdefault(at, []).append((mover, made[mover]))
            made[mover] += 1
    return journal_positions(match, played.journal, seat, played.start.checkpoint.scores, decided)


def journal_positions(
    match: Match,
    entries: Sequence[str],
    seat: int | None,
    scores: tuple[int, ...] | None,
    decided: Mapping[int, Sequence[tuple[int, int]]] | None = None,
) -> list[Position]:
    """One position for each event in a part of a journal that starts with a deal at `scores`."""
    table = Table(match.players, len(match.rules.deck))
    table.scores, decided = scores or table.scores, decided or {}
    journal = "".join(entries)
    seen = read_journal(journal if seat is None else redact(journal, seat))
    positions: list[Position] = []
    since: list[tuple[int, int]] = []
    for at, (announcement, as_seen) in enumerate(zip(read_journal(journal), seen, strict=True)):
        # A choice with no event of its own, such as a pass in a race, goes with the next one.
        since += decided.get(at, ())
        announcement.apply(table)
        if isinstance(as_seen, Logged):
            positions.append(_position(table, seat, as_seen, tuple(since)))
            since.clear()
        elif announcement.completes_event:
            positions[-1] = _position(table, seat, positions[-1].logged, positions[-1].decisions)
    return positions


def asks(record: Record, index: int, seat: int) -> Iterator[bytes]:
    """What `seat` was asked in a game, as one batch for each decision, to ask a bot again."""
    sent = 0
    for game in decisions(record, index):
        if (round := game.round).seat == seat:
            news, sent = "".join(game.journal[sent:]), len(game.journal)
            offer = write_offer(round.phase.name, round.moves)
            yield write_batch((game_label(0, game.board), news, offer), seat)


def _position(
    table: Table, seat: int | None, event: Logged, decided: tuple[tuple[int, int], ...]
) -> Position:
    all_open = seat is None or isinstance(event, End)
    return Position(
        round=table.number,
        dealer=table.dealer,
        logged=event,
        hands=tuple(
            tuple(in_order(cards)) if all_open or holder == seat else None
            for holder, cards in enumerate(table.hands)
        ),
        backs=tuple(None if holder == seat else backs for holder, backs in enumerate(table.backs)),
        counts=table.counts,
        out=table.out,
        top=table.discards[-1],
        color=table.color,
        direction=table.direction,
        draw_pile=table.cards_to_draw,
        draw_back=table.draw_back,
        aside=table.aside,
        discards=len(table.discards),
        pending=table.pending,
        scores=table.scores,
        decisions=decided,
    )
