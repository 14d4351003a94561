"""Tracks the cards and the colours that opponents lack, and challenges when the odds favour it."""

from collections import Counter
from math import comb

from arena import Color, Move, View

TURN_STEALERS = ("S", "+2", "H2")


class Bot:
    def __init__(self) -> None:
        self.round = -1
        self.events_read = 0
        self.color: Color | None = None
        self.lacks: dict[int | None, set[Color | None]] = {}
        self.bluffs: Counter[int | None] = Counter()
        self.fair_plays: Counter[int | None] = Counter()

    def play(self, view: View) -> Move:
        self.take_notes(view)
        plays = [move for move in view.moves if move.card and not move.bluff]
        if len(plays) > 1:
            return max(plays, key=lambda move: self.merit(view, move))
        if plays:
            return plays[0]
        if view.phase == "color":
            colors = [card.color for card in view.hand]
            return max(view.moves, key=lambda move: colors.count(move.color))
        if view.phase == "challenge" and self.odds_of_a_bluff(view) > 1 / 3:
            return Move("challenge")
        return view.moves[0]

    def take_notes(self, view: View) -> None:
        if view.round != self.round:
            self.round, self.events_read, self.lacks = view.round, 0, {}
        events = view.events
        for event in events[self.events_read :]:
            if event.type in ("flip", "play", "color"):
                self.color = event.color or (event.card.color if event.card else None)
                self.lacks.get(event.seat, set()).discard(self.color)
            elif event.type == "draw" and event.reason == "turn":
                # Whoever draws on their turn most likely has none of the colour in force.
                self.lacks.setdefault(event.seat, set()).add(self.color)
            elif event.type in ("draw", "receive") and event.count:
                self.lacks.pop(event.seat, None)
            elif event.type == "challenge":
                (self.bluffs if event.guilty else self.fair_plays)[event.target] += 1
        self.events_read = len(events)

    def merit(self, view: View, move: Move) -> float:
        assert move.card
        card, hand, counts = move.card, view.hand, view.counts
        color = move.color or card.color
        next_seat = (view.seat + view.direction) % view.players
        in_danger = counts[next_seat] <= 2

        score = sum(other.color == color for other in hand if other is not card) + card.points / 20
        if color in self.lacks.get(next_seat, ()):
            # A wild card names the longest colour, so there the clue only settles a tie.
            score += 3 if card.color else 0.5
        if card.color is None:
            score -= 1 if in_danger and card.rank != "W" else 20
        elif card.rank in TURN_STEALERS or (card.rank == "R" and view.players == 2):
            score += 3 if in_danger else 1
        if move.target is not None:
            score += 2 * (len(hand) - 1 - counts[move.target])
        return score

    def odds_of_a_bluff(self, view: View) -> float:
        """A challenge wins four cards or loses two more, so it pays above one chance in three."""
        player = (view.seat - view.direction) % view.players
        if view.previous_color in self.lacks.get(player, ()):
            return 0.0
        unseen, held = view.unseen, view.counts[player]
        others = sum(card.color != view.previous_color for card in unseen)
        fair = comb(others, held) / comb(len(unseen), held)
        # How often this player bluffs when it could. Most bots never do, so start low.
        bluffs, fair_plays = self.bluffs[player], self.fair_plays[player]
        habit = (bluffs + 0.05) / (bluffs + 8 * fair_plays + 1)
        bluff = (1 - fair) * habit
        return bluff / (bluff + fair)
