"""Which moves are on offer, in the order that bots rely on."""

from collections.abc import Iterable
from functools import lru_cache
from typing import TYPE_CHECKING, Final

from arena.cards import COLORS, Card, in_order
from arena.engine.round import Offer, Round
from arena.moves import Move, parse_move, with_call

if TYPE_CHECKING:
    from arena.engine.playbook import Playbook

PLUS_FOUR: Final = "W+4"
_BLUFF_MARK: Final = "*"


def make_offer(phase: str, moves: Iterable[Move]) -> Offer:
    moves = tuple(moves)
    words = [move + _BLUFF_MARK if move.bluff else move for move in moves]
    return Offer(moves, f"{phase} {' '.join(words)}")


@lru_cache(maxsize=1 << 14)
def read_offer(text: str) -> tuple[str, tuple[Move, ...]]:
    """The phase and the moves that `Offer.text` stands for."""
    phase, *words = text.split(" ")
    return phase, tuple([_read_move(word) for word in words])


def _read_move(word: str) -> Move:
    return parse_move(word.removesuffix(_BLUFF_MARK), word.endswith(_BLUFF_MARK))


def offer_plays(
    round: Round, phase: str, cards: frozenset[Card], way_out: Move, forced: bool = False
) -> Offer:
    """Fair plays of `cards`, then `way_out`, then bluffs. `forced` lets a fair play bar the way."""
    playbook = round.playbook
    hand = round.hands[round.seat]
    held = len(hand)
    bluff = PLUS_FOUR in cards and not playbook.suits[round.color].isdisjoint(hand)
    targets = playbook.targets[round.seat]
    return _offer(playbook, phase, cards, way_out, forced, bluff, held if held < 3 else 3, targets)


# A few thousand offers cover nearly every turn, so each is built once.
@lru_cache(maxsize=1 << 15)
def _offer(
    playbook: "Playbook",
    phase: str,
    cards: frozenset[Card],
    way_out: Move,
    forced: bool,
    bluff: bool,
    held: int,
    targets: tuple[int, ...],
) -> Offer:
    fair: list[Move] = []
    bluffs: list[Move] = []
    for card in in_order(cards):
        # A last card swaps nothing.
        swaps = targets if held > 1 and playbook.faces[card].swaps else ()
        if bluff and card == PLUS_FOUR:
            bluffs += _plays(card, swaps, held == 2, True) if playbook.rules.challenge else ()
        else:
            fair += _plays(card, swaps, held == 2, False)
    return make_offer(phase, fair + bluffs if forced and fair else [*fair, way_out, *bluffs])


@lru_cache(maxsize=1 << 10)
def _plays(card: Card, targets: tuple[int, ...], call: bool, bluff: bool) -> tuple[Move, ...]:
    namings = [""] if card.color else [f":{color}" for color in COLORS]
    swaps = [f">{target}" for target in targets] or [""]
    plays = (parse_move(card + naming + swap, bluff) for naming in namings for swap in swaps)
    return tuple(with_call(play, call) for play in plays)
