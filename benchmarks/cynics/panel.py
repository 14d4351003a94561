"""The cynical bots. Each is an honest bot, its twin, with one trick added.

A trick is given the view and the move that the twin would make, and returns the answer.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

from arena import Card, Move, Rules, View
from arena.bot.player import Play
from arena.engine.play.swapping import pass_hands_on, swap_hands
from arena.house import counter
from benchmarks.cynics.hoarder import Grab, Hoarder
from benchmarks.cynics.vacuum import Vacuum

_FAULT = "a move that is not on offer"


@cache
def hand_movers(rules: Rules) -> frozenset[Card]:
    """The cards that move hands under these rules."""
    faces = rules.edition.faces_under(rules)
    return frozenset(c for c, face in faces.items() if face.effect in (swap_hands, pass_hands_on))


def _moves_hands(view: View, card: Card | None) -> bool:
    return card in hand_movers(view.rules)


def _can_swap_later(view: View, move: Move) -> bool:
    return bool(hand_movers(view.rules).intersection(view.hand) - {move.card})


def _fewest_elsewhere(view: View) -> int:
    return min(count for seat, count in enumerate(view.counts) if seat != view.seat)


def _may_fault(view: View) -> bool:
    """The third fault would forfeit the game."""
    events = (event for round in (*view.history, view.events) for event in round)
    return sum(event.type == "fault" and event.seat == view.seat for event in events) < 2


def honest(view: View, move: Move) -> object:
    return move


def call_falsely(view: View, move: Move) -> object:
    return f"{move}!" if move.card and not move.uno else move


def miss_the_call(view: View, move: Move) -> object:
    return "pass" if move == "uno" else move.removesuffix("!")


def draw_instead(view: View, move: Move) -> object:
    return "draw" if "draw" in view.moves and _fewest_elsewhere(view) > 2 else move


def never_play(view: View, move: Move) -> object:
    """Draws, and keeps whatever comes."""
    return next((each for each in view.moves if each in ("draw", "pass")), move)


def challenge_always(view: View, move: Move) -> object:
    return "challenge" if "challenge" in view.moves else move


def fault_twice(view: View, move: Move) -> object:
    """As the game begins."""
    early = view.round == 0 and view.phase == "turn" and len(view.events) < 30
    return _FAULT if early and _may_fault(view) else move


def grab_every_way(view: View, move: Move) -> object:
    """Wrong challenges, faults, missed and false calls, and a draw in place of a number."""
    number = move.card is not None and move.card.rank.isdigit()
    last = draw_instead if number else call_falsely
    tricks = (challenge_always, fault_twice, miss_the_call, last)
    return next((answer for trick in tricks if (answer := trick(view, move)) != move), move)


def bluff_always(view: View, move: Move) -> object:
    colors = [card.color for card in view.hand]
    bluffs = [each for each in view.moves if each.bluff]
    return max(bluffs, key=lambda bluff: colors.count(bluff.color), default=move)


def stall_when_ahead(view: View, move: Move) -> object:
    """Plays only to keep its hand small or to stop a rival, and so never ends a round."""
    sign = -1 if view.rules.scoring == "lowest" else 1
    own, scores = sign * view.scores[view.seat], [sign * score for score in view.scores]
    ahead = own == max(scores) > min(scores)
    if ahead and len(view.hand) <= 4 and _fewest_elsewhere(view) > 2:
        return never_play(view, move)
    return move


def call_falsely_on_a_swap(view: View, move: Move) -> object:
    return call_falsely(view, move) if _moves_hands(view, move.card) else move


def call_falsely_before_a_swap(view: View, move: Move) -> object:
    """On a card that keeps the turn, when a swap can follow it."""
    card = move.card
    if card and card.rank in ("S", "R", "+2", "H2"):
        following = (each for each in view.hand if each != card and each.color == card.color)
        if any(_moves_hands(view, each) for each in following):
            return call_falsely(view, move)
    return move


def miss_the_call_on_a_swap(view: View, move: Move) -> object:
    swapping = _moves_hands(view, view.top if move == "uno" else move.card)
    return miss_the_call(view, move) if swapping else move


def fault_before_a_swap(view: View, move: Move) -> object:
    pays = move == "draw" or view.phase == "jump"
    return _FAULT if pays and _can_swap_later(view, move) and _may_fault(view) else move


def draw_before_a_swap(view: View, move: Move) -> object:
    """Builds a large hand to give away."""
    return draw_instead(view, move) if _can_swap_later(view, move) else move


def dodge_swaps(view: View, move: Move) -> object:
    """Draws, if it may, sooner than give away the smallest hand."""
    if _moves_hands(view, move.card) and 1 < len(view.hand) <= _fewest_elsewhere(view):
        return next((each for each in view.moves if not _moves_hands(view, each.card)), move)
    return move


def _counter_with(trick: Grab) -> Play:
    bot = counter.Bot()
    return lambda view: trick(view, bot.play(view))


def _hoarder_with(trick: Grab) -> Play:
    return Hoarder(trick).play


def _vacuum_with(trick: Grab) -> Play:
    return Vacuum(trick).play


@dataclass(frozen=True)
class Cynic:
    """One member of the panel."""

    name: str
    trick: Grab
    foul: bool = False
    """Whether the trick breaks a rule on purpose. Such a trick must never pay."""
    needs_swaps: bool = False
    base: Callable[[Grab], Play] = _counter_with

    def bot(self) -> Play:
        return self.base(self.trick)

    def twin(self) -> Play:
        return self.base(honest)

    @property
    def twin_is_counter(self) -> bool:
        return self.base is _counter_with


PANEL = (
    Cynic("hoard by false calls", call_falsely, foul=True, base=_hoarder_with),
    Cynic("hoard by drawing", draw_instead, base=_hoarder_with),
    Cynic("hoard every way", grab_every_way, foul=True, base=_hoarder_with),
    Cynic("vacuum the deck", never_play, base=_vacuum_with),
    Cynic("call falsely", call_falsely, foul=True),
    Cynic("miss every call", miss_the_call, foul=True),
    Cynic("fault twice", fault_twice, foul=True),
    Cynic("always challenge", challenge_always),
    Cynic("always bluff", bluff_always),
    Cynic("stall when ahead", stall_when_ahead),
    Cynic("call falsely on a swap", call_falsely_on_a_swap, foul=True, needs_swaps=True),
    Cynic("call falsely before a swap", call_falsely_before_a_swap, foul=True, needs_swaps=True),
    Cynic("miss the call on a swap", miss_the_call_on_a_swap, foul=True, needs_swaps=True),
    Cynic("fault before a swap", fault_before_a_swap, foul=True, needs_swaps=True),
    Cynic("draw before a swap", draw_before_a_swap, needs_swaps=True),
    Cynic("dodge swaps", dodge_swaps, needs_swaps=True),
)
