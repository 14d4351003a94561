"""Lay a tournament out for its page: a bracket, or a cross table of its duels."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

from django.urls import reverse

from uno_arena.bots.models import Version
from uno_arena.tournaments.duels import extra_sets
from uno_arena.tournaments.formats.base import Stage
from uno_arena.tournaments.formats.elimination import Matchup, SingleElimination, Vacancy
from uno_arena.tournaments.formats.round_robin import RoundRobin
from uno_arena.tournaments.formats.swiss import Swiss
from uno_arena.tournaments.models import Duel
from uno_arena.tournaments.standings import Standings, StandingsRow

#: A larger round robin shows everyone's duels against this many of the leaders.
CROSS_COLUMNS = 40
STAGES = {Stage.MAIN: "Winners' side", Stage.LOSERS: "Losers' side", Stage.FINAL: "Grand final"}
_LAST_ROUNDS = ("Final", "Semi-finals", "Quarter-finals")
_UNPLAYED: dict[str, str] = {
    Duel.State.WAITING: "",
    Duel.State.BYE: "bye",
    Duel.State.WALKOVER: "w/o",
    Duel.State.ABANDONED: "void",
}


@dataclass(frozen=True, slots=True)
class DuelCell:
    """A duel from one entrant's side."""

    opponent: Version | None
    outcome: str  #: won, level, lost, playing or waiting.
    score: str
    links: Sequence[str]


@dataclass(frozen=True, slots=True)
class BoxSide:
    version: Version | None
    seed: int | None  #: From 1.
    label: str  #: In place of a version.
    games: int | None
    won: bool


@dataclass(frozen=True, slots=True)
class Box:
    """A matchup in a bracket."""

    sides: tuple[BoxSide, BoxSide]
    note: str
    links: Sequence[str]
    tie_break: str  #: How a level duel was settled.


@dataclass(frozen=True, slots=True)
class Column:
    title: str
    boxes: Sequence[Box]
    merges: bool  #: Its winners meet each other in the next.


def scoreboard(standings: Standings) -> dict[str, object]:
    """Gather a tournament's progress and its layout, for `tournaments/scoreboard.html`."""
    tournament = standings.tournament
    rules = tournament.format_rules
    decided = sum(duel.decided and duel.second is not None for duel in standings.duels)
    has_decider = any(duel.stage == Stage.FINAL and duel.round for duel in standings.duels)
    planned = sum(rules.duels_by_step()) + has_decider
    if tournament.is_grading:  # Close calls may have had more duels added.
        planned = max(planned, len(standings.duels))
    context: dict[str, object] = {
        "tournament": tournament,
        "standings": standings,
        "tie_breaks": rules.tie_breaks,
        "decided": decided,
        "planned": planned,
        "poll_seconds": 2 + planned // 500,
    }
    if isinstance(rules, SingleElimination):
        return context | {"brackets": _brackets(standings, rules)}
    if isinstance(rules, RoundRobin):
        return context | _by_opponent(standings)
    if isinstance(rules, Swiss):
        return context | _by_round(standings, rules.rounds)
    return context


def _by_opponent(standings: Standings) -> dict[str, object]:
    duels = {frozenset((duel.first, duel.second)): duel for duel in standings.duels}
    leaders = standings.rows[:CROSS_COLUMNS]
    grid = [
        (row, [_cell(standings, duels.get(frozenset((row.seed, o.seed))), row) for o in leaders])
        for row in standings.rows
    ]
    return {"leaders": leaders, "grid": grid}


def _by_round(standings: Standings, rounds: int) -> dict[str, object]:
    duels = {(d.round, seed): d for d in standings.duels for seed in (d.first, d.second)}
    grid = [
        (row, [_cell(standings, duels.get((round_, row.seed)), row) for round_ in range(rounds)])
        for row in standings.rows
    ]
    return {"rounds": range(1, rounds + 1), "grid": grid}


def _cell(standings: Standings, duel: Duel | None, row: StandingsRow) -> DuelCell | None:
    if duel is None:
        return None
    _, opponent, won, lost = next(side for side in duel.result.sides() if side[0] == row.seed)
    if not duel.decided:
        outcome = duel.state
    else:
        outcome = "won" if won > lost or opponent is None else "lost" if won < lost else "level"
    score = f"{won}\N{EN DASH}{lost}" if duel.state == Duel.State.PLAYED else _note(duel)
    version = None if opponent is None else standings.versions[opponent]
    return DuelCell(version, outcome, score, _links(standings, duel))


def _note(duel: Duel | None) -> str:
    if duel is None or duel.state == Duel.State.PLAYED:
        return ""
    return _UNPLAYED.get(duel.state, duel.state)


def _links(standings: Standings, duel: Duel | None) -> list[str]:
    match_ids = standings.match_ids.get(duel.pk, []) if duel else []
    return [reverse("match", args=[pk]) for pk in match_ids]


def _brackets(standings: Standings, rules: SingleElimination) -> list[tuple[str, list[Column]]]:
    duels = {(duel.stage, duel.round, duel.slot): duel for duel in standings.duels}
    matchups = rules.bracket(standings.results)
    brackets = []
    for stage, heading in STAGES.items():
        staged = (matchup for matchup in matchups if matchup.stage is stage)
        rounds = [list(group) for _, group in groupby(staged, key=lambda matchup: matchup.round)]
        columns = [
            Column(
                round_name(stage, index, len(rounds), single=rules.lives == 1),
                [_box(standings, each, duels.get((stage, index, each.slot))) for each in round_],
                merges=any(len(later) < len(round_) for later in rounds[index + 1 : index + 2]),
            )
            for index, round_ in enumerate(rounds)
        ]
        if columns:
            brackets.append(("Bracket" if rules.lives == 1 else heading, columns))
    return brackets


def round_name(stage: Stage, index: int, rounds: int, *, single: bool) -> str:
    if stage is Stage.FINAL:
        return "Decider" if index else "Final"
    left = rounds - 1 - index
    return _LAST_ROUNDS[left] if single and left < len(_LAST_ROUNDS) else f"Round {index + 1}"


def _box(standings: Standings, matchup: Matchup, duel: Duel | None) -> Box:
    def side(seed: int | Vacancy, games: int | None) -> BoxSide:
        if isinstance(seed, Vacancy):
            return BoxSide(
                None, None, "bye" if seed is Vacancy.BYE else "to be decided", None, False
            )
        return BoxSide(standings.versions[seed], seed + 1, "", games, seed == matchup.winner)

    played = duel if duel and duel.state == Duel.State.PLAYED else None
    first = side(matchup.first, played.first_games if played else None)
    second = side(matchup.second, played.second_games if played else None)
    links, tie_break = _links(standings, duel), ""
    if played and played.first_games == played.second_games:
        tie_break = "Won on seed"
    elif played and extra_sets(standings.tournament, len(links)):
        tie_break = "Won in extra games"
    return Box((first, second), _note(duel), links, tie_break)
