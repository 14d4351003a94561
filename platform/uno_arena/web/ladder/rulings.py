"""The staff's buttons for voiding a match, disqualifying, and rebuilding a ladder."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from uno_arena.bots.entries import final_entry
from uno_arena.web.classroom.confirming import asks_before_changing_marks, seen
from uno_arena.web.refusals import refusal_as_message
from uno_arena.web.request import signed_in
from uno_arena.web.staff import check_teacher, find_own_league
from uno_arena.workflows import rulings
from uno_arena.workflows.lookup import find, find_bot, find_match


@require_POST
def void(request: HttpRequest, pk: int) -> HttpResponse:
    match = find_match(request.user, pk)
    check_teacher(request, match.league)
    with refusal_as_message(request):
        rulings.void_result(signed_in(request), match, request.POST.get("reason", ""))
        messages.success(request, "The match is void, and counts for nothing.")
    return redirect("match", pk)


@require_POST
@asks_before_changing_marks
def disqualify(request: HttpRequest, pk: int) -> HttpResponse:
    bot = find_bot(request.user, pk)
    check_teacher(request, bot.league)
    with refusal_as_message(request):
        actor, reason = signed_in(request), request.POST.get("reason", "")
        if request.POST.get("whom") == "entrant":
            rulings.disqualify_entrant(actor, bot.entrant, reason, seen=seen(request))
            news = f"{bot.entrant} is disqualified, and their bots' matches no longer count."
        else:
            entry = final_entry(bot.entrant)
            rulings.disqualify(actor, bot, reason, seen=seen(request))
            news = f"{bot.name} is disqualified, and its matches no longer count."
            if entry and entry.bot == bot:
                news += (
                    f" It was the final entry of {bot.entrant}, who now has none "
                    "until they upload or choose another, or you choose one on its page."
                )
        messages.success(request, news)
    return redirect("bot", pk)


@require_POST
@asks_before_changing_marks
def reinstate(request: HttpRequest, pk: int) -> HttpResponse:
    bot = find_bot(request.user, pk)
    check_teacher(request, bot.league)
    with refusal_as_message(request):
        rulings.reinstate(signed_in(request), bot, seen=seen(request))
        messages.success(request, f"{bot.name} is back, and its matches count again.")
    return redirect("bot", pk)


@require_POST
@asks_before_changing_marks
def reinstate_entrant(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    league = find_own_league(request, slug)
    entrant = find(league.entrants.all(), pk=pk)
    with refusal_as_message(request):
        rulings.reinstate_entrant(signed_in(request), entrant, seen=seen(request))
        messages.success(request, f"{entrant} is back, and their matches count again.")
    return redirect("manage", slug)


@require_POST
def rebuild(request: HttpRequest, slug: str) -> HttpResponse:
    rulings.order_rebuild(signed_in(request), find_own_league(request, slug))
    messages.success(request, "The ratings are rebuilt from the stored results, oldest first.")
    return redirect("manage", slug)
