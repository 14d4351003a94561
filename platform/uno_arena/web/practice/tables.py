"""Sitting down at a table, and playing there. The browser is sent only what its seat may see."""

import secrets
from typing import Any

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from arena import Move
from arena.records.narration import label, narrate
from arena.records.record import Record
from uno_arena.bots.models import Version
from uno_arena.core.errors import RefusalError
from uno_arena.ladder.standings import ranked_ids
from uno_arena.leagues.models import League
from uno_arena.operations.status import why_no_work
from uno_arena.practice import tables
from uno_arena.practice.game import HandGame
from uno_arena.practice.models import Table
from uno_arena.practice.opponents import opponents_for
from uno_arena.replays.allowance import visitor_of
from uno_arena.web.refusals import refusal_as_message
from uno_arena.web.rendering import league_context
from uno_arena.web.request import number_in, query_number
from uno_arena.web.watch.scenes import drawings, numbered, table_context
from uno_arena.web.watch.showing import GUEST_KEY, find_table
from uno_arena.web.watch.story import ending
from uno_arena.workflows.lookup import find_league

OPPONENTS_LISTED = 100
TABLES_LISTED = 10


def lobby(request: HttpRequest, slug: str) -> HttpResponse:
    league = find_league(request.user, slug)
    if request.method == "POST":
        with refusal_as_message(request):
            return redirect("table", _sit_down(request, league).pk)
    own = tables.tables_of(request.user, request.session.get(GUEST_KEY, "")).filter(league=league)
    context = {
        "opponents": _listed_opponents(request, league),
        "seats": range(1, league.players),
        "tables": own.defer("choices", "record").order_by("-pk")[:TABLES_LISTED],
    }
    return render(request, "practice/lobby.html", league_context(request, league, "play") | context)


@never_cache
def table_page(request: HttpRequest, pk: int) -> HttpResponse:
    table = find_table(request, pk)
    context = table_context(table.plan.rules, numbered(table.names)) | {
        "league": table.league,
        "table": table,
        "stalled": why_no_work() if table.uploaded else None,
    }
    return render(request, "practice/table.html", context)


@never_cache
def moves(request: HttpRequest, pk: int) -> JsonResponse:
    """Make any move that is posted, and give `play.js` what has followed the step that it shows."""
    table, refused = find_table(request, pk), ""
    if request.method == "POST":
        try:
            tables.make_move(table, request.POST.get("move", ""), number_in(request.POST, "turn"))
        except RefusalError as refusal:
            refused = str(refusal)
            table.refresh_from_db()
    shown = query_number(request, "round") or 0, query_number(request, "step") or 0
    return JsonResponse(_state(table, shown) | {"refused": refused})


@require_POST
def leave(request: HttpRequest, pk: int) -> HttpResponse:
    tables.close_table(find_table(request, pk), tables.LEFT)
    return redirect("table", pk)


def _sit_down(request: HttpRequest, league: League) -> Table:
    guest = request.session.get(GUEST_KEY) or secrets.token_hex(16)
    chosen = (number_in(request.POST, f"seat{seat}") for seat in range(1, league.players))
    table = tables.open_table(
        request.user,
        league,
        [pk for pk in chosen if pk is not None],
        visitor=visitor_of(request, request.user),
        guest=guest,
        one_round=request.POST.get("length") != "game",
    )
    if table.guest:
        request.session[GUEST_KEY] = guest
    return table


def _listed_opponents(request: HttpRequest, league: League) -> list[Version]:
    """The house bots, and then the best of the others. Any other is played from its own page."""
    allowed, best = opponents_for(request.user, league), list(ranked_ids(league)[:OPPONENTS_LISTED])
    house = list(allowed.filter(bot__house=True).order_by("pk"))
    others = allowed.filter(bot__house=False).in_bulk(best)
    return house + [others[pk] for pk in best if pk in others]


def _state(table: Table, shown: tuple[int, int]) -> dict[str, Any]:
    game, names = HandGame(table), numbered(table.names)
    positions, steps, number = game.positions(), [], 0
    for position, drawing in zip(positions, drawings(positions), strict=True):
        number = 1 if position.logged.type == "flip" else number + 1
        if (position.round, number) > shown:
            told = {"round": position.round, "number": number, "type": position.logged.type}
            steps.append(drawing | told | {"sentence": narrate(position.logged, names)})
    your_turn = table.status == Table.Status.YOUR_TURN
    return {
        "status": table.status,
        "turn": table.turn,
        "steps": steps,
        "prompt": game.prompt if your_turn else "",
        "moves": [_offered(move, names) for move in game.view().moves if your_turn],
        "result": _result(table, names),
        "recorded": bool(table.record),
    }


def _offered(move: Move, names: list[str]) -> dict[str, object]:
    """A move with no call. A person calls UNO with the button, or is caught."""
    plain = Move(move.removesuffix("!"))
    return {"move": plain, "card": move.card, "color": move.color, "label": label(plain, names)}


def _result(table: Table, names: list[str]) -> str:
    if table.message or not table.record:
        return table.message
    return ending(Record.unpack(bytes(table.record)).games[0].ranks, names)
