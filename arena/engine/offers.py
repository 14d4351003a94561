"""Which moves are on offer, in the order that bots rely on."""

from collections.abc import Collection

from arena.engine.cards import COLORS, Card, card_order
from arena.engine.moves import parse_move, with_call
from arena.engine.round import Moves, Round


def ways_to_play(card: Card, targets: Collection[int], call: bool) -> Moves:
    namings = [""] if card.color else [f":{color}" for color in COLORS]
    swaps = [f">{target}" for target in targets] or [""]
    plays = (parse_move(card + naming + swap, False) for naming in namings for swap in swaps)
    return tuple(with_call(play, call) for play in plays)


def offer_plays(round: Round, cards: Collection[Card], way_out: Moves, forced: bool) -> Moves:
    """Fair plays of `cards`, then `way_out`, then bluffs. If `forced`, a fair play bars the way."""
    playbook, seat = round.playbook, round.seat
    hand = round.hands[seat]
    held = len(hand)
    plays = playbook.plays[seat][held if held < 3 else 3]
    fair: Moves = ()
    bluffs: Moves = ()
    for card in sorted(cards, key=card_order) if len(cards) > 1 else cards:
        if card is playbook.plus_four and not playbook.suits[round.color].isdisjoint(hand):
            bluffs = playbook.bluffs[held == 2]
        else:
            fair += plays[card]
    return fair + bluffs if forced and fair else fair + way_out + bluffs
