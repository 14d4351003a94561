"""The Wild +4: accept it, or challenge it."""

from typing import Final

from arena.engine.cards import in_order
from arena.engine.events import secret
from arena.engine.moves import ACCEPT, CHALLENGE, Move
from arena.engine.round import Phase, Round


def plus_four(round: Round) -> None:
    threaten_four(round)
    victim = round.after(round.player)
    if round.playbook.rules.challenge:
        round.ask(victim, ANSWER)
    else:
        round.seat = victim
        accept(round)


def threaten_four(round: Round) -> None:
    if round.played.bluff:
        round.tally.append((round.player, "bluffs"))
    round.threaten(4)


def deal_four(round: Round) -> None:
    """A +4 played as the last card can't be challenged."""
    round.draw_pending(round.after(round.player), "+4", extra=4)


def accept(round: Round) -> None:
    round.draw_pending(round.seat, round.discards[-1].rank.removeprefix("W"))
    round.skip(round.seat)


def settle_answer(round: Round, move: Move) -> None:
    if move is CHALLENGE:
        _settle_challenge(round, round.seat, round.player)
    else:
        accept(round)


def _settle_challenge(round: Round, challenger: int, player: int) -> None:
    """A bluffer takes the cards; a wrong challenger takes two more and loses the turn."""
    # Cards drawn since the play, for a false or missed call, are neither shown nor judged.
    shown = in_order(round.hands[player][: round.cards_left])
    guilty = any(card.color == round.previous_color for card in shown)
    round.journal.append(f"challenge {challenger} {player} {guilty} {secret(challenger, shown)};")
    round.tally.append((challenger, "challenges"))
    if guilty:
        round.tally += [(challenger, "challenges_won"), (player, "bluffs_caught")]
        round.draw_pending(player, "challenge")
        round.start_turn(challenger)
    else:
        round.draw_pending(challenger, "challenge", extra=2)
        round.skip(challenger)


ANSWER: Final = Phase("challenge", lambda round: (ACCEPT, CHALLENGE), settle_answer, accept)
