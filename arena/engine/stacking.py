"""The `stacking` option: a +2 may answer a +2, and a +4 a +4."""

from typing import Final

from arena.engine.challenge import accept, settle_answer, threaten_four
from arena.engine.moves import ACCEPT, CHALLENGE, Move
from arena.engine.offers import offer_plays
from arena.engine.round import Moves, Phase, Round
from arena.engine.turn import play


def stack_two(round: Round) -> None:
    round.threaten(2)
    round.ask(round.after(round.player), STACK)


def stack_four(round: Round) -> None:
    threaten_four(round)
    challenge = round.playbook.rules.challenge
    round.ask(round.after(round.player), STACK_OR_CHALLENGE if challenge else STACK)


def _offer_answers(round: Round) -> Moves:
    top = round.discards[-1]
    cards = {card for card in round.hands[round.seat] if card.rank == top.rank}
    plays = offer_plays(round, cards, (), forced=False)
    if top.color:
        return (*plays, ACCEPT)
    # At a +4, `accept` is always first.
    return (ACCEPT, CHALLENGE, *plays) if round.playbook.rules.challenge else (ACCEPT, *plays)


def _settle(round: Round, move: Move) -> None:
    if move.card:
        play(round, move)
    else:
        settle_answer(round, move)


STACK: Final = Phase("stack", _offer_answers, _settle, accept)
STACK_OR_CHALLENGE: Final = Phase("challenge", _offer_answers, _settle, accept)
