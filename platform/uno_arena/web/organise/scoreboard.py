"""Lay a tournament out for its page: a bracket, or a cross table of its duels."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

from django.urls import reverse

from uno_arena.bots.models import Version
from uno_arena.tournaments.formats.duels import Stage
from uno_arena.tournaments.formats.elimination import SingleElimination, Slot, Tie, Vacancy
from uno_arena.tournaments.formats.round_robin import RoundRobin
from uno_arena.tournaments.formats.swiss import Swiss
from uno_arena.tournaments.models import Duel
from uno_arena.tournaments.tables import Row, Table

#: A larger round robin shows everyone's duels against this many of the leaders.
CROSS_COLUMNS = 40
_STAGES = {Stage.MAIN: "Winners' side", Stage.LOSERS: "Losers' side", Stage.FINAL: "Grand final"}
_LAST_ROUNDS = ("Final", "Semi-finals", "Quarter-finals")
_UNPLAYED: dict[str, str] = {
    Duel.State.WAITING: "",
    Duel.State.BYE: "bye",
    Duel.State.WALKOVER: "w/o",
    Duel.State.ABANDONED: "void",
}


@dataclass(frozen=True, slots=True)
class Cell:
    """A duel from one entrant's side."""

    opponent: Version | None
    outcome: str  #: won, level, lost, playing or waiting.
    score: str
    links: Sequence[str]


@dataclass(frozen=True, slots=True)
class Side:
    version: Version | None
    seed: int | None  #: From 1.
    label: str  #: In place of a version.
    games: int | None
    won: bool


@dataclass(frozen=True, slots=True)
class Box:
    """A tie in a bracket."""

    sides: tuple[Side, Side]
    note: str
    links: Sequence[str]


@dataclass(frozen=True, slots=True)
class Column:
    title: str
    boxes: Sequence[Box]
    merges: bool  #: Its winners meet each other in the next.


def scoreboard(table: Table) -> dict[str, object]:
    """What `organise/scoreboard.html` needs."""
    tournament = table.tournament
    system = tournament.system
    decided = sum(duel.decided and duel.second is not None for duel in table.duels)
    planned = sum(system.waves()) + any(d.stage == Stage.FINAL and d.round for d in table.duels)
    context: dict[str, object] = {
        "tournament": tournament,
        "table": table,
        "tie_breaks": system.tie_breaks,
        "decided": decided,
        "planned": planned,
        "poll_seconds": 2 + planned // 500,
    }
    if isinstance(system, SingleElimination):
        return context | {"brackets": _brackets(table, system)}
    if isinstance(system, RoundRobin):
        return context | _by_opponent(table)
    if isinstance(system, Swiss):
        return context | _by_round(table, system.rounds)
    return context


def _by_opponent(table: Table) -> dict[str, object]:
    duels = {frozenset((duel.first, duel.second)): duel for duel in table.duels}
    leaders = table.rows[:CROSS_COLUMNS]
    return {
        "leaders": leaders,
        "grid": [
            (row, [_cell(table, duels.get(frozenset((row.seed, o.seed))), row) for o in leaders])
            for row in table.rows
        ],
    }


def _by_round(table: Table, rounds: int) -> dict[str, object]:
    duels = {(duel.round, seed): duel for duel in table.duels for seed in (duel.first, duel.second)}
    return {
        "rounds": range(1, rounds + 1),
        "grid": [
            (row, [_cell(table, duels.get((round_, row.seed)), row) for round_ in range(rounds)])
            for row in table.rows
        ],
    }


def _cell(table: Table, duel: Duel | None, row: Row) -> Cell | None:
    if duel is None:
        return None
    _, opponent, won, lost = next(side for side in duel.result.sides() if side[0] == row.seed)
    if not duel.decided:
        outcome = duel.state
    else:
        outcome = "won" if won > lost or opponent is None else "lost" if won < lost else "level"
    score = f"{won}\N{EN DASH}{lost}" if duel.state == Duel.State.PLAYED else _note(duel)
    version = None if opponent is None else table.versions[opponent]
    return Cell(version, outcome, score, _links(table, duel))


def _note(duel: Duel | None) -> str:
    if duel is None or duel.state == Duel.State.PLAYED:
        return ""
    return _UNPLAYED.get(duel.state, duel.state)


def _links(table: Table, duel: Duel | None) -> list[str]:
    return [reverse("match", args=[pk]) for pk in table.match_ids.get(duel.pk, ())] if duel else []


def _brackets(table: Table, system: SingleElimination) -> list[tuple[str, list[Column]]]:
    duels = {(duel.stage, duel.round, duel.table): duel for duel in table.duels}
    ties = system.bracket(table.results)
    brackets = []
    for stage, heading in _STAGES.items():
        staged = (tie for tie in ties if tie.stage is stage)
        rounds = [list(group) for _, group in groupby(staged, key=lambda tie: tie.round)]
        columns = [
            Column(
                _round_name(stage, index, len(rounds), single=system.lives == 1),
                [_box(table, tie, duels.get((stage, index, tie.table))) for tie in round_],
                merges=any(len(later) < len(round_) for later in rounds[index + 1 : index + 2]),
            )
            for index, round_ in enumerate(rounds)
        ]
        if columns:
            brackets.append(("Bracket" if system.lives == 1 else heading, columns))
    return brackets


def _round_name(stage: Stage, index: int, rounds: int, *, single: bool) -> str:
    if stage is Stage.FINAL:
        return "Decider" if index else "Final"
    left = rounds - 1 - index
    return _LAST_ROUNDS[left] if single and left < len(_LAST_ROUNDS) else f"Round {index + 1}"


def _box(table: Table, tie: Tie, duel: Duel | None) -> Box:
    def side(slot: Slot, games: int) -> Side:
        if isinstance(slot, Vacancy):
            return Side(None, None, "bye" if slot is Vacancy.BYE else "to be decided", None, False)
        played = duel is not None and duel.state == Duel.State.PLAYED
        return Side(
            table.versions[slot], slot + 1, "", games if played else None, slot == tie.winner
        )

    first, second = (duel.first_games, duel.second_games) if duel else (0, 0)
    return Box((side(tie.first, first), side(tie.second, second)), _note(duel), _links(table, duel))
