"""The `stacking` option: a +2 may answer a +2, and a +4 a +4."""

from dataclasses import replace
from typing import Final

from arena.engine.moves import ACCEPT, CHALLENGE, Move, Moves
from arena.engine.play.challenge import accept, invite_challenge, settle_answer, threaten_wild
from arena.engine.play.offers import offer_plays
from arena.engine.play.turn import play_out_of_turn
from arena.engine.round import Phase, Round


def invite_stack(round: Round) -> None:
    """The next player adds to the threat or accepts it."""
    round.threaten()
    round.ask(round.after(round.player), STACK)


def invite_stack_or_challenge(round: Round) -> None:
    """The next player adds to a wild card's threat, accepts it or challenges it."""
    threaten_wild(round)
    round.ask(round.after(round.player), STACK_OR_CHALLENGE if round.options.challenge else STACK)


def _offer_answers(round: Round) -> Moves:
    top = round.discards[-1]
    # A round that is rebuilt from its phase's name comes here even for a card that doesn't stack.
    if round.rulebook.own_effects[top] is invite_challenge:
        return ACCEPT, CHALLENGE
    cards = {card for card in round.hands[round.seat] if card.rank == top.rank}
    plays = offer_plays(round, cards, (), forced=False)
    if top.color:
        return (*plays, ACCEPT)
    # At a +4, `accept` is always first.
    return (ACCEPT, CHALLENGE, *plays) if round.options.challenge else (ACCEPT, *plays)


def _settle(round: Round, move: Move) -> None:
    if move.card:
        play_out_of_turn(round, move)
    else:
        settle_answer(round, move)


STACK: Final = Phase(
    "stack",
    _offer_answers,
    _settle,
    accept,
    "Add to the stack, or take the cards?",
    answers_threat=True,
)
STACK_OR_CHALLENGE: Final = replace(
    STACK, name="challenge", prompt="Take the cards, challenge, or add to the stack?"
)
