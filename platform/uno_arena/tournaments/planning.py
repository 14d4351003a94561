"""Work out who would play in a tournament and how long it would take, and then start it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta
from statistics import mean

from django.db import transaction
from django.db.models import Sum

from uno_arena.accounts.models import User
from uno_arena.bots.entries import final_entries
from uno_arena.bots.models import Version
from uno_arena.core.errors import ConflictError, InvalidError
from uno_arena.core.text import check_fields, storable
from uno_arena.ladder.models import Rating
from uno_arena.leagues.access import require_teacher
from uno_arena.leagues.models import League, lock_league
from uno_arena.matches.models import Career, Match
from uno_arena.tournaments.formats.swiss import most_rounds, usual_rounds
from uno_arena.tournaments.models import Entry, Tournament

MAX_GAMES = 10_000
MAX_DUELS = 20_000

_RECENT_MATCHES = 50


@dataclass(frozen=True)
class TournamentPlan:
    tournament: Tournament  #: Not saved yet.
    entrants: Sequence[Version]  #: By seed.
    baselines: Sequence[Version] = ()

    @property
    def duels(self) -> int:
        return sum(self.tournament.format_rules.duels_by_step())


def plan_tournament(
    actor: User,
    league: League,
    *,
    name: str,
    format: Tournament.Kind,
    games: int,
    top: int | None = None,
    rounds: int | None = None,
    house_bots: bool = False,
    hidden: bool = False,
) -> TournamentPlan:
    """Seed the final entries from the ladder, keeping only the `top` ones if that is given."""
    require_teacher(actor, league)
    entries = list(final_entries(league).values())
    if house_bots:
        entries += (
            league.versions.active().filter(bot__house=True).select_related("bot__entrant__contact")
        )
    entrants = seeded(entries)[:top]
    if len(entrants) < 2:
        raise ConflictError(
            "A tournament needs two entrants. Wait for more uploads, or let the house bots in."
        )
    size = len(entrants)
    if format != Tournament.Kind.SWISS:
        rounds = 0
    elif rounds is None:
        rounds = usual_rounds(size)
    elif not 1 <= rounds <= most_rounds(size):
        raise InvalidError(
            f"{size} entrants can play from 1 to {most_rounds(size)} Swiss rounds. "
            "For more, choose a round robin.",
            field="rounds",
        )
    check_duels(size * (size - 1 if format == Tournament.Kind.ROUND_ROBIN else rounds) // 2)
    draft = draft_tournament(actor, league, name, format, size, rounds, games)
    draft.hidden = hidden
    return TournamentPlan(draft, entrants)


@transaction.atomic
def start(plan: TournamentPlan) -> Tournament:
    """Start a planned tournament, freezing its versions. The scheduler queues the duels."""
    tournament = plan.tournament
    lock_league(tournament.league_id)  # Or two requests at once would each find no twin.
    twins = tournament.league.tournaments.filter(name=tournament.name, format=tournament.format)
    if twins.filter(status=Tournament.Status.RUNNING).exists():
        raise ConflictError(
            f'"{tournament.name}" has started already. To run another, give it another name.'
        )
    checking = tournament.league.versions.filter(status=Version.Status.CHECKING)
    if tournament.league.has_closed() and checking.exists():
        raise ConflictError(
            "Some uploads that came in time are still being checked. Try again in a moment."
        )
    return save_plan(plan)


def save_plan(plan: TournamentPlan) -> Tournament:
    """Store a tournament and its entries. The caller holds the league's lock."""
    tournament = plan.tournament
    tournament.save()
    Entry.objects.bulk_create(
        Entry(tournament=tournament, seed=seed, version=version)
        for seed, version in enumerate([*plan.entrants, *plan.baselines])
    )
    return tournament


def estimate(plan: TournamentPlan, workers: int) -> timedelta | None:
    """How long it would take with nothing else to do. None until the league has played a match.

    A duel is priced as the league's latest matches were, with its own bots' thinking time.
    """
    tournament, seats = plan.tournament, plan.tournament.league.players
    finished = tournament.league.matches.filter(status=Match.Status.FINISHED, rated=True)
    latest = list(finished.order_by("-pk").values_list("pk", flat=True)[:_RECENT_MATCHES])
    if not latest:
        return None
    rows = Match.objects.filter(pk__in=latest).annotate(thinking=Sum("seats__cpu_seconds"))
    costs = list(rows.values_list("seconds", "thinking", "games"))
    refereeing = mean(max(seconds - thinking, 0) / games for seconds, thinking, games in costs)
    usual = mean(thinking / games / seats for _, thinking, games in costs)
    own = _thinking(plan.entrants, usual)
    others = _thinking(plan.baselines, usual) * (seats - 1) if plan.baselines else own
    fillers = 0 if plan.baselines else usual * (seats - 2)
    duel = tournament.games * (refereeing + own + others + fillers)
    turns = sum(
        math.ceil(duels / max(workers, 1)) for duels in tournament.format_rules.duels_by_step()
    )
    return timedelta(seconds=turns * duel)


def _thinking(versions: Sequence[Version], usual: float) -> float:
    """Return the versions' mean CPU seconds for a game, with `usual` for any not measured."""
    careers = Career.objects.filter(version__in=versions, games__gt=0)
    measured = {career.pk: career.cpu_seconds / career.games for career in careers}
    return mean(measured.get(version.pk, usual) for version in versions)


def seeded(versions: Sequence[Version]) -> list[Version]:
    """In the ladder's order, in which those with no games come last."""
    rated = Rating.objects.filter(version__in=versions, games__gt=0)
    scores = {rating.pk: rating.skill.score for rating in rated}
    return sorted(versions, key=lambda version: (-scores.get(version.pk, -math.inf), version.pk))


def check_duels(duels: int) -> None:
    if duels > MAX_DUELS:
        raise InvalidError(
            f"That is {duels:,} duels, and the most is {MAX_DUELS:,}. "
            "Take fewer entrants, or choose a shorter format."
        )


def draft_tournament(
    actor: User, league: League, name: str, kind: str, size: int, rounds: int, games: int
) -> Tournament:
    if not 2 <= games <= MAX_GAMES:
        raise InvalidError(f"Give from 2 to {MAX_GAMES:,} games.", field="games")
    draft = Tournament(
        league=league,
        name=storable(name).strip(),
        format=kind,
        size=size,
        rounds=rounds,
        games=games,
        created_by=actor,
    )
    check_fields(draft)
    return draft
