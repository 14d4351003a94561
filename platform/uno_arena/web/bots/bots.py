"""A bot's page, and what its owner can do there."""

from collections.abc import Callable
from dataclasses import asdict

from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.db.models import Case, QuerySet, When
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.views.decorators.http import require_POST

from uno_arena.accounts.models import User, Viewer
from uno_arena.bots import entries, lifecycle
from uno_arena.bots.access import may_read_source, owns
from uno_arena.bots.models import Bot, Version
from uno_arena.bots.reader import Reader
from uno_arena.core.errors import InvalidError
from uno_arena.entrants.access import why_not_enter
from uno_arena.jobs.models import Job
from uno_arena.ladder import challenges
from uno_arena.ladder.history import head_to_head, rating_history, skill_of
from uno_arena.ladder.scheduling import placing_progress
from uno_arena.ladder.standings import standing_of
from uno_arena.ladder.yardstick import yardstick_of
from uno_arena.leagues.access import is_teacher
from uno_arena.matches.profile import style_of, style_of_field, worst_losses
from uno_arena.operations.status import why_no_work
from uno_arena.practice.opponents import opponents_for
from uno_arena.web.bots.forms import ChallengeForm
from uno_arena.web.ladder.chart import rating_chart
from uno_arena.web.refusals import refusal_as_message
from uno_arena.web.rendering import render_live
from uno_arena.web.request import HtmxRequest, paginate, query_number, signed_in
from uno_arena.web.staff import check_teacher
from uno_arena.workflows.lookup import find_bot, find_version

VERSIONS_ON_A_PAGE = 10

Status = Version.Status

#: Each measure of `Style`, with its label and its format.
_MEASURES = {
    "bluffs_per_game": ("Bluffs in a game", ".2f"),
    "bluffs_caught": ("Bluffs that were caught", ".0%"),
    "challenges_per_game": ("Challenges in a game", ".2f"),
    "challenges_right": ("Challenges that were right", ".0%"),
    "points_left_per_round": ("Points left in hand in a round", ".1f"),
    "cpu_ms_per_decision": ("Milliseconds to choose a move", ".3f"),
    "faults_per_game": ("Errors in a game", ".2f"),
}


@login_not_required
def bot_page(request: HtmxRequest, pk: int) -> HttpResponse:
    bot = find_bot(request.user, pk)
    version = _shown_version(request.user, bot, query_number(request, "v"))
    skill, games = skill_of(version)
    context = progress_context(request.user, version) | {
        "bot": bot,
        "disqualified_reason": Reader(request.user).reason_against(bot),
        "standing": standing_of(version),
        "skill": skill,
        "yardstick": yardstick_of(bot.league),
        "games": games,
        "chart": rating_chart(rating_history(bot)),
        "rivalries": head_to_head(version, most=10),
        "style": _style_rows(version),
        "losses": worst_losses(version),
    }
    if not request.htmx:
        versions = (
            bot.versions.visible_to(request.user).select_related("rating").order_by("-number")
        )
        context |= _controls(request.user, version, staff=bool(context["is_teacher"])) | {
            "page": paginate(request, versions, VERSIONS_ON_A_PAGE)
        }
    return render_live(request, "bots/bot.html", "bots/record.html", context)


def progress_context(viewer: Viewer, version: Version) -> dict[str, object]:
    """Gather a version's progress for `bots/progress.html`, which refreshes while `waiting`."""
    playing = version.is_on_ladder and not version.league.sealed_at
    progress = placing_progress(version) if playing else None
    placing = progress if progress and progress.games < progress.needed else None
    checking = version.status == Status.CHECKING
    return {
        "league": version.league,
        "version": version,
        "is_teacher": is_teacher(viewer, version.league),
        "placing": placing,
        "job": Job.objects.unfinished().of(Job.Kind.CHECK, version.pk).first()
        if checking
        else None,
        "waiting": bool(checking or placing),
        "stalled": why_no_work() if checking or placing else None,
    }


@require_POST
def retire(request: HttpRequest, pk: int) -> HttpResponse:
    return _perform(request, pk, lifecycle.retire, "{} is retired. It keeps its rating.")


@require_POST
def restore(request: HttpRequest, pk: int) -> HttpResponse:
    return _perform(request, pk, lifecycle.restore, "{} is back on the ladder.")


@require_POST
def choose_final_entry(request: HttpRequest, pk: int) -> HttpResponse:
    return _perform(request, pk, entries.choose_final_entry, "{} is the final entry.")


@require_POST
def clear_final_entry(request: HttpRequest, pk: int) -> HttpResponse:
    def clear(user: User, version: Version) -> None:
        entries.clear_final_entry(user, version.league)

    return _perform(request, pk, clear, "Your final entry is your newest active version again.")


@require_POST
def set_published(request: HttpRequest, pk: int, published: bool) -> HttpResponse:
    bot = find_bot(request.user, pk)
    check_teacher(request, bot.league)
    with refusal_as_message(request):
        lifecycle.set_published(signed_in(request), bot, published=published)
        messages.success(request, f"{bot.name} is {'published' if published else 'secret'}.")
    return redirect("bot", pk)


@require_POST
def challenge(request: HttpRequest, pk: int) -> HttpResponse:
    user, opponent = signed_in(request), find_version(request.user, pk)
    form = ChallengeForm(_challengers(user, opponent), request.POST)
    with refusal_as_message(request):
        if not form.is_valid():
            raise InvalidError("Choose one of your active bots to make the challenge.")
        match = challenges.challenge(user, form.cleaned_data["challenger"], opponent)
        return redirect("match", match.pk)
    return _back_to(opponent)


def _perform(
    request: HttpRequest, pk: int, operation: Callable[[User, Version], None], done: str
) -> HttpResponse:
    version = find_version(request.user, pk)
    with refusal_as_message(request):
        operation(signed_in(request), version)
        messages.success(request, done.format(version))
    return _back_to(version)


def _back_to(version: Version) -> HttpResponse:
    return redirect(reverse("bot", args=[version.bot_id], query={"v": version.number}))


def _shown_version(viewer: Viewer, bot: Bot, number: int | None) -> Version:
    """Pick the version asked for, or the one that plays, or else the newest not rejected."""
    versions = bot.versions.visible_to(viewer)
    versions = versions.filter(number=number) if number else versions
    preference = Case(
        When(status=Status.ACTIVE, then=0), When(status=Status.REJECTED, then=2), default=1
    )
    version = versions.order_by(preference, "-number").first()
    if version is None:
        raise Http404
    version.league = bot.league
    return version


def _style_rows(version: Version) -> list[list[str]]:
    styles = asdict(style_of(version)), asdict(style_of_field(version.league))
    return [
        [label, *("\N{EN DASH}" if s[name] is None else format(s[name], form) for s in styles)]
        for name, (label, form) in _MEASURES.items()
    ]


def _controls(viewer: Viewer, version: Version, *, staff: bool) -> dict[str, object]:
    """Decide which controls to offer. The operations behind them check for themselves."""
    controls: dict[str, object] = {
        "may_read_source": may_read_source(viewer, version),
        "may_play": opponents_for(viewer, version.league).filter(pk=version.pk).exists(),
    }
    if not isinstance(viewer, User):
        return controls
    league, own = version.league, owns(viewer, version.bot)
    passed = version.passed_check and not version.bot.disqualified
    challengers = _challengers(viewer, version)
    if challenges.may_challenge(viewer, version) and challengers.exists():
        controls["challenge_form"] = ChallengeForm(challengers)
    entrant = version.bot.entrant
    if own or staff:
        controls["final_entry"] = entries.final_entry(entrant)
        controls["final_chosen"] = entrant.chosen_entry_id is not None
        controls["may_manage"] = staff or not why_not_enter(viewer, league)
    return controls | {"owns": own, "passed": passed}


def _challengers(user: User, opponent: Version) -> QuerySet[Version]:
    own = opponent.league.versions.filter(bot__in=Bot.objects.owned_by(user)).active()
    return own.exclude(pk=opponent.pk).select_related("bot").order_by("-pk")
