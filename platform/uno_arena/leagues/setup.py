"""Creating a league and changing its terms. Pages go through `workflows.leagues`."""

from datetime import datetime
from itertools import count
from typing import TypedDict, Unpack
from zoneinfo import available_timezones

from django.db import IntegrityError, transaction
from django.db.models import Model
from django.utils.text import slugify

from arena.rules import Rules, RulesError
from sandbox.limits import Limits
from uno_arena.accounts.models import User
from uno_arena.core.errors import ConflictError, InvalidError, NotAllowedError
from uno_arena.core.text import check_fields, storable
from uno_arena.leagues.access import Place, may_create_league, require_teacher
from uno_arena.leagues.models import Cohort, League, Membership, lock_league
from uno_arena.leagues.packages import check_offered

RANGES = {
    "games_per_match": (2, 10_000),
    "active_bots": (1, 1000),
    "placing_games": (1, 1_000_000),
    "game_budget": (1, 1_000_000),
    "run_off_games": (0, 1_000_000),
    "largest_team": (1, 10),
    "late_hours": (0, 30 * 24),
    "late_penalty": (0, 100),
}


class Terms(TypedDict, total=False):
    name: str
    description: str
    rules: Rules
    players: int
    limits: Limits
    games_per_match: int
    active_bots: int
    placing_games: int
    game_budget: int
    run_off_games: int
    largest_team: int
    late_hours: int
    late_penalty: int
    grades_at_deadline: bool
    by_hand: str
    public: bool
    shows_names: bool
    opens_at: datetime | None
    closes_at: datetime | None
    time_zone: str


def free_slug(name: str, model: type[Model] = League) -> str:
    """Make an address from a name, such that no other league or course has it."""
    stem = slugify(name)[:35].strip("-") or str(model._meta.model_name)
    taken = set(model._default_manager.filter(slug__startswith=stem).values_list("slug", flat=True))
    numbered = (f"{stem}-{number}" for number in count(2))
    return stem if stem not in taken else next(slug for slug in numbered if slug not in taken)


def create_league(
    actor: User, *, slug: str, course: Place | None = None, **terms: Unpack[Terms]
) -> League:
    """Create an assignment of a course, or else a league whose only member is its creator."""
    if course:
        require_teacher(actor, course)
    elif not may_create_league(actor):
        raise NotAllowedError("Only organisers can create a league. Ask an admin to make you one.")
    league = League(slug=slug.lower(), created_by=actor)
    _apply(league, terms)
    try:
        with transaction.atomic():
            league.cohort_id = course.cohort_id if course else new_cohort(actor).pk
            league.save()
    except IntegrityError:
        raise ConflictError(
            f'The address "{league.slug}" is taken. Choose another.', field="slug"
        ) from None
    return league


def new_cohort(teacher: User) -> Cohort:
    cohort = Cohort.objects.create()
    cohort.memberships.create(user=teacher, role=Membership.Role.STAFF)
    return cohort


@transaction.atomic
def update_league(actor: User, league: League, **terms: Unpack[Terms]) -> bool:
    """Change a league's terms. True if its rules or seats changed, so that ratings are void."""
    require_teacher(actor, league)
    current = lock_league(league.pk)
    rules, players = current.rule_set, current.players
    _apply(current, terms)
    new_game = (current.rule_set, current.players) != (rules, players)
    if new_game and current.rules_fixed_at:
        raise ConflictError(
            "The rules and the table size are fixed, because an entrant has a rated game. "
            "Create a new league to play by other rules.",
            field="rules",
        )
    current.save()
    league.refresh_from_db()
    return new_game


def _apply(league: League, terms: Terms) -> None:
    if "limits" in terms:
        check_offered(terms["limits"].packages, had=league.sandbox_limits.packages)
    for field, value in terms.items():
        if field not in Terms.__annotations__:
            raise TypeError(f"{field} is not one of a league's terms.")
        if isinstance(value, Rules | Limits):
            value = value.as_dict()
        setattr(league, field, storable(value) if isinstance(value, str) else value)
    for field, (low, high) in RANGES.items():
        if not low <= getattr(league, field) <= high:
            raise InvalidError(f"Give a number from {low:,} to {high:,}.", field=field)
    try:
        league.rule_set.check_players(league.players)
    except RulesError as error:
        raise InvalidError(str(error), field="players") from None
    check_fields(league, "cohort")
    if terms.get("time_zone") and league.time_zone not in available_timezones():
        raise InvalidError("Name a time zone like America/New_York.", field="time_zone")
    if league.game_budget < league.placing_games:
        raise InvalidError(
            f"The budget must cover the {league.placing_games:,} games that place a version.",
            field="game_budget",
        )
    if league.opens_at and league.closes_at and league.closes_at <= league.opens_at:
        raise InvalidError("The league must close after it opens.", field="closes_at")
