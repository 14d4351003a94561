"""Planning a grading run, and starting it."""

from collections.abc import Mapping, Sequence

from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from arena.referee.match import new_seed
from uno_arena.accounts.models import User
from uno_arena.bots.models import Version
from uno_arena.classroom.grading import first_marks
from uno_arena.classroom.marks import scheme_for
from uno_arena.classroom.participants import Participant, students
from uno_arena.classroom.stopping import FIXED_GAMES, STAGES
from uno_arena.core.errors import ConflictError, InvalidError
from uno_arena.leagues.access import require_teacher
from uno_arena.leagues.models import League, lock_league
from uno_arena.tournaments import planning
from uno_arena.tournaments.models import Tournament

MAX_BASELINES = 10


def plan_grading(
    actor: User,
    league: League,
    *,
    name: str,
    baselines: Sequence[Version] = (),
    games: int | None = None,
) -> planning.TournamentPlan:
    """Plan for every student's final entry to play each baseline, all on the same deals.

    If the league has a scheme, the run follows it, and plays its baselines after any given here.
    It then plays only as many games as the marks need, unless `games` is given.
    """
    require_teacher(actor, league)
    check_baselines(league, baselines, fewest=0 if league.criteria.exists() else 1)
    plan = draft_run(actor, league, name, students(league), baselines, games)
    if not plan.entrants:
        raise ConflictError("No student has a final entry yet, so there is nothing to grade.")
    return plan


def draft_run(
    actor: User,
    league: League,
    name: str,
    people: Mapping[User, Participant],
    baselines: Sequence[Version] = (),
    games: int | None = None,
) -> planning.TournamentPlan:
    scheme = scheme_for(league)
    baselines = list(dict.fromkeys([*baselines, *scheme.baselines]))
    entries = list({person.entry for person in people.values() if person.entry})
    planning.check_duels(len(entries) * len(baselines))
    stops_early = bool(scheme.lines) and games is None
    if games is None:
        games = STAGES[0] if stops_early else FIXED_GAMES
    kind = Tournament.Kind.GRADING
    run = planning.draft_tournament(actor, league, name, kind, len(entries), len(baselines), games)
    run.seed, run.follows_scheme, run.stops_early = new_seed(), bool(scheme.lines), stops_early
    # One that starts before the deadline is a snapshot, which later uploads must not change.
    run.started_at = timezone.now()
    run.graded_until = run.started_at if league.has_closed() else None
    return planning.TournamentPlan(run, planning.seeded(entries), baselines)


@transaction.atomic
def start_run(plan: planning.TournamentPlan) -> Tournament:
    """Start a planned run, and record for each student what is being graded."""
    people = students(lock_league(plan.tournament.league_id))
    if {person.entry for person in people.values()} - {None} != set(plan.entrants):
        raise ConflictError("A final entry has just changed. Start the run again.")
    run = planning.start(plan)
    first_marks(run, people)
    return run


def baseline_choices(league: League) -> list[Version]:
    """The active house bots, then the staff's own, and any older ones that a scheme has."""
    staff = league.memberships.filter(role="staff").values("user")
    usable = Q(bot__house=True) | Q(bot__by_staff=True) | Q(uploaded_by__in=staff)
    active = league.versions.active().filter(usable).values("pk")
    in_use = league.versions.exclude(criteria=None).values("pk")
    choices = league.versions.filter(Q(pk__in=active) | Q(pk__in=in_use))
    return list(choices.select_related("bot__entrant__contact").order_by("-bot__house", "pk"))


def check_baselines(league: League, baselines: Sequence[Version], *, fewest: int = 0) -> None:
    usable = set(baseline_choices(league))
    if not fewest <= len(set(baselines)) <= MAX_BASELINES or not usable.issuperset(baselines):
        raise InvalidError(
            f"Choose from 1 to {MAX_BASELINES} of this league's house bots and staff's bots.",
            field="baselines",
        )
