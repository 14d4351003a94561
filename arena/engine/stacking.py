"""The `stacking` option: a +2 may answer a +2, and a +4 a +4."""

from typing import Final

from arena.engine.challenge import accept, settle_answer, threaten_four
from arena.engine.offers import make_offer, offer_plays
from arena.engine.round import Offer, Phase, Round
from arena.engine.turn import play
from arena.moves import ACCEPT, CHALLENGE, Move


def stack_two(round: Round) -> None:
    round.threaten(2)
    round.ask(round.after(round.player), STACK)


def stack_four(round: Round) -> None:
    threaten_four(round)
    challenge = round.playbook.rules.challenge
    round.ask(round.after(round.player), STACK_OR_CHALLENGE if challenge else STACK)


def _offer_answers(round: Round) -> Offer:
    top = round.discards[-1]
    cards = frozenset(card for card in round.hands[round.seat] if card.rank == top.rank)
    offer = offer_plays(round, round.phase.name, cards, ACCEPT)
    if top.color:
        return offer
    # At a +4, `accept` is always first.
    words = [ACCEPT, CHALLENGE] if round.playbook.rules.challenge else [ACCEPT]
    return make_offer(round.phase.name, words + [move for move in offer.moves if move.card])


def _settle(round: Round, move: Move) -> None:
    if move.card:
        play(round, move, move.card)
    else:
        settle_answer(round, move)


STACK: Final = Phase("stack", _offer_answers, _settle, accept)
STACK_OR_CHALLENGE: Final = Phase("challenge", _offer_answers, _settle, accept)
