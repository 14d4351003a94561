"""Starting a game by hand, and playing it. The browser is sent only what its seat may see."""

import secrets
from typing import Any

from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from arena import Move
from arena.records.narration import label, narrate
from uno_arena.bots.models import Version
from uno_arena.core.errors import RefusalError
from uno_arena.ladder.standings import ranked_ids
from uno_arena.leagues.models import League
from uno_arena.matches.records import load_record
from uno_arena.operations.status import why_no_work
from uno_arena.practice import by_hand
from uno_arena.practice.live_game import LiveGame
from uno_arena.practice.models import PracticeGame
from uno_arena.practice.opponents import opponents_for
from uno_arena.web.metering import GUEST_KEY, expensive, guest_or_visitor
from uno_arena.web.practice.finding import own_games
from uno_arena.web.refusals import refusal_as_message
from uno_arena.web.rendering import league_context
from uno_arena.web.replays.scenes import drawings, numbered, table_context
from uno_arena.web.replays.story import ending
from uno_arena.web.request import number_in, query_number
from uno_arena.workflows.lookup import find, find_league

OPPONENTS_LISTED = 100
GAMES_LISTED = 10


@login_not_required
def lobby(request: HttpRequest, slug: str) -> HttpResponse:
    league = find_league(request.user, slug)
    if request.method == "POST":
        with refusal_as_message(request):
            return redirect("practice", _sit_down(request, league).pk)
    own = own_games(request).filter(league=league)
    context = {
        "opponents": _listed_opponents(request, league),
        "seats": range(1, league.players),
        "games": own.defer("choices").order_by("-pk")[:GAMES_LISTED],
    }
    return render(request, "practice/lobby.html", league_context(request, league, "play") | context)


@login_not_required
@never_cache
def game_page(request: HttpRequest, pk: int) -> HttpResponse:
    practice = find(own_games(request), pk=pk)
    context = table_context(practice.plan.rules, numbered(practice.names)) | {
        "league": practice.league,
        "practice": practice,
        "stalled": why_no_work() if practice.uploaded else None,
    }
    return render(request, "practice/game.html", context)


@login_not_required
@never_cache
@expensive
def moves(request: HttpRequest, pk: int) -> JsonResponse:
    """Make any move that is posted, and give `play.js` what has followed the step that it shows."""
    practice, refused = find(own_games(request), pk=pk), ""
    if request.method == "POST":
        try:
            by_hand.make_move(
                practice, request.POST.get("move", ""), number_in(request.POST, "turn")
            )
        except RefusalError as refusal:
            refused = str(refusal)
            practice.refresh_from_db()
    shown = query_number(request, "round") or 0, query_number(request, "step") or 0
    return JsonResponse(_state(practice, shown) | {"refused": refused})


@login_not_required
@require_POST
def leave(request: HttpRequest, pk: int) -> HttpResponse:
    by_hand.end_game(find(own_games(request), pk=pk), by_hand.LEFT)
    return redirect("practice", pk)


def _sit_down(request: HttpRequest, league: League) -> PracticeGame:
    guest = request.session.get(GUEST_KEY) or secrets.token_hex(16)
    chosen = (number_in(request.POST, f"seat{seat}") for seat in range(1, league.players))
    practice = by_hand.start_game(
        request.user,
        league,
        [pk for pk in chosen if pk is not None],
        visitor=guest_or_visitor(request, guest),
        guest=guest,
        one_round=request.POST.get("length") != "game",
    )
    if practice.guest:
        request.session[GUEST_KEY] = guest
    return practice


def _listed_opponents(request: HttpRequest, league: League) -> list[Version]:
    """The house bots, and then the best of the others. Any other is played from its own page."""
    allowed, best = opponents_for(request.user, league), list(ranked_ids(league)[:OPPONENTS_LISTED])
    house = list(allowed.filter(bot__house=True).order_by("pk"))
    others = allowed.filter(bot__house=False).in_bulk(best)
    return house + [others[pk] for pk in best if pk in others]


def _state(practice: PracticeGame, shown: tuple[int, int]) -> dict[str, Any]:
    game, names = LiveGame(practice), numbered(practice.names)
    positions, steps, number = game.positions(), [], 0
    for position, drawing in zip(positions, drawings(positions), strict=True):
        number = 1 if position.logged.type == "flip" else number + 1
        if (position.round, number) > shown:
            told = {"round": position.round, "number": number, "type": position.logged.type}
            steps.append(drawing | told | {"sentence": narrate(position.logged, names)})
    your_turn = practice.status == PracticeGame.Status.YOUR_TURN
    return {
        "status": practice.status,
        "turn": practice.turn,
        "steps": steps,
        "prompt": game.prompt if your_turn else "",
        "moves": [_offered(move, names) for move in game.view().moves if your_turn],
        "result": _result(practice, names),
        "review": practice.match_id and reverse("review", args=[practice.match_id, 1]),
    }


def _offered(move: Move, names: list[str]) -> dict[str, object]:
    """A move with no call. A person calls UNO with the button, or is caught."""
    plain = Move(move.removesuffix("!"))
    return {"move": plain, "card": move.card, "color": move.color, "label": label(plain, names)}


def _result(practice: PracticeGame, names: list[str]) -> str:
    if practice.message or not practice.match:
        return practice.message
    return ending(load_record(practice.match).games[0].ranks, names)
