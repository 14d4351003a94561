"""Forms whose times are typed in the reader's own zone."""

import zoneinfo
from datetime import UTC, datetime
from functools import cache
from typing import Any

from django import forms
from django.core.validators import MaxValueValidator, MinValueValidator
from django.utils import timezone

_YEARS = "Give a time between the years 2000 and 2200."


@cache
def _zones() -> list[tuple[str, str]]:
    names = sorted(zoneinfo.available_timezones() - {"localtime"})
    return [("", "UTC"), *((name, name.replace("_", " ")) for name in names if name != "UTC")]


def time_field(label: str, help_text: str) -> forms.DateTimeField:
    return forms.DateTimeField(
        label=label,
        required=False,
        help_text=help_text,
        widget=forms.DateTimeInput({"type": "datetime-local"}, format="%Y-%m-%dT%H:%M"),
        validators=[
            MinValueValidator(datetime(2000, 1, 1, tzinfo=UTC), _YEARS),
            MaxValueValidator(datetime(2200, 1, 1, tzinfo=UTC), _YEARS),
        ],
    )


class ZonedForm(forms.Form):
    """A form with times, sent out in UTC. `zones.js` restates it in the browser's zone."""

    zone = forms.ChoiceField(
        label="Time zone",
        choices=_zones,
        required=False,
        help_text="Everyone sees these times in their own zone.",
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if not self.is_bound:
            self.fields["zone"].widget.attrs["data-restate-times"] = True

    def full_clean(self) -> None:
        zone = self.data.get("zone") or "UTC"
        with timezone.override(zone if zone in dict(_zones()) else "UTC"):
            super().full_clean()

    def time(self, name: str) -> datetime | None:
        """Return a cleaned time. The field has no seconds, so an unchanged one keeps its own."""
        given: datetime | None = self.cleaned_data[name]
        before: datetime | None = self.initial.get(name)
        return before if before and given == before.replace(second=0, microsecond=0) else given
