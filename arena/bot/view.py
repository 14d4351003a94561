"""The two things that a bot works with: a view of the game, and a sample that it can play on.

Each makes the other, so they share a file.
"""

import random
from collections.abc import Callable, Iterable, Mapping
from functools import cached_property, partial
from typing import Any, Final

from arena.bot.event import Event
from arena.bot.knowledge import Knowledge
from arena.bot.lacks import Lacks
from arena.bot.sampling import Hands, guess_round
from arena.engine.cards import Card, Color, in_order, without
from arena.engine.choices import IllegalMoveError, decode, encode, find_play
from arena.engine.journal import redact
from arena.engine.moves import Move
from arena.engine.round import Round
from arena.rules import Rules
from arena.simulation.outcomes import Outcome

NOMINAL_SECONDS: Final = 5.0
"""The `time_left` that a bot sees when no clock runs. It is the usual allowance for a leg."""


class View:
    """One seat's knowledge of one game.

    A view is valid during the call to `play`. Every value read from it, `rng` aside, is immutable
    and may be kept.
    """

    moves: tuple[Move, ...] = ()
    """Every move on offer. Fair plays are first and bluffs last, so `moves[0]` is sensible."""
    phase: str = "turn"
    """What is asked, such as "turn", "drawn" or "challenge". The manual lists every phase."""
    rules: Rules
    seat: int
    players: int
    game: int
    """This game's number in the leg."""

    def __init__(
        self, knowledge: Knowledge, game: int, rng_key: str, time_left: Callable[[], float]
    ) -> None:
        self.rules = knowledge.rules
        self.seat = knowledge.seat
        self.players = knowledge.table.players
        self.game = game
        self._knowledge = knowledge
        self._rng_key = rng_key
        self._time_left = time_left

    def move(self, card: Card | str, color: str | None = None, target: int | None = None) -> Move:
        """The move on offer that plays `card`.

        `color` and `target` count only for a card that needs them, and default to the first on
        offer. Raises ValueError if there is no such move.
        """
        return find_play(self.moves, card, color, target)

    @property
    def hand(self) -> tuple[Card, ...]:
        """The cards in this seat's hand, sorted."""
        return tuple(in_order(self._knowledge.table.hands[self.seat]))

    @property
    def drawn(self) -> Card | None:
        """In the "drawn" phase, the card just drawn."""
        return self._knowledge.table.hands[self.seat][-1] if self.phase == "drawn" else None

    @property
    def top(self) -> Card:
        return self._knowledge.table.discards[-1]

    @property
    def color(self) -> Color | None:
        """The colour in force. It is None only while a wild card on top has no colour yet."""
        return self._knowledge.table.color

    @property
    def previous_color(self) -> Color | None:
        """The colour in force before the top card. None for the opening card."""
        return self._knowledge.table.previous_color

    @property
    def direction(self) -> int:
        """1 towards higher seats, -1 towards lower."""
        return self._knowledge.table.direction

    @property
    def round(self) -> int:
        """This round's number, from 0."""
        return self._knowledge.table.number

    @property
    def dealer(self) -> int:
        return self._knowledge.table.dealer

    @property
    def counts(self) -> tuple[int, ...]:
        """Cards held, by seat."""
        return self._knowledge.table.counts

    @property
    def scores(self) -> tuple[int, ...]:
        return self._knowledge.table.scores

    @property
    def discards(self) -> tuple[Card, ...]:
        """The discard pile, with `top` last."""
        return tuple(self._knowledge.table.discards)

    @property
    def draw_pile(self) -> int:
        """How many cards are in the draw pile."""
        return self._knowledge.table.cards_to_draw

    @property
    def pending(self) -> int:
        """How many cards a +4 or a stack now threatens."""
        return self._knowledge.table.pending

    @property
    def unseen(self) -> tuple[Card, ...]:
        """The cards not in this hand or the discards, sorted, by the side that is in play."""
        table = self._knowledge.table
        copies = self.rules.edition.sides[table.side].copies
        return tuple(without(copies, table.hands[self.seat], table.discards))

    @property
    def side(self) -> int:
        """1 while the dark side of a two-sided deck is in play, and otherwise 0."""
        return self._knowledge.table.side

    @property
    def backs(self) -> tuple[tuple[Card, ...], ...]:
        """The backs of each seat's two-sided cards, sorted. A seat can't see its own."""
        return tuple([backs or () for backs in self._knowledge.table.backs])

    @property
    def draw_back(self) -> Card | None:
        """The back of the draw pile's top card, if there is one and it is two-sided."""
        return self._knowledge.table.draw_back

    @property
    def aside(self) -> int:
        """How many cards are in no hand or pile, such as those inside the blaster."""
        return self._knowledge.table.aside

    @property
    def out(self) -> frozenset[int]:
        """The seats that have been knocked out of the round."""
        return self._knowledge.table.out

    @property
    def events(self) -> tuple[Event, ...]:
        """This round's events, as this seat saw them."""
        return tuple(self._knowledge.events)

    @property
    def history(self) -> tuple[tuple[Event, ...], ...]:
        """The events of each earlier round of this game."""
        return self._knowledge.history

    @cached_property
    def rng(self) -> random.Random:
        """A random generator for this game and seat. It repeats with the match's seed.

        It gives no clue to the cards.
        """
        return random.Random(f"{self._rng_key}/{self.game}")

    @property
    def time_left(self) -> float:
        """Seconds of CPU on the bot's clock as this call began."""
        return self._time_left()

    def sample(self, hands: Hands | None = None, lacks: Lacks | None = None) -> "Sample":
        """A playable copy of the round, with the cards that this seat can't place dealt by `rng`.

        `hands` maps seats to some or all of the cards that they are supposed to hold, and `lacks`
        to the colours that they are supposed not to. Raises ValueError if that is impossible.
        """
        return Sample(self, hands or {}, lacks)

    def simulate(
        self,
        deals: int,
        moves: Iterable[Move | Card | str] | None = None,
        hands: Hands | None = None,
        lacks: Lacks | None = None,
        policy: str | Mapping[str, float] = "offensive",
    ) -> dict[Move, Outcome]:
        """How each of `moves` turns out, or each on offer, if the round is played to its end.

        Every move is tried on the same `deals` samples. All seats then play by `policy`: "first",
        "random", "offensive" or a dict of weights.
        """
        # This is imported late because it is slow to import, and most bots never simulate.
        from arena.bot.simulating import simulate

        asked = self._knowledge, self.phase, self.moves, self.rng
        return simulate(*asked, deals, moves, hands or {}, lacks or {}, policy)

    @property
    def simulates_fast(self) -> bool:
        """Whether `simulate` has the compiled kernel here, and for these rules."""
        from arena.simulation.coverage import kernel_rules

        return kernel_rules(self.rules, self.players) is not None

    def __getstate__(self) -> dict[str, object]:
        """A copy keeps the current position when the game goes on, and its clock is stopped."""
        stopped = partial(float, self.time_left)
        return vars(self) | {"_knowledge": self._knowledge.copy(), "_time_left": stopped}

    def __repr__(self) -> str:
        return (
            f"<View of seat {self.seat}, {self.phase}: {' '.join(self.hand)} on {self.top}; "
            f"moves {' '.join(self.moves)}>"
        )


class Sample:
    """A playable copy of a round, from `view.sample()`. Its moves are the real engine's.

    Unlike the referee, it also stops at a seat that has only one move.
    """

    __slots__ = ("_dealt", "_knowledge", "_origin", "_round", "_views", "moves")

    moves: tuple[Move, ...]
    """The moves on offer to `seat`. It is a plain attribute because searches read it constantly."""

    def __init__(self, view: View, hands: Hands, lacks: Lacks | None = None) -> None:
        if not view.moves:
            raise ValueError("Only the seat that is to move can take a sample.")
        self._origin = view
        self._knowledge = knowledge = view._knowledge.copy()
        self._round = guess_round(knowledge, view.phase, hands, view.rng, lacks)
        self.moves = self._round.moves
        self._dealt = tuple(map(tuple, self._round.hands))
        self._views = Views()

    @property
    def seat(self) -> int:
        """The seat to move, or -1 when the round is over."""
        return self._round.seat

    @property
    def hands(self) -> tuple[tuple[Card, ...], ...]:
        """Every seat's cards, sorted."""
        return tuple([tuple(in_order(hand)) for hand in self._round.hands])

    @property
    def over(self) -> bool:
        return self._round.over

    @property
    def winner(self) -> int | None:
        """The seat that went out, if any has."""
        return self._round.winner

    @property
    def points(self) -> int:
        """What the round was worth, once it is over."""
        return self._round.points

    def apply(self, move: Move | Card | str) -> None:
        """Makes a move for `seat`. It takes what `play` may return, or raises ValueError."""
        round = self._round
        for chosen in round.moves:
            if chosen is move:
                break
        else:
            chosen = self._interpret(move)
        round.phase.settle(round, chosen)
        self.moves = round.moves

    def _interpret(self, answer: Move | Card | str) -> Move:
        if self.over:
            raise IllegalMoveError("The round is over.")
        move = decode(encode(answer, self.moves), self.moves)
        assert isinstance(move, Move)
        return move

    def copy(self) -> "Sample":
        """The same position, with the same cards still to come."""
        twin = Sample.__new__(Sample)
        twin._origin, twin._knowledge, twin._dealt = self._origin, self._knowledge, self._dealt
        twin._round, twin.moves = self._round.copy(), self.moves
        twin._views = Views()
        return twin

    __copy__ = copy

    def __getstate__(self) -> tuple[object, ...]:
        """Leaves out the seats' views, which are rebuilt when they are needed."""
        return self._origin, self._knowledge, self._dealt, self._round

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        self._origin, self._knowledge, self._dealt, self._round = state
        self.moves, self._views = self._round.moves, Views()

    def view(self, seat: int) -> View:
        """What `seat` would know here, valid until the next `apply`. Only `self.seat` has moves."""
        return self._views.of(seat, self._round, self._first_view)

    def _first_view(self, seat: int) -> View:
        origin = self._origin
        if seat not in range(origin.players):
            raise ValueError(f"There is no seat {seat!r} at a table of {origin.players}.")
        knowledge = self._knowledge.from_seat(seat, self._dealt[seat])
        view = View(knowledge, origin.game, "", origin._time_left)
        view.rng = origin.rng
        return view


class Views:
    """Each seat's view of a round or game that is played in this process, kept up to date."""

    def __init__(self) -> None:
        self._views: dict[int, tuple[View, int]] = {}

    def of(self, seat: int, round: Round, first_view: Callable[[int], View]) -> View:
        """Returns the seat's current view. `first_view` makes its view from before the journal."""
        view, read = self._views.get(seat) or (first_view(seat), 0)
        view._knowledge.news.append(redact("".join(round.journal[read:]), seat))
        self._views[seat] = (view, len(round.journal))
        to_move = seat == round.seat
        view.phase = round.phase.name if to_move else "turn"
        view.moves = round.moves if to_move else ()
        return view
