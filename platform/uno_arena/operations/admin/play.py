"""Admin pages for bots, matches, jobs, ratings and tournaments."""

from functools import partial

from django.contrib import admin
from django.db.models import Model, QuerySet
from django.http import HttpRequest
from django.urls import reverse

from uno_arena.bots import lifecycle
from uno_arena.bots.models import Bot, Version
from uno_arena.jobs.models import Job
from uno_arena.ladder.models import Rating, RatingChange
from uno_arena.matches.models import Match, Seat
from uno_arena.matches.queue import retry_match
from uno_arena.operations.admin.records import ReasonForm, Records, shown_fields
from uno_arena.tournaments.models import Tournament
from uno_arena.workflows import rulings


@admin.register(Bot)
class Bots(Records):
    list_display = ["name", "entrant", "league", "house", "disqualified_at", "created_at"]
    list_select_related = ["entrant__contact", "league"]
    list_filter = ["house", "league"]
    search_fields = ["name", "entrant__team_name", "entrant__contact__username"]
    action_form = ReasonForm
    actions = ["disqualify", "reinstate"]

    def view_on_site(self, obj: Bot) -> str:
        return reverse("bot", args=[obj.pk])

    @admin.action(description="Disqualify, and rebuild the ratings")
    def disqualify(self, request: HttpRequest, bots: QuerySet[Bot]) -> None:
        ruling = partial(rulings.disqualify, reason=request.POST.get("reason", ""), seen="")
        self.apply(request, bots, "Disqualified", ruling)

    @admin.action(description="Reinstate, and rebuild the ratings")
    def reinstate(self, request: HttpRequest, bots: QuerySet[Bot]) -> None:
        self.apply(request, bots, "Reinstated", partial(rulings.reinstate, seen=""))


@admin.register(Version)
class Versions(Records):
    list_display = ["__str__", "uploaded_by", "league", "status", "size", "received_at"]
    list_select_related = ["bot", "uploaded_by", "league"]
    list_filter = ["status", "league"]
    search_fields = ["bot__name", "uploaded_by__username", "=sha256"]
    actions = ["retire", "restore"]

    def view_on_site(self, obj: Version) -> str:
        return reverse("version", args=[obj.pk])

    @admin.action(description="Retire")
    def retire(self, request: HttpRequest, versions: QuerySet[Version]) -> None:
        self.apply(request, versions, "Retired", lifecycle.retire)

    @admin.action(description="Bring back")
    def restore(self, request: HttpRequest, versions: QuerySet[Version]) -> None:
        self.apply(request, versions, "Brought back", lifecycle.restore)


class Seats(admin.TabularInline):  # type: ignore[type-arg]
    model = Seat
    fields = ["position", "version", "rated", "wins", "faults", "cpu_seconds", "failure", "cause"]

    def has_change_permission(self, request: HttpRequest, obj: Model | None = None) -> bool:
        return False


@admin.register(Match)
class Matches(Records):
    list_display = ["id", "league", "kind", "status", "rated", "games", "finished_at"]
    list_filter = ["status", "kind", "league"]
    search_fields = ["=id"]
    fields = [*shown_fields(Match), "public_seed"]
    inlines = [Seats]
    action_form = ReasonForm
    actions = ["void", "retry"]

    def view_on_site(self, obj: Match) -> str:
        return reverse("match", args=[obj.pk])

    @admin.action(description="Void, and rebuild the ratings")
    def void(self, request: HttpRequest, matches: QuerySet[Match]) -> None:
        ruling = partial(rulings.void_result, reason=request.POST.get("reason", ""))
        self.apply(request, matches, "Voided", ruling)

    @admin.action(description="Retry after its hosts failed")
    def retry(self, request: HttpRequest, matches: QuerySet[Match]) -> None:
        self.apply(request, matches, "Queued again", lambda _, match: retry_match(match))


@admin.register(Job)
class Jobs(Records):
    list_display = ["id", "kind", "subject", "queue", "state", "share", "worker", "attempts"]
    list_filter = ["state", "queue", "kind"]
    search_fields = ["=id", "=subject"]


@admin.register(Rating)
class Ratings(Records):
    list_display = ["version", "version__league", "mu", "sigma", "games"]
    list_select_related = ["version__bot", "version__league"]
    list_filter = ["version__league"]
    search_fields = ["version__bot__name", "version__uploaded_by__username"]


@admin.register(RatingChange)
class RatingChanges(Records):
    list_display = ["match", "version", "order", "mu_before", "mu", "sigma", "games"]
    list_select_related = ["match", "version__bot"]
    search_fields = ["version__bot__name"]


@admin.register(Tournament)
class Tournaments(Records):
    list_display = ["name", "league", "format", "status", "size", "started_at", "ended_at"]
    list_filter = ["status", "format", "league"]
    search_fields = ["name"]

    def view_on_site(self, obj: Tournament) -> str:
        return reverse("tournament", args=[obj.pk])
