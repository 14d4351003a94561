"""The events that every edition shares: their fields, who sees each, and what they do to the table.

An edition declares any more that it needs in its own file.
"""

from typing import Annotated, Final

from arena.engine.cards import Card, Cards, Color, take_away
from arena.engine.journal import Announcement, Logged, Public, Reason, seen_by
from arena.engine.moves import Move
from arena.engine.table import Table

OwnCards = Annotated[Cards | None, seen_by("seat")]

ON_TURN: Final = Reason("turn", "")
LOST_CHALLENGE: Final = Reason("challenge", " for losing the challenge")
MISSED_CALL: Final = Reason("uno", " for not calling UNO")
FALSE_CALL: Final = Reason("false-uno", " for calling UNO too early")
FAULT: Final = Reason("fault", " for the fault")


# The deal


class NewRound(Announcement):
    """A round begins. `number` counts from 0."""

    type = "round"
    number: Public[int]
    dealer: Public[int]

    def apply(self, table: Table) -> None:
        table.clear(self.number, self.dealer)


class Deal(Announcement):
    """A seat is dealt its hand."""

    type = "deal"
    seat: Public[int]
    count: Public[int]
    cards: OwnCards

    def apply(self, table: Table) -> None:
        table.add(self.seat, self.count, self.cards)


class OpeningCard(Logged):
    """The opening card is turned up."""

    type = "flip"
    words = "The opening card is {card}."
    card: Public[Card]

    def apply(self, table: Table) -> None:
        table.discards.append(self.card)
        table.color = self.card.color


class NameColor(Logged):
    """A colour is named with no card played."""

    type = "color"
    words = "{seat} names {color}."
    seat: Public[int]
    color: Public[Color]

    def apply(self, table: Table) -> None:
        table.color = self.color


# Turns


class Play(Logged):
    """A card goes on the discards, which ends its player's turn."""

    type = "play"
    words = "{seat} plays {move}."
    seat: Public[int]
    move: Public[Move]

    def apply(self, table: Table) -> None:
        table.player = seat = self.seat
        table.played = move = self.move
        card = move.card
        assert card
        hand, face_down = table.hands[seat], table.face_down[seat]
        # This is `Table.remove`, inlined for speed.
        if face_down and card not in hand:
            table.face_down[seat] = face_down = face_down - 1
            table.discards.append(card)
        else:
            table.discards.append(hand.pop(hand.index(card)))
        table.previous_color = table.color
        table.color = card.color or move.color
        table.cards_left = len(hand) + face_down
        table.cards_tucked = table.idle_turns = 0
        table.turns += 1


class Draw(Logged):
    """A seat takes cards from the draw pile, or none if there are none to take."""

    type = "draw"
    words = "{seat} draws {count}{reason}{cards}."
    seat: Public[int]
    count: Public[int]
    cards: OwnCards
    reason: Public[Reason]

    def apply(self, table: Table) -> None:
        table.add(self.seat, self.count, self.cards)


class Pass(Logged):
    """A turn ends with a draw and no play."""

    type = "pass"
    words = "{seat} passes."
    callout = "Pass"
    seat: Public[int]

    def apply(self, table: Table) -> None:
        table.idle_turns = 0
        table.turns += 1


class Skip(Logged):
    """A seat loses its turn."""

    type = "skip"
    words = "{seat} loses the turn."
    callout = "Skipped"
    seat: Public[int]


class Reverse(Announcement):
    """Play changes direction."""

    type = "reverse"
    completes_event = True

    def apply(self, table: Table) -> None:
        table.direction = -table.direction


class Reshuffle(Logged):
    """The discards under the top card go beneath the draw pile, in an order that nobody sees."""

    type = "reshuffle"
    words = "The discards are shuffled into a new draw pile."

    def apply(self, table: Table) -> None:
        table.reshuffled = tuple(table.discards[:-1])
        table.pile_bottom = ()
        del table.discards[:-1]


class Jump(Logged):
    """The play that follows is out of turn."""

    type = "jump"
    words = "{seat} jumps in."
    callout = "Jump in!"
    seat: Public[int]
    move: Public[Move]


class TurnCount(Announcement):
    """Corrects the turn counts, in the rare cases that `Play` and `Pass` count wrongly."""

    type = "turns"
    turns: Public[int]
    idle_turns: Public[int]

    def apply(self, table: Table) -> None:
        table.turns, table.idle_turns = self.turns, self.idle_turns


class TurnLimit(Announcement):
    """The game has fewer turns left than a round may take."""

    type = "limit"
    turns: Public[int]

    def apply(self, table: Table) -> None:
        table.max_turns = self.turns


# Threats and challenges


class Pending(Announcement):
    """How many cards are now threatened."""

    type = "threat"
    completes_event = True
    count: Public[int]

    def apply(self, table: Table) -> None:
        table.pending = self.count


class Challenge(Logged):
    """`seat` challenges `target`, and is shown the hand as it was just after the play."""

    type = "challenge"
    words = "{seat} challenges {target}: "
    callout = "Challenge!"
    seat: Public[int]
    target: Public[int]
    guilty: Public[bool]
    cards: OwnCards

    def apply(self, table: Table) -> None:
        learnt = take_away(self.cards or (), table.hands[self.target])
        table.hands[self.target] += learnt
        table.face_down[self.target] -= len(learnt)

    def sentence(self) -> str:
        return self.words + ("it was a bluff." if self.guilty else "it was fair.")


# Fouls


class Catch(Logged):
    """An opponent wins the race after a missed call."""

    type = "catch"
    words = "{seat} catches {target} without the call."
    callout = "Caught you!"
    seat: Public[int]
    target: Public[int]


class LateCall(Logged):
    """The offender wins the race after a missed call."""

    type = "uno"
    words = "{seat} calls UNO just in time."
    callout = "UNO!"
    seat: Public[int]


class Fault(Logged):
    """A bot gave no move that was on offer."""

    type = "fault"
    words = "{seat} commits a fault: {reason}."
    callout = "Fault"
    seat: Public[int]
    reason: Public[Reason]
    phase: Public[str]


class Forfeit(Logged):
    """A bot takes no more part in the game."""

    type = "forfeit"
    words = "{seat} forfeits: {reason}."
    callout = "Forfeit"
    seat: Public[int]
    reason: Public[Reason]
    phase: Public[str]


class Foul(Announcement):
    """A seat has just drawn `count` cards for a false call, a missed call or a fault."""

    type = "foul"
    seat: Public[int]
    count: Public[int]
    reason: Public[Reason]

    def apply(self, table: Table) -> None:
        table.penalty_cards[self.seat] += self.count
        table.false_calls[self.seat] += self.reason is FALSE_CALL


# Hands that move


class Swap(Logged):
    """Two seats exchange hands."""

    type = "swap"
    words = "{seat} swaps hands with {target}."
    seat: Public[int]
    target: Public[int]

    def apply(self, table: Table) -> None:
        table.move_hands({self.seat: self.target, self.target: self.seat})


class Rotate(Logged):
    """Every hand moves on one seat."""

    type = "rotate"
    words = "Every hand passes on to the next player."
    seat: Public[int]

    def apply(self, table: Table) -> None:
        seats = (self.seat, *table.others(self.seat))
        table.move_hands({seat: table.after(seat) for seat in seats})


class TakeBack(Logged):
    """`seat` takes cards back from the hand that it has just given to `target`."""

    type = "take-back"
    words = "{seat} takes back {count} from {target} for its fouls{cards}."
    seat: Public[int]
    target: Public[int]
    count: Public[int]
    cards: Annotated[Cards | None, seen_by("seat", "target")]

    def apply(self, table: Table) -> None:
        table.pass_cards(self.target, self.seat, self.count, self.cards)


class Receive(Logged):
    """A seat looks at the hand that has come to it."""

    type = "receive"
    words = "{seat} now holds {count}{cards}."
    seat: Public[int]
    count: Public[int]
    cards: OwnCards

    def apply(self, table: Table) -> None:
        if self.cards is not None and table.face_down[self.seat]:
            table.hands[self.seat], table.face_down[self.seat] = list(self.cards), 0


# The end


class End(Logged):
    """The round is over, and every hand is shown. `seat` won it, if anyone did."""

    type = "end"
    words = "{seat} goes out."
    callout = "Out!"
    seat: Public[int | None]
    points: Public[int]
    hands: Public[tuple[Cards, ...]]
    scores: Public[tuple[int, ...]]

    def apply(self, table: Table) -> None:
        table.hands, table.face_down = list(map(list, self.hands)), [0] * table.players
        table.scores = self.scores

    def sentence(self) -> str:
        if self.seat is None:
            return "The round ends with no score."
        won = "{seat} is the last player left." if self.hands[self.seat] else self.words
        return won + (" The round is worth {points}." if self.points else "")
