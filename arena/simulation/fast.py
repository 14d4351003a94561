"""Playing rounds out in the kernel, which takes cards, moves and the table as numbers."""

from collections.abc import Collection, Iterable, Sequence
from random import Random
from typing import Any, Final

from arena.editions.classic import CLASSIC
from arena.engine.cards import COLORS, Card, Color, take_away
from arena.engine.moves import ACCEPT, CATCH, CHALLENGE, DRAW, PASS, UNO, Move, Moves, naming
from arena.engine.table import Table
from arena.simulation.outcomes import Totals
from arena.simulation.policies import Policy

KIND_NUMBERS: Final = {card: number for number, card in enumerate(CLASSIC.copies)}
COLOR_NUMBERS: Final[dict[Color | None, int]] = {
    color: number for number, color in enumerate((*COLORS, None))
}
PHASE_NUMBERS: Final = {"challenge": 0, "color": 1, "drawn": 2, "stack": 4, "turn": 5, "uno": 6}
_MOVES: Final = (
    *(card for card in KIND_NUMBERS if card.color),
    *(f"{card}:{color}" for card in KIND_NUMBERS if not card.color for color in COLORS),
    *(DRAW, PASS, ACCEPT, CHALLENGE, CATCH, UNO),
    *map(naming, COLORS),
)
_MOVE_NUMBERS: Final = {str(move): number for number, move in enumerate(_MOVES)}
_WRONG_CALL: Final = 128
# Python can't handle Ctrl-C while the kernel runs, so each call is kept short.
_DEALS_AT_A_TIME: Final = 2000


def number_cards(cards: Iterable[Card]) -> bytes:
    return bytes(map(KIND_NUMBERS.__getitem__, cards))


def number_moves(moves: Iterable[Move], offer: Moves) -> bytes:
    """Encodes moves for the kernel. Each must be in `offer`, apart from its UNO call."""
    return bytes(
        [
            _MOVE_NUMBERS[move.removesuffix("!")] + _WRONG_CALL * (move not in offer)
            for move in moves
        ]
    )


def make_position(
    kernel: Any,
    rules: Any,
    table: Table,
    seat: int,
    phase: str,
    hands: Sequence[Sequence[Card]],
    unplaced: Sequence[Card],
    lacks: Sequence[Collection[str]],
) -> Any:
    """The kernel's position, where `hands` have only the known and supposed cards."""
    dealt_before = take_away(unplaced, table.reshuffled) if table.reshuffled else unplaced
    recycled = take_away(unplaced, dealt_before) if table.reshuffled else []
    # Only the cards that the top card's player held at the time can make it a bluff.
    judged = hands[table.player][: table.cards_left]
    state = {
        "hands": [number_cards(hand) for hand in hands],
        "pile": number_cards(recycled) + number_cards(dealt_before),
        "discards": number_cards(table.discards),
        "racers": b"",
        "phase": PHASE_NUMBERS[phase],
        "seat": seat,
        "winner": -1,
        "player": table.player,
        "direction": table.direction,
        "color": COLOR_NUMBERS[table.color],
        "previous_color": COLOR_NUMBERS[table.previous_color],
        "bluffed": any(card.color and card.color == table.previous_color for card in judged),
        "pending": table.pending,
        "drawn": KIND_NUMBERS[hands[seat][-1]] if phase == "drawn" else 0,
        "turns": table.turns,
        "idle_turns": table.idle_turns,
        "max_turns": table.max_turns,
        "luck": 0,
        "false_calls": table.false_calls,
        "scores": [0] * table.players,
        "lacks": [sum(1 << COLORS.index(color) for color in colors) for colors in lacks],
    }
    face_down = [count - len(hand) for count, hand in zip(table.counts, hands, strict=True)]
    return kernel.Position(rules, state, face_down, len(recycled), table.cards_left - len(judged))


def play_out_fast(
    kernel: Any, position: Any, moves: bytes, policy: Policy, deals: int, rng: Random
) -> list[Totals]:
    """Makes each move on each of `deals` guesses, and plays on to the end of the round."""
    totals = [Totals() for _ in moves]
    compiled = policy.compile(kernel)
    for done in range(0, deals, _DEALS_AT_A_TIME):
        now = min(deals - done, _DEALS_AT_A_TIME)
        played = kernel.play_out(position, moves, compiled, now, rng.getrandbits(64))
        for sums, more in zip(totals, played, strict=True):
            sums.add(*more)
    return totals
