"""A plan for drawing the deck with no foul, in any edition.

The bot draws until it holds most of the cards that keep the turn. Few cards are then unseen, so it
can shed the rest while it leaves the opponent nothing to play, and go out in one run.
"""

from collections import Counter
from collections.abc import Callable, Sequence
from math import comb

from arena import Card, Color, Move, View
from benchmarks.cynics.hoarder import Grab
from benchmarks.cynics.runs import attackers, color_after, keepers, start_of_run

_ENOUGH_KEEPERS = 6 / 7
# It draws only while the opponent holds more cards than this.
_SAFE_CARDS = 3


class Vacuum:
    """`grab` is its way to gain cards, which it uses only until it has enough."""

    def __init__(self, grab: Grab) -> None:
        self._grab = grab
        self._round = -1
        self._events_read = 0
        self._hoarding = True
        self._color: Color | None = None
        self._lacks: dict[int | None, Color | None] = {}

    def play(self, view: View) -> object:
        self._take_notes(view)
        plays = [move for move in view.moves if move.card and not move.bluff]
        if view.phase not in ("turn", "drawn") or not plays:
            return view.moves[0]
        keep = keepers(view.rules)
        others = [card for card in view.hand if card not in keep]
        if len(others) <= 1 and (run := start_of_run(view, plays, may_bluff=False)):
            return run
        wanted = _ENOUGH_KEEPERS * sum(map(keep.__contains__, view.rules.deck))
        nothing_to_draw = not view.draw_pile and len(view.discards) < 3
        if len(view.hand) - len(others) >= wanted or nothing_to_draw:
            self._hoarding = False
        rival = (view.seat + view.direction) % view.players
        if self._hoarding and view.counts[rival] > _SAFE_CARDS:
            grabbed = self._grab(view, plays[0])
            if grabbed != plays[0]:
                return grabbed
        return _shed(view, plays, others, view.counts[rival], self._blocks(view, rival))

    def _take_notes(self, view: View) -> None:
        if view.round != self._round:
            self._round, self._events_read, self._hoarding, self._lacks = view.round, 0, True, {}
        for event in view.events[self._events_read :]:
            self._events_read += 1
            if event.type in ("flip", "play", "color"):
                self._color = event.color or (event.card.color if event.card else None)
            elif event.type == "draw" and event.count:
                self._lacks[event.seat] = self._color if event.reason == "turn" else None

    def _blocks(self, view: View, rival: int) -> Callable[[Move], float]:
        """Gives the chance that the rival has no answer to a play."""
        unseen, held, lacks = view.unseen, view.counts[rival], self._lacks.get(rival)
        likely = [card for card in unseen if card.color not in (None, lacks)] if lacks else unseen
        pool = likely if len(likely) >= held else unseen

        def chance(play: Move) -> float:
            assert play.card
            card, color = play.card, color_after(play)
            useless = sum(
                each.color not in (None, color) and each.rank != card.rank for each in pool
            )
            return comb(useless, held) / comb(len(pool), held)

        return chance


def _shed(
    view: View,
    plays: Sequence[Move],
    others: Sequence[Card],
    rival_holds: int,
    blocks: Callable[[Move], float],
) -> Move:
    """Plays one of the `others`, which end the turn, unless the rival might then go out."""
    keep, attack = keepers(view.rules), attackers(view.rules)
    colors, in_danger = Counter(card.color for card in others), rival_holds <= 2
    armed = {card.color for card in view.hand if card in attack}

    def as_a_block(play: Move) -> float:
        wild = (0.6 if len(others) > 6 else 0.1) * (play.color is not None)
        return blocks(play) * (1 if rival_holds > 4 else 4) + colors[color_after(play)] / 50 - wild

    def as_a_way_on(play: Move) -> float:
        color = color_after(play)
        return 3 * (in_danger and color in armed) + min(colors[color], 2) - (play.color is not None)

    quiet = max((play for play in plays if play.card not in keep), key=as_a_block, default=None)
    if quiet and (not in_danger or blocks(quiet) > (0.95 if rival_holds == 1 else 0.5)):
        return quiet
    attacks = [play for play in plays if in_danger and play.card in attack]
    keeping = attacks or [play for play in plays if play.card in keep]
    return max(keeping, key=as_a_way_on, default=quiet or plays[0])
