"""The state of a round, and the things that any rule can do to it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Final

from arena.engine.cards import Card, Color, in_order
from arena.engine.chance import Chance
from arena.engine.events import secret
from arena.engine.moves import PASS, Move
from arena.engine.scoring import score

if TYPE_CHECKING:
    from arena.engine.playbook import Playbook

MAX_TURNS: Final = 1000
NOBODY: Final = -1

Effect = Callable[["Round"], None]
Moves = tuple[Move, ...]


@dataclass(frozen=True, slots=True)
class Phase:
    """A kind of question that the round can put to a seat."""

    name: str
    offer: Callable[["Round"], Moves]
    settle: Callable[["Round", Move], None]
    waive: Effect
    """The passive choice, which the referee takes after a fault."""
    follows_on: bool = False
    """Whether it goes on with the same seat's move, so that others can't tell it was asked."""
    play_event: str = "play"
    """The first event when a card is laid in this phase."""


class Round:
    """Play from one deal until a player goes out.

    Until the round is `over`, it waits for `seat` to pick one of `moves`.
    """

    __slots__ = (
        "cards_left",
        "cards_shed",
        "chance",
        "color",
        "direction",
        "discards",
        "draw_pile",
        "hands",
        "idle_turns",
        "journal",
        "moves",
        "over",
        "pending",
        "phase",
        "playbook",
        "played",
        "player",
        "players",
        "points",
        "previous_color",
        "racers",
        "scores",
        "seat",
        "tally",
        "turns",
        "winner",
    )

    def __init__(
        self,
        playbook: "Playbook",
        chance: Chance,
        hands: list[list[Card]],
        draw_pile: list[Card],
        scores: tuple[int, ...],
        journal: list[str],
    ) -> None:
        self.playbook = playbook
        self.players = playbook.players
        self.chance = chance
        self.journal = journal
        # Feats that the journal mustn't show, such as a bluff, as (seat, feat).
        self.tally: list[tuple[int, str]] = []

        # A hand keeps its cards in the order they came. Both piles have their top card last.
        self.hands = hands
        self.draw_pile = draw_pile
        self.discards: list[Card] = []
        self.color: Color | None = None
        self.previous_color: Color | None = None
        self.direction = 1
        self.pending = 0
        self.turns = 0
        self.idle_turns = 0

        # The latest play, whose effect may still be to come.
        self.player = NOBODY
        self.played = PASS
        self.cards_left = 0
        self.cards_shed = 0
        self.racers: tuple[int, ...] = ()

        self.seat = NOBODY
        self.phase = playbook.turn
        self.moves: Moves = ()

        self.over = False
        self.winner: int | None = None
        self.points = 0
        self.scores = scores

    def apply(self, move: Move) -> None:
        """Makes a move on offer. A play may have its call added or left out."""
        self.phase.settle(self, move)

    def copy(self) -> "Round":
        """Field by field, because a compiled class can't be made without `__init__`."""
        hands, draw_pile = [hand.copy() for hand in self.hands], self.draw_pile.copy()
        twin = Round(
            self.playbook, self.chance.copy(), hands, draw_pile, self.scores, self.journal.copy()
        )
        twin.tally, twin.discards = self.tally.copy(), self.discards.copy()
        twin.color, twin.previous_color = self.color, self.previous_color
        twin.direction, twin.pending = self.direction, self.pending
        twin.turns, twin.idle_turns = self.turns, self.idle_turns
        twin.player, twin.played, twin.racers = self.player, self.played, self.racers
        twin.cards_left, twin.cards_shed = self.cards_left, self.cards_shed
        twin.seat, twin.phase, twin.moves = self.seat, self.phase, self.moves
        twin.over, twin.winner, twin.points = self.over, self.winner, self.points
        return twin

    # Whose move it is

    def after(self, seat: int) -> int:
        return (seat + self.direction) % self.players

    def others(self, seat: int) -> list[int]:
        """Everyone but `seat`, in turn order."""
        return [(seat + step * self.direction) % self.players for step in range(1, self.players)]

    def ask(self, seat: int, phase: Phase) -> None:
        self.seat = seat
        self.phase = phase
        self.moves = phase.offer(self)

    def start_turn(self, seat: int) -> None:
        if self.turns >= MAX_TURNS:
            self.end(None)
            return
        self.turns += 1
        self.seat = seat
        self.phase = turn = self.playbook.turn
        self.moves = turn.offer(self)

    def next_turn(self) -> None:
        """Play moves on from the player of the top card."""
        self.start_turn((self.player + self.direction) % self.players)

    def skip(self, seat: int) -> None:
        self.journal.append(f"skip {seat};")
        self.start_turn(self.after(seat))

    def reverse(self) -> None:
        self.direction = -self.direction
        self.journal.append("reverse;")

    # Moving cards

    def lay(self, move: Move, card: Card) -> None:
        """The seat that was asked puts `card` on the discards."""
        self.player = seat = self.seat
        hand = self.hands[seat]
        hand.remove(card)
        self.discards.append(card)
        self.previous_color = self.color
        self.color = card.color or move.color
        self.played = move
        self.cards_left = len(hand)
        self.cards_shed = self.idle_turns = 0
        self.journal.append(self.playbook.play_entries[seat][move])

    def tuck(self, seat: int, card: Card) -> None:
        """Puts `card` under the top discard, where it has no effect."""
        self.hands[seat].remove(card)
        self.discards.insert(-1, card)

    @property
    def can_draw(self) -> bool:
        return bool(self.draw_pile) or len(self.discards) > 1

    def take(self, count: int) -> list[Card]:
        """Up to `count` cards from the draw pile, which is made again if it runs out."""
        pile = self.draw_pile
        if count > len(pile) and len(self.discards) > 1:
            pile[:0] = reversed(self.chance.shuffled("reshuffle", self.discards[:-1]))
            del self.discards[:-1]
            self.journal.append("reshuffle;")
        cards = pile[: -count - 1 : -1]
        del pile[len(pile) - len(cards) :]
        return cards

    def give(self, seat: int, cards: list[Card], reason: str) -> None:
        self.hands[seat] += cards
        self.journal.append(f"draw {seat} {len(cards)} {secret(seat, cards)} {reason};")

    def draw_top_card(self) -> Card:
        """The commonest draw, made quick: the seat to move takes one from a pile that has one."""
        seat, card = self.seat, self.draw_pile.pop()
        self.hands[seat].append(card)
        self.journal.append(self.playbook.draw_entries[seat][card])
        return card

    def draw(self, seat: int, count: int, reason: str) -> None:
        self.give(seat, self.take(count), reason)

    def threaten(self, cards: int) -> None:
        self.pending += cards
        self.journal.append(f"threat {self.pending};")

    def draw_pending(self, seat: int, reason: str, extra: int = 0) -> None:
        self.draw(seat, self.pending + extra, reason)
        self.threaten(-self.pending)

    def hand_over(self, givers: dict[int, int]) -> None:
        """Each seat in `givers` gets the hand of the seat that it maps to."""
        for seat, hand in [(seat, self.hands[giver]) for seat, giver in givers.items()]:
            self.hands[seat] = hand
            self.journal.append(f"receive {seat} {len(hand)} {secret(seat, in_order(hand))};")

    # The end

    def end(self, winner: int | None) -> None:
        """Ends the round. It is scored only if someone went out."""
        self.over = True
        self.winner = winner
        self.seat = NOBODY
        self.phase = self.playbook.turn
        self.moves = ()
        if winner is not None:
            self.points, self.scores = score(self.playbook.rules, self.hands, winner, self.scores)
        hands = "/".join([",".join(in_order(hand)) for hand in self.hands])
        scores = ",".join(map(str, self.scores))
        self.journal.append(f"end {winner} {self.points} {hands} {scores};")
