"""Asking for reviews of a game, a match or a bot, and what the last two come to."""

from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_http_methods
from django_htmx.http import HttpResponseClientRefresh

from uno_arena.accounts.models import Viewer
from uno_arena.bots.models import Version
from uno_arena.matches.records import check_replayable
from uno_arena.replays.games import games_of
from uno_arena.reviews import summaries
from uno_arena.reviews.queue import ask_for_reviews, reviews_of
from uno_arena.web.metering import guest_or_visitor
from uno_arena.web.practice.finding import find_match_to_watch
from uno_arena.web.refusals import refusal_as_message, refusal_as_page
from uno_arena.web.replays.scenes import bot_names
from uno_arena.web.request import HtmxRequest
from uno_arena.workflows.lookup import find_match_to_study, find_version

HABITS_SHOWN = 4
EXAMPLES_SHOWN = 3

_reads_or_asks = require_http_methods(["GET", "HEAD", "POST"])


@login_not_required
@_reads_or_asks
@refusal_as_page("This game can't be reviewed")
def game_review(request: HtmxRequest, pk: int, game: int) -> HttpResponse:
    """A POST asks for it. The replay then polls here, and is told to reload when it has come."""
    match = find_match_to_watch(request, pk)
    check_replayable(match)
    if not 1 <= game <= match.games:
        raise Http404
    if request.htmx:
        review = reviews_of(match).filter(place=game - 1).first()
        pending = review and review.is_pending
        return HttpResponse(status=204) if pending else HttpResponseClientRefresh()
    if request.method == "POST":
        with refusal_as_message(request):
            visitor = guest_or_visitor(request)
            ask_for_reviews(match, [game - 1], visitor)
    return redirect(reverse("replay", args=[pk, game], query={"ahead": 1}, fragment="review"))


@login_not_required
@_reads_or_asks
@refusal_as_page("This match can't be reviewed")
def match_review(request: HtmxRequest, pk: int) -> HttpResponse:
    match = find_match_to_study(request.user, pk)
    reviews, plan = reviews_of(match), games_of(match).plan
    following = summaries.next_in_match(plan, set(reviews.values_list("place", flat=True)))
    if request.method == "POST":
        with refusal_as_message(request):
            ask_for_reviews(match, following, guest_or_visitor(request))
    if not request.htmx:
        return redirect(reverse("match", args=[pk], fragment="review"))
    summary = summaries.summary_of_match(plan, pk, reviews)
    context = {
        "summary": summary,
        "bots": [
            each for each in zip(bot_names(match), summary.totals, strict=True) if each[1].games
        ],
        "following": len(following),
    }
    return render(request, "reviews/match.html", context)


@login_not_required
@_reads_or_asks
def version_review(request: HtmxRequest, pk: int) -> HttpResponse:
    version = find_version(request.user, pk)
    if request.method == "POST":
        _review_losses(request, version)
    if not request.htmx:
        page = reverse("bot", args=[version.bot_id], query={"v": version.number}, fragment="habits")
        return redirect(page)
    return render(request, "reviews/habits.html", _habits(request.user, version))


def _review_losses(request: HttpRequest, version: Version) -> None:
    losses = summaries.games_to_learn_from(request.user, version)
    if not losses:
        messages.info(request, "Its latest matches have no lost game that is yet to be reviewed.")
    with refusal_as_message(request):
        for match, place in losses:
            ask_for_reviews(match, [place], guest_or_visitor(request))


def _habits(viewer: Viewer, version: Version) -> dict[str, object]:
    summary = summaries.summary_of_version(viewer, version)
    (totals,) = summary.totals
    habits = [
        (habit, sorted(habit.examples, key=lambda e: not e[0].lost_every_seat)[:EXAMPLES_SHOWN])
        for habit in totals.habits()[:HABITS_SHOWN]
    ]
    return {"summary": summary, "totals": totals, "habits": habits}
