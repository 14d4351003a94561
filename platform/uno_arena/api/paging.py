"""Page through a list. Every route that gives one takes `limit` and `offset`."""

from collections.abc import Callable, Sequence
from typing import Annotated, Generic, TypeVar

from django.db.models import Model, QuerySet
from ninja import Schema
from pydantic import AfterValidator, BaseModel, Field

Item = TypeVar("Item")
Source = TypeVar("Source")
Row = TypeVar("Row", bound=Model)

LONGEST_PAGE = 1000

Id = Annotated[int, Field(ge=0, le=2**53)]
"""A number that both databases, and JavaScript, can hold."""
Count = Annotated[int, Field(ge=0, le=1_000_000)]


class Page(BaseModel, Generic[Item]):
    items: list[Item]
    count: int = Field(description="How many there are on all pages together.")


class Paging(Schema):
    limit: Annotated[int, AfterValidator(lambda limit: min(limit, LONGEST_PAGE))] = Field(
        100, ge=1, description=f"No page holds more than {LONGEST_PAGE}, whatever is asked."
    )
    offset: Id = 0

    def of_rows(self, rows: QuerySet[Row], show: Callable[[Row], Item]) -> Page[Item]:
        return Page(items=[show(row) for row in rows[self._slice]], count=rows.count())

    def of(self, values: Sequence[Source], show: Callable[[Source], Item]) -> Page[Item]:
        return Page(items=[show(value) for value in values[self._slice]], count=len(values))

    @property
    def _slice(self) -> slice:
        return slice(self.offset, self.offset + self.limit)
