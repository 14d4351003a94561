"""The objects that several areas of the API answer with."""

from datetime import datetime
from typing import Annotated, Any, Self

from django.db.models import TextChoices
from pydantic import BaseModel, Field, WithJsonSchema

from uno_arena.bots import models as bots
from uno_arena.bots.reader import Reader
from uno_arena.ladder import skill
from uno_arena.matches import models as matches


def private(description: str) -> Any:
    """A field that is left out for a reader who has no right to it."""
    return Field(
        None,
        description=f"{description} Only for the bot's owner, the league's staff and admins.",
        exclude_if=lambda value: value is None,
    )


def spelt_out(choices: type[TextChoices]) -> WithJsonSchema:
    """List an enum's values in place, as the schema would confuse those that share a name."""
    return WithJsonSchema({"type": "string", "enum": choices.values})


def answers_with(*media_types: str) -> dict[str, Any]:
    """Describe, for the schema, a route that answers with a file."""
    return {"responses": {200: {"content": {each: {} for each in media_types}}}}


Owner = Annotated[str, Field(description="A username. In a class, empty unless you may know it.")]
MatchStatus = Annotated[matches.Match.Status, spelt_out(matches.Match.Status)]


class Version(BaseModel):
    id: int
    name: str
    version: int = Field(description="Its number among its bot's versions, from 1.")
    status: Annotated[bots.Version.Status, spelt_out(bots.Version.Status)]
    bot_id: int
    owner: Owner
    team: str | None
    uploaded_by: str | None = private("Which of its authors uploaded it.")
    league: str
    received_at: datetime
    checked_at: datetime | None
    retired_reason: str
    secret: bool = Field(description="A staff bot in a class plays no rated match until published.")
    message: str | None = private("The upload check's verdict.")
    warnings: list[str] | None = private("The upload check's warnings.")
    filename: str | None = private("The uploaded file's name.")
    sha256: str | None = private("The uploaded file's hash.")

    @classmethod
    def of(cls, version: bots.Version, reader: Reader, *, inspected: bool) -> Self:
        shown = cls(
            id=version.pk,
            name=version.bot.name,
            version=version.number,
            status=bots.Version.Status(version.status),
            bot_id=version.bot_id,
            owner=reader.owner_of(version.bot),
            team=version.bot.entrant.team_name or None,
            league=version.league.slug,
            received_at=version.received_at,
            checked_at=version.checked_at,
            retired_reason=version.retired_reason,
            secret=version.bot.is_secret,
        )
        if inspected:
            shown.message, shown.warnings = version.message, version.warnings
            shown.uploaded_by = (version.uploaded_by or version.bot.entrant.contact).username
            shown.filename, shown.sha256 = version.filename, version.sha256
        return shown


class Skill(BaseModel):
    mu: float
    sigma: float
    interval: tuple[float, float] = Field(description="The 95% interval for `mu`.")

    @classmethod
    def of(cls, belief: skill.Skill) -> Self:
        return cls(mu=belief.mu, sigma=belief.sigma, interval=belief.interval)


class Match(BaseModel):
    id: int
    status: MatchStatus
    kind: Annotated[matches.Match.Kind, spelt_out(matches.Match.Kind)]
    version_ids: list[int]
    games: int
    rated: bool
    progress: int = Field(description="Games played so far.")
    wins: list[int] = Field(description="Games won, in the order of `version_ids`.")
    wins_so_far: list[int] = Field(description="The same while it is running, and else empty.")
    commitment: str = Field(description="A hash of the seed, published when the match is queued.")
    seed: str | None = Field(description="Published once the match has been played.")
    queued_at: datetime
    finished_at: datetime | None

    @classmethod
    def of(cls, match: matches.Match) -> Self:
        seats = match.seats.all()
        return cls(
            id=match.pk,
            status=matches.Match.Status(match.status),
            kind=matches.Match.Kind(match.kind),
            version_ids=[seat.version_id for seat in seats],
            games=match.games,
            rated=match.rated,
            progress=match.progress,
            wins=[seat.wins for seat in seats],
            wins_so_far=match.wins_so_far if match.status == matches.Match.Status.RUNNING else [],
            commitment=match.commitment,
            seed=match.public_seed,
            queued_at=match.queued_at,
            finished_at=match.finished_at,
        )
