"""What one seat knows when it is asked for a move."""

import random
from collections.abc import Callable, Iterable, Mapping
from functools import cached_property
from typing import TYPE_CHECKING

from arena.engine.cards import Card, Color, in_order, without
from arena.engine.events import Event, redact
from arena.engine.moves import Move
from arena.engine.round import Round
from arena.engine.table import Table
from arena.rules import Rules

if TYPE_CHECKING:
    from arena.bot.sampling import Sample
    from arena.engine.game import Game
    from arena.referee.match import Match

# What a bot that budgets its time is told when no clock runs: a leg's usual starting allowance.
NOMINAL_SECONDS = 5.0


class IllegalMoveError(ValueError):
    """The move is not on offer."""


class View:
    """One seat's knowledge of one game.

    A view is valid during the call to `play`. Every value read from it, `rng` aside, is immutable
    and may be kept.
    """

    moves: tuple[Move, ...] = ()
    """Every move on offer. Fair plays are first and bluffs last, so `moves[0]` is sensible."""
    phase: str = "turn"
    """What is asked: "turn", "drawn", "challenge", "uno", "color", "stack", "jump" or "shed"."""
    rules: Rules
    seat: int
    players: int
    game: int
    """This game's number in the leg."""

    def __init__(
        self,
        rules: Rules,
        seat: int,
        game: int,
        table: Table,
        rng_key: str,
        time_left: Callable[[], float],
    ) -> None:
        self.rules = rules
        self.seat = seat
        self.players = table.players
        self.game = game
        self._rng_key = rng_key
        self._time_left = time_left
        self._known = table
        # The journal waits here until the bot looks at the table, which many calls never do.
        self._news: list[str] = []
        self._news_read = 0

    @property
    def _table(self) -> Table:
        if news := self._news:
            self._known.read("".join(news))
            self._news_read += len(news)
            news.clear()
        return self._known

    def move(self, card: Card | str, color: str | None = None, target: int | None = None) -> Move:
        """The move on offer that plays `card`.

        `color` and `target` count only for a card that needs them, and default to the first on
        offer. Raises ValueError if there is no such move.
        """
        return find_play(self.moves, card, color, target)

    @property
    def hand(self) -> tuple[Card, ...]:
        """Own cards, sorted."""
        return tuple(in_order(self._table.known[self.seat]))

    @property
    def drawn(self) -> Card | None:
        """In the "drawn" phase, the card just drawn."""
        return self._table.known[self.seat][-1] if self.phase == "drawn" else None

    @property
    def top(self) -> Card:
        return self._table.discards[-1]

    @property
    def color(self) -> Color | None:
        """The colour in force. None only while an opening Wild waits for one."""
        return self._table.color

    @property
    def previous_color(self) -> Color | None:
        """The colour in force before the top card. None for the opening card."""
        return self._table.previous_color

    @property
    def direction(self) -> int:
        """1 towards higher seats, -1 towards lower."""
        return self._table.direction

    @property
    def round(self) -> int:
        """This round's number, from 0."""
        return self._table.round

    @property
    def dealer(self) -> int:
        return self._table.dealer

    @property
    def counts(self) -> tuple[int, ...]:
        """Cards held, by seat."""
        return tuple(self._table.counts)

    @property
    def scores(self) -> tuple[int, ...]:
        return self._table.scores

    @property
    def discards(self) -> tuple[Card, ...]:
        """The discard pile, with `top` last."""
        return tuple(self._table.discards)

    @property
    def draw_pile(self) -> int:
        """How many cards are in the draw pile."""
        return self._table.draw_pile

    @property
    def pending(self) -> int:
        """How many cards a +4 or a stack now threatens."""
        return self._table.pending

    @property
    def unseen(self) -> tuple[Card, ...]:
        """The deck less own hand and the discards, sorted."""
        table = self._table
        return tuple(without(self.rules.edition.copies, table.known[self.seat], table.discards))

    @property
    def events(self) -> tuple[Event, ...]:
        """This round's events, as this seat saw them."""
        return tuple(self._table.events)

    @property
    def history(self) -> tuple[tuple[Event, ...], ...]:
        """The events of each earlier round of this game."""
        return self._table.history

    @cached_property
    def rng(self) -> random.Random:
        """For this game and seat. It repeats with the match's seed, and is no clue to the cards."""
        return random.Random(f"{self._rng_key}/{self.game}")

    @property
    def time_left(self) -> float:
        """Seconds of CPU on the bot's clock as this call began."""
        return self._time_left()

    def sample(self, hands: Mapping[int, str | Iterable[str]] | None = None) -> "Sample":
        """A playable copy of the round, with the cards that this seat can't place dealt by `rng`.

        `hands` maps seats to some or all of the cards that they are supposed to hold. Raises
        ValueError if they can't hold them.
        """
        from arena.bot.sampling import Sample

        return Sample(self, hands or {})

    def __repr__(self) -> str:
        return (
            f"<View of seat {self.seat}, {self.phase}: {' '.join(self.hand)} on {self.top}; "
            f"moves {' '.join(self.moves)}>"
        )


class Views:
    """Each seat's view of a round or game that is played in this process, kept up to date."""

    def __init__(self) -> None:
        self._views: dict[int, tuple[View, int]] = {}

    def of(self, seat: int, round: Round, first_view: Callable[[int], View]) -> View:
        """`first_view` gives what a seat knew before the round's journal began."""
        view, read = self._views.get(seat) or (first_view(seat), 0)
        view._news.append(redact("".join(round.journal[read:]), seat))
        self._views[seat] = (view, len(round.journal))
        to_move = seat == round.seat
        view.phase = round.phase.name if to_move else "turn"
        view.moves = round.moves if to_move else ()
        return view


class GameViews:
    """The views of a game that is played step by step with no sandbox and no clock."""

    def __init__(self, game: "Game", match: "Match") -> None:
        self._game = game
        self._match = match
        self._views = Views()

    def view(self, seat: int) -> View:
        return self._views.of(seat, self._game.round, self._first_view)

    def _first_view(self, seat: int) -> View:
        match, game = self._match, self._game
        table = Table(match.players, len(match.rules.deck))
        rng_key = match.rng_key(game.leg, seat)
        return View(match.rules, seat, game.board, table, rng_key, lambda: NOMINAL_SECONDS)


def find_play(
    moves: tuple[Move, ...], card: Card | str, color: str | None = None, target: int | None = None
) -> Move:
    for move in moves:
        if (
            move.card
            and move.card == card
            and (color is None or move.color in (None, color))
            and (target is None or move.target in (None, target))
        ):
            return move
    raise IllegalMoveError(f"No move on offer plays {card} that way. On offer: {' '.join(moves)}.")


def read_answer(answer: object, moves: tuple[Move, ...]) -> tuple[int, bool]:
    """The place in `moves` that a bot's answer means, and whether it changes that play's call."""
    if isinstance(answer, Card) and answer.color:
        answer = find_play(moves, answer)
    if isinstance(answer, str):
        for place, move in enumerate(moves):
            if move == answer:
                return place, False
            if move.card and move.removesuffix("!") == answer.removesuffix("!"):
                return place, True
    raise IllegalMoveError(f"{_describe(answer)} is not on offer. On offer: {' '.join(moves)}.")


def _describe(answer: object) -> str:
    if isinstance(answer, Card):
        return f"{answer} with no colour named"
    if answer is None or isinstance(answer, str | bool | float):
        return f"{answer!r:.60}"
    # Anything else may have a repr that raises, or never ends.
    return f"A value of type {type(answer).__name__}"
