"""A round under way, and the things that any rule can do to it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cache
from typing import Any, Final

from arena.engine.cards import Card, Cards, Color, in_order
from arena.engine.chance import Chance
from arena.engine.events import ON_TURN, Draw, End, Foul, Pending, Play, Reshuffle, Skip
from arena.engine.journal import Announcement, Reason
from arena.engine.moves import Move, Moves
from arena.engine.options import Options
from arena.engine.scoring import score
from arena.engine.table import Table

NOBODY: Final = -1

Effect = Callable[["Round"], None]
Penalty = Callable[["Round", int, int, Reason], None]
"""Takes the round, the seat, the size of the penalty and its reason."""
Offer = Callable[["Round", Card], Moves]
"""Gives the plays of one card to the seat that is asked."""

_skip: Final = cache(Skip)
_pending: Final = cache(Pending)


class Feat(StrEnum):
    """Something a seat did that is counted in its tally, even if no event shows it at the time."""

    BLUFF = "bluffs"
    BLUFF_CAUGHT = "bluffs_caught"
    CHALLENGE = "challenges"
    CHALLENGE_WON = "challenges_won"


@dataclass(frozen=True, slots=True)
class Phase:
    """A kind of decision that a seat can be asked to make."""

    name: str
    offer: Callable[["Round"], Moves]
    settle: Callable[["Round", Move], None]
    waive: Effect
    """The passive choice, which the referee takes after a fault."""
    prompt: str
    """The question, as it would be put to a person."""
    answers_threat: bool = False
    """Whether the top card's threat is pending while it is asked."""
    follows_on: bool = False
    """Whether it continues the same seat's move, so that the others can't tell it was asked."""
    play_event: str = Play.type
    """The type of the first event when a card is laid in this phase."""


@dataclass(frozen=True, slots=True)
class Threat:
    """What a card makes the next player draw."""

    cards: int
    reason: Reason
    draw: Penalty | None = None
    """How the cards are drawn, if that differs from the edition's other penalties."""


NO_THREAT: Final = Threat(0, ON_TURN)


@dataclass(frozen=True, slots=True)
class Side:
    """One side of a deck. Most decks have only one."""

    colors: tuple[Color, ...]
    deck: Cards
    """Every card, sorted."""
    copies: Mapping[Card, Cards]


@dataclass(frozen=True, slots=True, eq=False)
class Rulebook:
    """Lookup tables for one edition, set of options and table size, so that turns are fast."""

    options: Options
    players: int
    deck: tuple[Card, ...]
    colors: tuple[Color, ...]
    sides: tuple[Side, ...]
    points: Mapping[Card, int]
    points_when_out: int
    turn_limit: int | None

    turn: Phase
    phases: Mapping[str, Phase]
    deal: Callable[["Rulebook", Chance], tuple[list[list[Card]], list[Card]]]
    set_secret: Effect
    draw_in_turn: Effect
    draw_penalty: Penalty
    after_draw: Callable[["Round", int], None]

    when_laid: Mapping[Card, Effect]
    """The effects that come before the UNO call is judged, for the cards that have one."""
    effects: Mapping[Card, Effect]
    """What follows a card's play. With jump-in, that is the invitation to jump."""
    own_effects: Mapping[Card, Effect]
    opening_effects: Mapping[Card, Effect]
    """The effect of each card that may open a round. Other cards are absent."""
    last_effects: Mapping[Card, Effect]
    threats: Mapping[Card, Threat]

    suits: Mapping[Color | None, frozenset[Card]]
    matching: Mapping[Color | None, Mapping[Card, frozenset[Card]]]
    """The cards that may be played, by the colour in force and the top card."""
    plays: Sequence[Sequence[Mapping[Card, Moves]]]
    """Each card's moves, by seat and by hand size. Index 3 is for any hand of three or more."""
    bluffs: Mapping[Card, tuple[Moves, Moves]]
    """For each card that can be a bluff, its bluffing moves without the UNO call and with it."""
    own_offers: Mapping[Card, Offer]
    """The function that lists the moves of each card that `plays` can't cover."""
    common_offers: Sequence[dict[frozenset[Card], Moves]]
    """`offer_turn`'s cache of moves, by whether an UNO call is due and which cards match."""
    special_cards: frozenset[Card]
    """The cards whose moves depend on the rest of the hand or on the seat."""
    play_events: Sequence[Mapping[Move, Play]]
    draw_events: Sequence[Mapping[Card, Draw]]


class Round(Table):
    """Play from one deal until a player goes out: a table, and what only the referee knows.

    Until the round is `over`, it waits for `seat` to pick one of `moves`. The table changes only
    through `announce`, which the three commonest steps of a turn spell out to save the call.
    """

    __slots__ = (
        "cards_aside",
        "chance",
        "draw_pile",
        "edition_secret",
        "feats",
        "journal",
        "moves",
        "options",
        "over",
        "phase",
        "points",
        "racers",
        "rulebook",
        "seat",
        "winner",
        "worths",
    )

    def __init__(
        self, rulebook: Rulebook, chance: Chance, journal: list[str], like: Table | None = None
    ) -> None:
        super().__init__(rulebook.players, len(rulebook.deck), like)
        self.rulebook = rulebook
        self.options = rulebook.options
        self.chance = chance
        self.journal = journal

        # The top card is last.
        self.draw_pile: list[Card] = []
        # The cards that `aside` counts.
        self.cards_aside: Cards = ()
        # The seats still to be asked in the race after a missed UNO call.
        self.racers: tuple[int, ...] = ()
        self.feats: list[tuple[int, Feat]] = []
        # Hidden state that only one edition has. It must be immutable, since copies share it.
        self.edition_secret: object = None

        self.seat = NOBODY
        self.phase = rulebook.turn
        self.moves: Moves = ()

        self.over = False
        self.winner: int | None = None
        self.points = 0
        # The points left in each hand.
        self.worths: tuple[int, ...] = ()

    def announce(self, announcement: Announcement) -> None:
        """Applies an announcement to the table, and writes it in the journal."""
        self.journal.append(announcement.text)
        announcement.apply(self)

    def copy(self) -> "Round":
        twin = Round(self.rulebook, self.chance.copy(), self.journal.copy(), like=self)
        twin.draw_pile, twin.feats = self.draw_pile.copy(), self.feats.copy()
        twin.racers, twin.edition_secret = self.racers, self.edition_secret
        twin.cards_aside = self.cards_aside
        twin.seat, twin.phase, twin.moves = self.seat, self.phase, self.moves
        twin.over, twin.winner = self.over, self.winner
        twin.points, twin.worths = self.points, self.worths
        return twin

    def __reduce__(self) -> tuple[Any, ...]:
        """Supports pickling and deep copies. A phase holds functions, so it is saved by name."""
        state = {name: getattr(self, name) for name in (*Table.__slots__, *Round.__slots__)}
        return Round, (self.rulebook, self.chance, self.journal), state | {"phase": self.phase.name}

    def __setstate__(self, state: dict[str, Any]) -> None:
        for name, value in state.items():
            setattr(self, name, self.rulebook.phases[value] if name == "phase" else value)

    # Whose move it is

    def ask(self, seat: int, phase: Phase) -> None:
        self.seat = seat
        self.phase = phase
        self.moves = phase.offer(self)

    def start_turn(self, seat: int) -> None:
        """Starts the turn of `seat`, or of the next if it is out. The last seat left in wins."""
        if self.out:
            seat = self.after(seat) if seat in self.out else seat
            if self.players_left == 1:
                self.end(seat)
                return
        if self.turns >= self.max_turns:
            self.end(None)
            return
        self.seat = seat
        self.phase = turn = self.rulebook.turn
        self.moves = turn.offer(self)

    def next_turn(self) -> None:
        """Play moves on from the player of the top card."""
        seat = (self.player + self.direction) % self.players
        if self.out or self.turns >= self.max_turns:
            self.start_turn(seat)
        else:
            # This is the usual case of `start_turn`, inlined for speed.
            self.seat = seat
            self.phase = turn = self.rulebook.turn
            self.moves = turn.offer(self)

    def skip(self, seat: int) -> None:
        if seat not in self.out:
            self.announce(_skip(seat))
        self.start_turn(self.after(seat))

    # Drawing

    @property
    def can_draw(self) -> bool:
        return bool(self.draw_pile) or len(self.discards) > 1

    def take(self, count: int) -> list[Card]:
        """Takes up to `count` cards from the draw pile, and reshuffles if it runs out."""
        pile = self.draw_pile
        if count > len(pile) and len(self.discards) > 1:
            self.announce(Reshuffle())
            pile[:0] = reversed(self.chance.shuffled("reshuffle", self.reshuffled))
        cards = pile[: -count - 1 : -1]
        del pile[len(pile) - len(cards) :]
        return cards

    def take_until(self, wanted: Callable[[Card], bool]) -> list[Card]:
        """Cards from the draw pile, up to the first that is wanted or the last that there is."""
        cards: list[Card] = []
        while self.can_draw and not (cards and wanted(cards[-1])):
            cards += self.take(1)
        return cards

    def give(self, seat: int, cards: Sequence[Card], reason: Reason) -> None:
        """Puts cards that have been taken into a hand."""
        self.announce(Draw(seat, len(cards), tuple(cards), reason))
        self.rulebook.after_draw(self, seat)

    def draw(self, seat: int, count: int, reason: Reason) -> None:
        self.give(seat, self.take(count), reason)

    def deal_aside(self) -> None:
        """Sets as many cards aside as the table says, from a sample's draw pile."""
        self.cards_aside = tuple(self.draw_pile[: self.aside])
        del self.draw_pile[: self.aside]

    def penalize(self, seat: int, size: int, reason: Reason) -> int:
        """Makes `seat` draw for a foul, and returns how many cards that cost it."""
        held = len(self.hands[seat])
        self.rulebook.draw_penalty(self, seat, size, reason)
        cost = 0 if seat in self.out else len(self.hands[seat]) - held
        self.announce(Foul(seat, cost, reason))
        return cost

    # Threats

    @property
    def threat(self) -> Threat:
        """The threat that the top card makes."""
        return self.rulebook.threats[self.discards[-1]]

    def threaten(self) -> None:
        """Adds the top card's threat to the cards that are pending."""
        self.announce(_pending(self.pending + self.threat.cards))

    def draw_pending(self, seat: int, reason: Reason, extra: int = 0) -> None:
        """Makes `seat` draw what is pending and `extra` more, in the way that the top card says."""
        draw = self.threat.draw or self.rulebook.draw_penalty
        draw(self, seat, self.pending + extra, reason)
        self.lift_threat()

    def lift_threat(self) -> None:
        if self.pending:
            self.announce(_pending(0))

    # The end

    def end(self, winner: int | None) -> None:
        """Ends the round. It is scored only if someone won it."""
        self.over = True
        self.winner = winner
        self.seat = NOBODY
        self.phase = self.rulebook.turn
        self.moves = ()
        points, scores = self.rulebook.points.__getitem__, self.scores
        self.worths = tuple([sum(map(points, hand)) for hand in self.hands])
        if self.out:
            lost = self.rulebook.points_when_out
            self.worths = tuple([lost if s in self.out else w for s, w in enumerate(self.worths)])
        if winner is not None:
            self.points, scores = score(self.options, self.worths, winner, scores)
        hands = tuple([tuple(in_order(hand)) for hand in self.hands])
        self.announce(End(winner, self.points, hands, scores))
