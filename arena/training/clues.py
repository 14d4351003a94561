"""What a round's events suggest about each hand, assuming that players draw only when they must.

`arena/simulation/kernel/watching/clues.py` tracks the same clues in the kernel's games.
"""

from typing import Final
from weakref import WeakKeyDictionary

from arena.bot.event import Event
from arena.bot.view import View
from arena.engine.cards import Card, Color
from arena.training.layout import Layout


class HandClues:
    """What everyone can tell about one hand. The colour None stands for wild cards."""

    def __init__(self, held: int) -> None:
        self.held = held
        self.ruled_out: dict[Color | None, float] = {}
        """For each colour, how many of the cards are thought not to have it."""
        self.favorite: Color | None = None
        """The colour that its player last changed to, until they show that they lack it."""

    def lacks(self, color: Color | None) -> float:
        """The share of the hand that is thought not to have this colour."""
        return self.ruled_out.get(color, 0) / self.held if self.held > 0 else 0

    def forget(self, held: int) -> None:
        self.held, self.ruled_out, self.favorite = held, {}, None

    def had_no_play(self, color: Color | None) -> None:
        self.ruled_out[color] = self.ruled_out[None] = self.held
        if self.favorite == color:
            self.favorite = None

    def lose(self, card: Card) -> None:
        """Removes a played card, which may have been any card not ruled out for its colour."""
        ruled_out = self.ruled_out
        older = ruled_out.get(card.color, 0)
        if older > self.held - 1:  # It was there after all.
            ruled_out[card.color] = older = 0
        # A clue covers the cards held when it was given, so a larger one includes a smaller.
        for color, cards in ruled_out.items():
            if cards > older:
                ruled_out[color] = cards - (cards - older) / (self.held - older)
        # A view that was made by hand may hold more cards than its events account for.
        self.held = max(self.held - 1, 0)


class Clues:
    """The clues to every hand in one round."""

    def __init__(self, layout: Layout, round: int) -> None:
        self.round = round
        self.events_read = 0
        self.hands = [HandClues(layout.rules.hand_size) for _ in range(layout.players)]
        self._layout = layout
        self._color: Color | None = None

    def read(self, event: Event) -> None:
        if event.seat is not None:
            self._read_action(self.hands[event.seat], event)
        if event.type != "shed":
            self._color = event.color or (event.card and event.card.color) or self._color
        self.events_read += 1

    def _read_action(self, hand: HandClues, event: Event) -> None:
        rules, count = self._layout.rules, event.count or 0
        match event.type:
            case "play" if event.card:
                hand.lose(event.card)
                if self._layout.faces[event.card].can_bluff:
                    hand.ruled_out[self._color] = hand.held
                if event.card.color != self._color:
                    hand.favorite = event.color or event.card.color
            case "color":
                hand.favorite = event.color
            case "draw" if event.reason == "turn":
                misses = max(count - 1, 0) if rules.draw_until_playable else 0
                hand.held += misses
                hand.had_no_play(self._color)
                hand.held += count - misses
            case "draw" | "reveal":
                hand.held += count
            case "take" if event.target is not None:
                hand.held += count
                giver = self.hands[event.target]
                giver.held -= count
                giver.ruled_out = {c: min(n, giver.held) for c, n in giver.ruled_out.items()}
            case "knockout":
                hand.forget(0)
            case "pass" if not rules.edition.device:  # What a device fires can't be played at once.
                hand.had_no_play(self._color)
            case "feed" if event.reason == "turn":
                hand.had_no_play(self._color)
            case "shed" | "discard":
                for card in [event.card] if event.card else event.cards or ():
                    hand.lose(card)
            case "receive":
                hand.forget(count)
            case "turn-over":
                for each in self.hands:
                    each.forget(each.held)


_KEPT: Final[WeakKeyDictionary[View, Clues]] = WeakKeyDictionary()


def clues_for(view: View, layout: Layout) -> list[HandClues]:
    """The clues by seat. A view lasts a whole game, so only its new events are read."""
    clues = _KEPT.get(view)
    if clues is None or clues.round != view.round:
        clues = _KEPT[view] = Clues(layout, view.round)
    for event in view.events[clues.events_read :]:
        clues.read(event)
    return clues.hands
