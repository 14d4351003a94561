"""Which moves are on offer, in the order that bots rely on."""

from collections.abc import Collection

from arena.engine.cards import Card, card_order
from arena.engine.moves import Moves
from arena.engine.round import Round


def offer_plays(round: Round, cards: Collection[Card], way_out: Moves, forced: bool) -> Moves:
    """Lists fair plays, then `way_out`, then bluffs. If `forced`, a fair play removes `way_out`."""
    rulebook, seat = round.rulebook, round.seat
    hand = round.hands[seat]
    held = len(hand)
    plays = rulebook.plays[seat][held if held < 3 else 3]
    fair: Moves = ()
    bluffs: Moves = ()
    for card in sorted(cards, key=card_order) if len(cards) > 1 else cards:
        if card in rulebook.bluffs and not rulebook.suits[round.color].isdisjoint(hand):
            bluffs += rulebook.bluffs[card][held == 2]
        elif card in rulebook.own_offers:
            fair += rulebook.own_offers[card](round, card)
        else:
            fair += plays[card]
    if round.out:
        fair = tuple([move for move in fair if move.target not in round.out])
    return fair + bluffs if forced and fair else fair + way_out + bluffs
