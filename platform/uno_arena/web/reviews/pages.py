"""Asking for reviews of a game, a match or a bot, and what the last two come to."""

from collections.abc import Sequence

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
from uno_arena.reviews.summaries import GameOfMatch
from uno_arena.web.metering import guest_or_visitor
from uno_arena.web.practice.finding import find_match_to_watch
from uno_arena.web.refusals import refusal_as_message, refusal_as_page
from uno_arena.web.replays.scenes import bot_names
from uno_arena.web.request import HtmxRequest
from uno_arena.web.reviews.pictures import Picture, picture_of
from uno_arena.workflows.lookup import find_match_to_study, find_version
from uno_workbench.judge import wording
from uno_workbench.judge.review import Judgement
from uno_workbench.judge.totals import Totals

TIPS_SHOWN = 3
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
            (name, totals, _findings(totals))
            for name, totals in zip(bot_names(match), summary.totals, strict=True)
            if totals.games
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
        messages.info(request, "Every game that it lost in its latest matches has been reviewed.")
    with refusal_as_message(request):
        for match, place in losses:
            ask_for_reviews(match, [place], guest_or_visitor(request))


def _habits(viewer: Viewer, version: Version) -> dict[str, object]:
    summary = summaries.summary_of_version(viewer, version)
    (totals,) = summary.totals
    return {
        "summary": summary,
        "totals": totals,
        "troubles": wording.troubles_in_words(totals),
        "tips": [
            (tip.advice, wording.gain_in_words(tip), _pictures(tip.examples))
            for tip in totals.tips()[:TIPS_SHOWN]
        ],
        "worst": _pictures(totals.mistakes),
    }


def _findings(totals: Totals[GameOfMatch]) -> dict[str, object]:
    return {
        "result": wording.result_in_words(totals.margin, totals.play, totals.games),
        "troubles": wording.troubles_in_words(totals),
        "advice": next((tip.advice for tip in totals.tips()), None),
    }


def _pictures(moves: Sequence[tuple[GameOfMatch, Judgement]]) -> list[tuple[GameOfMatch, Picture]]:
    return [(game, picture_of(each)) for game, each in moves[:EXAMPLES_SHOWN]]
