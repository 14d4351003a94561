"""Leagues, and making or joining one."""

from datetime import datetime
from typing import Annotated, Any, Self

from ninja import Query, Router, Status
from pydantic import AwareDatetime, BaseModel, Field, field_validator

from arena.rules import RulesError
from arena.rules.reading import make_rules
from sandbox.limits import Limits, LimitsError
from uno_arena.api.auth import PUBLIC, Request, SignedRequest
from uno_arena.api.paging import Count, Page, Paging
from uno_arena.api.schemas import spelt_out
from uno_arena.classroom import models as classroom
from uno_arena.classroom.invites import accept_invite
from uno_arena.core.errors import InvalidError
from uno_arena.leagues import models
from uno_arena.leagues.packages import for_a_new_league
from uno_arena.workflows.leagues import open_league
from uno_arena.workflows.lookup import find_course, find_league

router = Router(tags=["Leagues"])

ByHand = Annotated[models.League.ByHand, spelt_out(models.League.ByHand)]


class League(BaseModel):
    slug: str
    name: str
    course: str | None = Field(None, description="The slug of any course that it is part of.")
    description: str
    public: bool
    shows_names: bool = Field(description="If not, a class gives `owner` only to its staff.")
    players: int
    rules: dict[str, Any] = Field(description="The preset, and every option's value.")
    limits: dict[str, bool | float]
    packages: dict[str, str | None] = Field(description="What bots may import, with its version.")
    games_per_match: int
    active_bots: int = Field(description="How many bots each entrant may have on the ladder.")
    placing_games: int = Field(description="A rank is provisional until it has this many games.")
    run_off_games: int = Field(description="The most games to settle the top places, at the end.")
    largest_team: int
    late_hours: int = Field(description="How long after a deadline late uploads are taken.")
    late_penalty: int = Field(description="Per cent of a mark, for each day begun.")
    grades_at_deadline: bool = Field(description="With a scheme, grading starts by itself.")
    by_hand: ByHand = Field(description="Whose bots a person may play by hand.")
    archived_at: datetime | None
    opens_at: datetime | None
    closes_at: datetime | None
    time_zone: str = Field(description="Late days are counted by its clocks. Empty for UTC.")
    sealed_at: datetime | None = Field(description="When the standings became the record.")

    @field_validator("limits", mode="before")
    @classmethod
    def _only_numbers(cls, limits: dict[str, Any]) -> dict[str, Any]:
        return {name: value for name, value in limits.items() if name != "packages"}

    @classmethod
    def of(cls, league: models.League) -> Self:
        shown = cls.model_validate(league, from_attributes=True)
        course = getattr(league.cohort, "course", None)
        rules = league.rule_set.as_dict()
        return shown.model_copy(update={"rules": rules, "course": course and course.slug})


class Course(BaseModel):
    slug: str
    name: str
    assignments: list[str] = Field(description="The slugs of its leagues, oldest first.")

    @classmethod
    def of(cls, course: classroom.Course) -> Self:
        slugs = list(course.assignments.values_list("slug", flat=True))
        return cls(slug=course.slug, name=course.name, assignments=slugs)


class NewLeague(BaseModel, extra="forbid"):
    """Whatever is left out is as the form starts: classic rules for two, and private."""

    slug: str = Field(max_length=40)
    name: str
    course: str | None = Field(None, description="The slug of a course that you teach.")
    teams_from: str | None = Field(None, description="An assignment of it, whose teams to keep.")
    description: str | None = Field(None, max_length=4000, description="Markdown.")
    public: bool = False
    shows_names: bool | None = None
    rules: dict[str, Any] | str | None = Field(None, description="A preset, or options.")
    players: Count | None = None
    limits: dict[str, Any] | None = None
    packages: list[str] | None = Field(None, description="What bots may import, besides numpy.")
    games_per_match: Count | None = None
    active_bots: Count | None = None
    placing_games: Count | None = None
    game_budget: Count | None = None
    run_off_games: Count | None = None
    largest_team: Count | None = None
    late_hours: Count | None = None
    late_penalty: Count | None = Field(None, description="Per cent of a mark, for each day begun.")
    grades_at_deadline: bool | None = None
    by_hand: ByHand | None = None
    opens_at: AwareDatetime | None = None
    closes_at: AwareDatetime | None = None
    time_zone: str | None = Field(None, description="Such as America/New_York, to count late days.")


@router.get("/leagues", response=Page[League], auth=PUBLIC)
def list_leagues(request: Request, paging: Query[Paging]) -> Page[League]:
    """The public leagues, and the private ones that you belong to."""
    leagues = models.League.objects.visible_to(request.auth).select_related("cohort__course")
    return paging.of_rows(leagues.order_by("pk"), League.of)


@router.post("/leagues", response={201: League})
def create_league(request: SignedRequest, body: NewLeague) -> Status[League]:
    """Creates a league, with you as its staff. For organisers, and for a course's teachers."""
    terms = body.model_dump(exclude_none=True)
    if body.course is not None:
        terms["course"] = find_course(request.auth, body.course)
    if body.teams_from is not None:
        terms["teams_from"] = find_league(request.auth, body.teams_from)
    try:
        if body.rules is not None:
            rules = body.rules
            terms["rules"] = make_rules({"preset": rules} if isinstance(rules, str) else rules)
        packages = terms.pop("packages", for_a_new_league())
        terms["limits"] = Limits.from_dict({"packages": packages} | (body.limits or {}))
    except (RulesError, LimitsError) as error:
        raise InvalidError(str(error)) from error
    return Status(201, League.of(open_league(request.auth, **terms)))


@router.get("/leagues/{league}", response=League, auth=PUBLIC)
def get_league(request: Request, league: str) -> League:
    return League.of(find_league(request.auth, league))


@router.post("/invites/{code}", response=League | Course)
def join_league(request: SignedRequest, code: str) -> League | Course:
    """Accepts an invite, whose link ends in `code`. Accepting it twice changes nothing.

    A personal invite gives its course, unless that has exactly one assignment.
    """
    joined = accept_invite(request.auth, code)
    return League.of(joined) if isinstance(joined, models.League) else Course.of(joined)
