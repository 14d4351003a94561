"""What Skip, Reverse and the drawing cards do."""

from typing import Final

from arena.engine.events import Reverse, Skip
from arena.engine.round import Effect, Round

_REVERSE: Final = Reverse()


def no_effect(round: Round) -> None:
    """For a last card that costs the others nothing."""


def then(first: Effect, second: Effect) -> Effect:
    """Combines two effects into one that runs them in order."""

    def effect(round: Round) -> None:
        first(round)
        second(round)

    return effect


def skip(round: Round) -> None:
    """The next player loses the turn."""
    round.skip(round.after(round.player))


def skip_everyone(round: Round) -> None:
    """Everyone else loses the turn, so the player goes again."""
    for seat in round.others(round.player):
        round.announce(Skip(seat))
    round.start_turn(round.player)


def reverse(round: Round) -> None:
    """Play changes direction. With two players, the other also loses the turn."""
    round.announce(_REVERSE)
    if round.players_left == 2:
        skip(round)
    else:
        round.next_turn()


def open_with_reverse(round: Round) -> None:
    """The dealer starts, and play runs towards lower seats."""
    round.announce(_REVERSE)
    round.start_turn(round.player)


def make_next_draw(round: Round) -> None:
    """The next player draws for the top card and any stack under it, and can't respond."""
    threat = round.threat
    round.draw_pending(round.after(round.player), threat.reason, extra=threat.cards)


draw_and_skip: Final = then(make_next_draw, skip)
