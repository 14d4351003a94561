"""What the commands read from a site's replies. Any other fields are ignored."""

from typing import Any, Generic, Self, TypeVar

from pydantic import BaseModel, Field, model_validator

from sandbox.limits import BOUNDS


class Reply(BaseModel, strict=True):
    """A reply, or a part of one."""


Item = TypeVar("Item", bound=Reply)


class Page(Reply, Generic[Item]):
    items: list[Item]
    count: int


class Account(Reply):
    username: str


class Refusal(Reply):
    detail: Any


class Version(Reply):
    """An uploaded version. `message` says why it was retired, or else how its check went."""

    id: int
    name: str
    version: int
    status: str
    message: str
    warnings: list[str]
    retired_reason: str = Field(exclude=True)
    secret: bool = Field(False, exclude=True)

    @model_validator(mode="after")
    def _prefer_retired_reason(self) -> Self:
        self.message = self.retired_reason or self.message
        return self


class League(Reply):
    name: str
    players: int
    games_per_match: int = 100
    rules: dict[str, Any]
    limits: dict[str, Any]
    packages: dict[str, str | None] = {}

    def whole_limits(self) -> dict[str, Any]:
        """The limits, each in its own type: the API gives even whole numbers as floats."""
        return {
            name: BOUNDS[name].kind(value) if name in BOUNDS and type(value) is float else value
            for name, value in self.limits.items()
        }


class Place(Reply):
    rank: int
    games: int
    provisional: bool


class Standing(Place):
    """A version's place on a ladder that has `of` rows."""

    of: int


class LadderRow(Place, extra="allow"):
    """A whole row, so that `ladder --json` gives all that the site does."""

    bot_id: int
    name: str
    version: int
    owner: str
    team: str | None = None
    house: bool
    score: float
    mu: float
    interval: tuple[float, float]


class Match(Reply):
    id: int
