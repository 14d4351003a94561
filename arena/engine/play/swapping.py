"""Hands that move: a swap with a chosen seat, and every hand passing on."""

from collections.abc import Mapping

from arena.engine.cards import Cards, in_order
from arena.engine.events import Receive, Rotate, Swap, TakeBack
from arena.engine.round import Round


def swap_hands(round: Round) -> None:
    """The player exchanges hands with the seat that the move names."""
    player, target = round.player, round.played.target
    assert target is not None
    if target in round.out:
        round.next_turn()
        return
    round.announce(Swap(player, target))
    _receive_hands(round, {player: target, target: player})


def pass_hands_on(round: Round) -> None:
    """Every hand moves on one seat in the direction of play."""
    round.announce(Rotate(round.player))
    givers = {round.after(seat): seat for seat in (round.player, *round.others(round.player))}
    _receive_hands(round, dict(sorted(givers.items())))


def _receive_hands(round: Round, givers: Mapping[int, int]) -> None:
    """Each seat in `givers` has been handed the cards of the seat that it maps to."""
    if round.options.keep_penalties:
        # All the cards are picked before any is moved, so that none is taken back twice.
        picked = [
            (giver, seat, _pick_penalty(round, giver, seat)) for seat, giver in givers.items()
        ]
        for giver, seat, cards in picked:
            if cards:
                round.announce(TakeBack(giver, seat, len(cards), cards))
    for seat in givers:
        hand = tuple(in_order(round.hands[seat]))
        round.announce(Receive(seat, len(hand), hand))
    for seat in givers:
        round.rulebook.after_draw(round, seat)
    round.next_turn()


def _pick_penalty(round: Round, giver: int, taker: int) -> Cards:
    """Picks at random as many cards as the giver drew for fouls, but never the hand's last card."""
    hand = round.hands[taker]
    count = min(round.penalty_cards[giver], len(hand) - 1)
    return tuple(round.chance.shuffled("take-back", hand)[:count]) if count else ()
