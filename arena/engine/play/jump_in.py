"""The `jump_in` option: a card identical to the one just played may be played out of turn."""

from typing import Final

from arena.engine.events import Jump
from arena.engine.moves import PASS, Move, Moves
from arena.engine.play.calling import cancel_play
from arena.engine.play.offers import offer_plays
from arena.engine.play.turn import play_out_of_turn
from arena.engine.round import Phase, Round


def invite_jumps(round: Round) -> None:
    """Asks every seat, even if it can only pass. Asking only a holder would reveal their card."""
    round.ask(round.after(round.player), JUMP)


def _offer_twin(round: Round) -> Moves:
    twin = {round.discards[-1]}.intersection(round.hands[round.seat])
    return offer_plays(round, twin, (PASS,), forced=False) if twin else (PASS,)


def _settle(round: Round, move: Move) -> None:
    if move.card:
        round.announce(Jump(round.seat, move))
        play_out_of_turn(round, move)
    else:
        _decline(round)


def _decline(round: Round) -> None:
    """The card's own player is asked last. If nobody jumps in, the card takes effect."""
    if round.player in round.out:
        cancel_play(round)
    elif round.seat == round.player:
        round.rulebook.own_effects[round.discards[-1]](round)
    else:
        round.ask(round.after(round.seat), JUMP)


JUMP: Final = Phase(
    "jump", _offer_twin, _settle, _decline, "Jump in with the same card?", play_event=Jump.type
)
