"""Playing rounds out in the kernel, which takes the cards and the table as numbers."""

from collections.abc import Collection, Sequence
from functools import partial
from itertools import chain
from random import Random
from typing import Any, Final

from arena.engine.cards import Card, Color, take_away
from arena.engine.play.two_sided import seen_backs
from arena.engine.table import Table
from arena.rules import Rules
from arena.simulation.coverage import kernel_rules
from arena.simulation.kinds import number_cards
from arena.simulation.outcomes import Totals

_COLORS_ON_A_SIDE: Final = 4
# Python can't handle Ctrl-C while the kernel runs, so each call is kept short.
_DEALS_AT_A_TIME: Final = 2000


def make_position(
    kernel: Any,
    rules: Rules,
    table: Table,
    seat: int,
    phase: str,
    hands: Sequence[Sequence[Card]],
    unplaced: Sequence[Card],
    lacks: Sequence[Collection[str]],
) -> Any:
    """The kernel's position, where `hands` have only the known and supposed cards."""
    fast_rules, sides = kernel_rules(rules, table.players), rules.edition.sides
    number = partial(number_cards, fast_rules)
    dealt_before = take_away(unplaced, table.reshuffled) if table.reshuffled else unplaced
    recycled = take_away(unplaced, dealt_before) if table.reshuffled else []
    # Only the cards that the top card's player held at the time can make it a bluff.
    judged = hands[table.player][: table.cards_left]
    state = _public_state(table, rules.colors) | {
        "hands": [number(hand) for hand in hands],
        "pile": number(chain(recycled, dealt_before, reversed(table.pile_bottom))),
        "discards": number(table.discards),
        # Any backs will do, since every guess deals them again.
        "backs": number(sides[1 - table.side].deck) if len(sides) == 2 else b"",
        "phase": phase,
        "seat": seat,
        "bluffed": any(card.color and card.color == table.previous_color for card in judged),
        "drawn": number(hands[seat][-1:])[0] if phase == "drawn" else 0,
        "lacks": [sum(1 << rules.colors.index(each) for each in colors) for colors in lacks],
    }
    hidden = {
        "face_down": [count - len(hand) for count, hand in zip(table.counts, hands, strict=True)],
        "aside": table.aside,
        "recycled": len(recycled),
        "bottom": len(table.pile_bottom),
        "judged": table.cards_left - len(judged),
        "backs": number(chain(*seen_backs(table))) if len(sides) == 2 else b"",
    }
    return kernel.Position(fast_rules, state, hidden)


def _public_state(table: Table, colors: Sequence[Color]) -> dict[str, Any]:
    def locate(color: Color | None) -> tuple[int, int]:
        """The colour's side, and its number there."""
        if color is None:
            return table.side, _COLORS_ON_A_SIDE
        return divmod(colors.index(color), _COLORS_ON_A_SIDE)

    previous_side, previous_color = locate(table.previous_color)
    return {
        "aside": b"",
        "racers": b"",
        "winner": -1,
        "player": table.player,
        "target": -1 if table.played.target is None else table.played.target,
        "cards_left": table.cards_left,
        "direction": table.direction,
        "side": table.side,
        "color": locate(table.color)[1],
        "previous_side": previous_side,
        "previous_color": previous_color,
        "pending": table.pending,
        "turns": table.turns,
        "idle_turns": table.idle_turns,
        "max_turns": table.max_turns,
        "luck": 0,
        "out": [seat in table.out for seat in range(table.players)],
        "false_calls": table.false_calls,
        "penalty_cards": table.penalty_cards,
        "scores": [0] * table.players,
    }


def play_out_fast(
    kernel: Any, position: Any, choices: bytes, policy: Any, deals: int, rng: Random
) -> list[Totals]:
    """Makes each choice on each of `deals` guesses, and plays on to the end of the round."""
    totals = [Totals() for _ in choices]
    for done in range(0, deals, _DEALS_AT_A_TIME):
        now = min(deals - done, _DEALS_AT_A_TIME)
        played = kernel.play_out(position, choices, policy, now, rng.getrandbits(64))
        for sums, more in zip(totals, played, strict=True):
            sums.add(*more)
    return totals
