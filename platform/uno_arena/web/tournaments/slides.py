"""The duels of a finished tournament that are worth presenting, and the bracket that they fill."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

from uno_arena.accounts.models import Viewer
from uno_arena.bots.models import Version
from uno_arena.core.errors import RefusalError
from uno_arena.matches.models import Match
from uno_arena.matches.profile import seats_with_bots
from uno_arena.matches.records import check_may_study
from uno_arena.tournaments.formats.base import Stage
from uno_arena.tournaments.models import Duel, Sitting, Tournament
from uno_arena.tournaments.standings import Standings
from uno_arena.web.replays.playback import Playback, Stop, deciding_game, reel_of
from uno_arena.web.tournaments.scoreboard import STAGES, round_name


@dataclass(frozen=True)
class Side:
    version: Version
    games: int
    won: bool
    known_after: int  #: In a knock-out, the number of the slide that led it here. Else 0.


@dataclass(frozen=True)
class Slide:
    """One duel. They are numbered from 1, in the order in which they are presented."""

    number: int
    round: str
    slot: int
    sides: Sequence[Side]
    note: str
    playback: Playback


@dataclass(frozen=True)
class Round:
    name: str
    slides: Sequence[Slide]
    merges: bool  #: Its winners meet each other in the next.


def slides_of(
    standings: Standings, seeds: Sequence[int], viewer: Viewer, visitor: str
) -> list[Slide]:
    """A slide for each duel among these entrants, who are given best first."""
    knock_out = standings.tournament.format_rules.knock_out
    slides: list[Slide] = []
    last_seen: dict[int, int] = {}
    for number, duel in enumerate(_in_order(standings, seeds), start=1):
        level = duel.first_games == duel.second_games
        sides = []
        for seed, other, won, lost in duel.result.sides():
            through = won > lost or (level and knock_out and other is not None and seed < other)
            sides.append(Side(standings.versions[seed], won, through, last_seen.get(seed, 0)))
            if knock_out:
                last_seen[seed] = number
        note = "Level, so the higher seed goes through" if level and knock_out else "Level" * level
        names = [side.version.bot.name for side in sides]
        playback = _playback(duel, names, viewer, visitor)
        slides.append(Slide(number, _name(standings, duel), duel.slot, sides, note, playback))
    return slides


def rounds_of(tournament: Tournament, slides: Sequence[Slide]) -> list[Round]:
    """Arrange the slides as the columns of a bracket."""
    columns: dict[str, list[Slide]] = {}
    for slide in slides:
        columns.setdefault(slide.round, []).append(slide)
    sizes = [len(column) for column in columns.values()]
    single = tournament.format == Tournament.Kind.SINGLE_ELIMINATION
    return [
        Round(name, sorted(column, key=lambda s: s.slot), single and len(column) == 2 * following)
        for (name, column), following in zip(columns.items(), [*sizes[1:], 0], strict=False)
    ]


def _in_order(standings: Standings, seeds: Sequence[int]) -> list[Duel]:
    """A knock-out goes as it was played. Others save the champion's closest rival for last."""
    duels = [
        duel
        for duel in standings.duels
        if duel.state == Duel.State.PLAYED and {duel.first, duel.second} <= set(seeds)
    ]
    own = [duel for duel in duels if seeds[0] in (duel.first, duel.second)]
    if own and not standings.tournament.format_rules.knock_out:
        last = min(own, key=lambda duel: sum(seeds.index(side[0]) for side in duel.result.sides()))
        duels.sort(key=lambda duel: duel == last)
    return duels


def _name(standings: Standings, duel: Duel) -> str:
    kind, stage = standings.tournament.format, Stage(duel.stage)
    rounds = 1 + max(each.round for each in standings.duels)
    name = round_name(stage, duel.round, rounds, single=kind == Tournament.Kind.SINGLE_ELIMINATION)
    has_sides = kind == Tournament.Kind.DOUBLE_ELIMINATION and stage is not Stage.FINAL
    return f"{STAGES[stage]}, {name.lower()}" if has_sides else name


def _playback(duel: Duel, names: Sequence[str], viewer: Viewer, visitor: str) -> Playback:
    """Its games, from however many matches. It stops at the round that decided it."""
    sittings = Sitting.objects.filter(duel=duel).select_related("match").order_by("pk")
    games = [
        (sitting.match, place, ranks[sitting.first_position] - ranks[sitting.second_position])
        for sitting in sittings.prefetch_related(seats_with_bots("match__seats"))
        if sitting.match.played and sitting.match.status != Match.Status.VOID
        for place, ranks in enumerate(sitting.match.game_ranks())
    ]
    winners = [int(behind > 0) if behind else None for _, _, behind in games]
    stops = []
    if (deciding := deciding_game(winners)) is not None:
        match, place, _ = games[deciding]
        with suppress(RefusalError):
            check_may_study(viewer, match)
            stops.append(Stop("The deciding round", deciding + 1, reel_of(match, place, visitor)))
    return Playback(names, winners, stops)
