"""A match, a table or a trial, as the pages that replay and review its games need it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal

from django.http import Http404, HttpRequest
from django.urls import reverse

from arena.records.record import Record
from sandbox.host.report import Note
from uno_arena.leagues.models import League
from uno_arena.matches.models import Match
from uno_arena.matches.records import load_notes, unpack_notes
from uno_arena.practice.models import Table, Trial
from uno_arena.practice.tables import tables_of
from uno_arena.replays.allowance import visitor_of
from uno_arena.replays.games import Game, Games, WholeRecord, games_of
from uno_arena.web.watch.scenes import bot_names, numbered, seat_names
from uno_arena.workflows.lookup import find, find_match

Kind = Literal["match", "table", "trial"]

GUEST_KEY = "guest"
"""In a visitor's session, the key under which their tables are kept."""


@dataclass(frozen=True)
class Showing:
    kind: Kind
    row: Match | Table | Trial
    games: Games
    count: int
    names: Sequence[str]
    """By the bot's position."""
    notes: Callable[[], list[Note]]
    """Those that the reader may see."""

    @property
    def league(self) -> League:
        return self.row.league

    @property
    def address(self) -> str:
        return reverse(self.kind, args=[self.row.pk])

    def address_of(self, page: str, number: int) -> str:
        """That of one game's "replay", "transcript" or "review"."""
        return reverse(page_name(self.kind, page), args=[self.row.pk, number])

    def require_game(self, number: int) -> None:
        if not 1 <= number <= self.count:
            raise Http404

    def open(self, request: HttpRequest, number: int) -> tuple[Game, list[str]]:
        """A game, from 1, and the names of its seats."""
        self.require_game(number)
        game = self.games.open(number - 1, visitor_of(request, request.user))
        return game, seat_names(self.names, game.plan.seating(game.result.leg))


def page_name(kind: Kind, page: str) -> str:
    return page if kind == "match" else f"{kind}-{page}"


def find_table(request: HttpRequest, pk: int) -> Table:
    tables = tables_of(request.user, request.session.get(GUEST_KEY, ""))
    return find(tables.select_related("league"), pk=pk)


def find_trial(request: HttpRequest, pk: int) -> Trial:
    leagues = League.objects.visible_to(request.user)
    own = Trial.objects.filter(user=request.user.pk or 0, league__in=leagues)
    return find(own.select_related("league").defer("packed_bundle"), pk=pk)


def find_showing(request: HttpRequest, kind: Kind, pk: int) -> Showing:
    """Raise a refusal for a match with no log, and 404 for all else that can't be shown."""
    if kind == "match":
        match = find_match(request.user, pk)

        def readable() -> list[Note]:
            return [note for seat in match.seats.all() for note in load_notes(request.user, seat)]

        return Showing(kind, match, games_of(match), match.games, bot_names(match), readable)
    row = find_table(request, pk) if kind == "table" else find_trial(request, pk)
    if not row.record:
        raise Http404
    record = Record.unpack(bytes(row.record))
    notes = unpack_notes(bytes(row.notes)) if isinstance(row, Trial) else []
    names = numbered(row.names)
    return Showing(kind, row, WholeRecord(record), len(record.games), names, lambda: notes)
