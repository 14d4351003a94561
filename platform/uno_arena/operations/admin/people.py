"""Admin pages for accounts, leagues and who belongs to them."""

from typing import Any

from django import forms
from django.contrib import admin
from django.db.models import Model, QuerySet
from django.http import HttpRequest
from django.urls import reverse

from uno_arena.accounts.models import Token, User
from uno_arena.accounts.tokens import revoke_token
from uno_arena.accounts.users import HOUSE
from uno_arena.classroom.models import Course, RosterEntry
from uno_arena.entrants.models import Entrant
from uno_arena.leagues.models import League, Membership
from uno_arena.operations.admin.records import Records
from uno_arena.workflows.rulings import order_rebuild

_SUMMARY = ("username", "email", "is_active", "is_organiser", "is_superuser", "date_joined")


@admin.register(User)
class Users(Records):
    """The one page that edits: an account's rights are not a record of anything."""

    list_display = _SUMMARY
    list_filter = ["is_active", "is_organiser", "is_superuser"]
    search_fields = ["username", "email"]
    fields = [*_SUMMARY, "last_login", "deleted_at"]
    readonly_fields = ["username", "date_joined", "last_login", "deleted_at"]

    def has_change_permission(self, request: HttpRequest, obj: Model | None = None) -> bool:
        """Let an admin edit any live account but their own, so the site always keeps an admin."""
        if isinstance(obj, User) and (obj.deleted_at or obj.username == HOUSE):
            return False
        return request.user.is_superuser and obj != request.user

    def save_model(
        self, request: HttpRequest, obj: User, form: "forms.ModelForm[Any]", change: bool
    ) -> None:
        obj.is_staff = obj.is_superuser
        obj.save(update_fields=[*form.changed_data, "is_staff"])


@admin.register(Token)
class Tokens(Records):
    list_display = ["prefix", "user", "label", "created_at", "last_used_at"]
    search_fields = ["prefix", "user__username"]
    actions = ["revoke"]

    @admin.action(description="Revoke")
    def revoke(self, request: HttpRequest, tokens: QuerySet[Token]) -> None:
        self.apply(request, tokens, "Revoked", lambda _, token: revoke_token(token.user, token.pk))


@admin.register(League)
class Leagues(Records):
    list_display = ["slug", "name", "public", "players", "opens_at", "closes_at", "sealed_at"]
    list_filter = ["public"]
    search_fields = ["slug", "name"]
    actions = ["rebuild"]

    def view_on_site(self, obj: League) -> str:
        return reverse("manage", args=[obj.slug])

    @admin.action(description="Rebuild the ratings from the stored results")
    def rebuild(self, request: HttpRequest, leagues: QuerySet[League]) -> None:
        self.apply(request, leagues, "Rebuild ordered", order_rebuild)


@admin.register(Course)
class Courses(Records):
    list_display = ["slug", "name"]
    search_fields = ["slug", "name"]


@admin.register(Membership)
class Memberships(Records):
    list_display = ["user", "cohort", "role", "assistant", "joined_at"]
    list_filter = ["role", "cohort__leagues"]
    search_fields = ["user__username"]


@admin.register(Entrant)
class Entrants(Records):
    list_display = ["__str__", "league", "deadline", "disqualified_at"]
    list_select_related = ["league", "contact"]
    list_filter = ["league"]
    search_fields = ["team_name", "contact__username"]


@admin.register(RosterEntry)
class RosterEntries(Records):
    list_display = ["__str__", "email", "student_id", "cohort", "user"]
    list_select_related = ["cohort", "user"]
    list_filter = ["cohort__leagues"]
    search_fields = ["name", "email", "student_id", "user__username"]
