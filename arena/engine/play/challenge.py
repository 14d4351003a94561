"""A wild card that makes the next player draw: accept it, or challenge it."""

from typing import Final

from arena.engine.cards import Card, in_order
from arena.engine.events import LOST_CHALLENGE, Challenge
from arena.engine.moves import ACCEPT, CHALLENGE, Move
from arena.engine.round import Feat, Phase, Round


def invite_challenge(round: Round) -> None:
    """The next player accepts or challenges. With challenges off, they just draw."""
    threaten_wild(round)
    victim = round.after(round.player)
    if round.options.challenge:
        round.ask(victim, ANSWER)
    else:
        round.seat = victim
        accept(round)


def threaten_wild(round: Round) -> None:
    if _bluffed(round):
        round.feats.append((round.player, Feat.BLUFF))
    round.threaten()


def accept(round: Round) -> None:
    round.draw_pending(round.seat, round.threat.reason)
    round.skip(round.seat)


def settle_answer(round: Round, move: Move) -> None:
    if move is CHALLENGE:
        _settle_challenge(round, round.seat, round.player)
    else:
        accept(round)


def _settle_challenge(round: Round, challenger: int, player: int) -> None:
    """A bluffer takes the cards; a wrong challenger takes two more and loses the turn."""
    guilty = _bluffed(round)
    round.announce(Challenge(challenger, player, guilty, tuple(in_order(_left_by_play(round)))))
    round.feats.append((challenger, Feat.CHALLENGE))
    if guilty:
        round.feats += [(challenger, Feat.CHALLENGE_WON), (player, Feat.BLUFF_CAUGHT)]
        round.draw_pending(player, LOST_CHALLENGE)
        round.start_turn(challenger)
    else:
        round.draw_pending(challenger, LOST_CHALLENGE, extra=2)
        round.skip(challenger)


def _bluffed(round: Round) -> bool:
    return not round.rulebook.suits[round.previous_color].isdisjoint(_left_by_play(round))


def _left_by_play(round: Round) -> list[Card]:
    """The player's hand just after the play. Cards drawn since are neither shown nor judged."""
    return round.hands[round.player][: round.cards_left]


ANSWER: Final = Phase(
    "challenge",
    lambda round: (ACCEPT, CHALLENGE),
    settle_answer,
    accept,
    "Take the cards, or challenge?",
    answers_threat=True,
)
