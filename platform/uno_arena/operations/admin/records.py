"""The admin page for rows that can be searched and read, but never edited by hand."""

from collections.abc import Callable, Iterable
from typing import Any, TypeVar, cast

from django import forms
from django.contrib import admin, messages
from django.contrib.admin.helpers import ActionForm
from django.db.models import BinaryField, Model
from django.http import HttpRequest

from uno_arena.accounts.models import User
from uno_arena.classroom.history import UnconfirmedError
from uno_arena.core.errors import RefusalError

Row = TypeVar("Row", bound=Model)

# An admin may be an entrant too, and must not read the seed of a match that is yet to be played.
_SECRETS = {"digest", "lease", "password", "seed"}


class ReasonForm(ActionForm):
    reason = forms.CharField(required=False, label="Reason, for a ruling:")


class Records(admin.ModelAdmin):  # type: ignore[type-arg]
    """A read-only page. An edit could break a rating or a version, and a deletion a history."""

    show_full_result_count = False
    show_facets = admin.ShowFacets.NEVER
    ordering = ["-pk"]

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Model | None = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Model | None = None) -> bool:
        return False

    def has_view_permission(self, request: HttpRequest, obj: Model | None = None) -> bool:
        return request.user.is_superuser

    def get_fields(self, request: HttpRequest, obj: Model | None = None) -> Any:
        return self.fields or shown_fields(self.model)

    def lookup_allowed(self, lookup: str, value: str, request: HttpRequest | None = None) -> bool:
        """Refuse a filter on a secret, or `?seed__startswith=` would spell it out."""
        return _SECRETS.isdisjoint(lookup.split("__")) and super().lookup_allowed(
            lookup, value, request
        )

    def apply(
        self,
        request: HttpRequest,
        rows: Iterable[Row],
        done: str,
        operation: Callable[[User, Row], object],
    ) -> None:
        """Run an operation on each row as this admin, log it, and report any refusal."""
        count = 0
        for row in rows:
            try:
                operation(cast(User, request.user), row)
            except RefusalError as refusal:
                self.message_user(request, f"{row}: {refusal}", messages.ERROR)
            except UnconfirmedError:
                advice = "That would change released marks. Its page on the site shows which."
                self.message_user(request, f"{row}: {advice}", messages.ERROR)
            else:
                self.log_change(request, row, done)
                count += 1
        if count:
            self.message_user(request, f"{done}: {count}.", messages.SUCCESS)


def shown_fields(model: type[Model]) -> list[str]:
    return [
        field.name
        for field in model._meta.fields
        if field.name not in _SECRETS and not isinstance(field, BinaryField)
    ]
