"""Frozen: classic, plus a wild card that lets its player shed red and yellow cards."""

from typing import Final

from arena.editions.classic import CLASSIC
from arena.engine.calling import judge_call
from arena.engine.cards import print_cards
from arena.engine.edition import Edition, Face
from arena.engine.moves import PASS, Move, with_call
from arena.engine.round import Moves, Phase, Round

_MOST_SHED: Final = 3


def _invite_shedding(round: Round) -> None:
    if round.cards_shed < _MOST_SHED:
        round.ask(round.player, _SHED)
    else:
        round.next_turn()


def _offer(round: Round) -> Moves:
    hand = round.hands[round.seat]
    warm = sorted({card for card in hand if card.color in ("R", "Y")})
    return (*(with_call(Move(card), len(hand) == 2) for card in warm), PASS)


def _settle(round: Round, move: Move) -> None:
    if not move.card:
        round.next_turn()
        return
    round.tuck(round.seat, move.card)
    round.cards_shed += 1
    round.journal.append(f"shed {round.seat} {move};")
    # The wild card is still on top, so its effect comes round again after the call.
    judge_call(round, move)


_SHED: Final = Phase("shed", _offer, _settle, Round.next_turn, follows_on=True, play_event="shed")
_WILD_SHED: Final = Face(print_cards("WS", "Wild Shed", points=50), 4, _invite_shedding)

FROZEN: Final = Edition((*CLASSIC.faces, _WILD_SHED), phases=(_SHED,))
