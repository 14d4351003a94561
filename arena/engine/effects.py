"""What Skip, Reverse and +2 do, and the swap that several rule sets share."""

from arena.engine.round import Round


def no_effect(round: Round) -> None:
    """For a last card that costs the others nothing."""


def skip(round: Round) -> None:
    round.skip(round.after(round.player))


def reverse(round: Round) -> None:
    round.reverse()
    if round.players == 2:
        skip(round)
    else:
        round.next_turn()


def open_with_reverse(round: Round) -> None:
    """The dealer starts, and play runs towards lower numbers."""
    round.reverse()
    round.start_turn(round.player)


def deal_two(round: Round) -> None:
    if round.pending:
        round.draw_pending(round.after(round.player), "+2", extra=2)
    else:
        round.draw(round.after(round.player), 2, "+2")


def plus_two(round: Round) -> None:
    deal_two(round)
    skip(round)


def swap_hands(round: Round) -> None:
    player, target = round.player, round.played.target
    assert target is not None
    round.journal.append(f"swap {player} {target};")
    round.hand_over({player: target, target: player})
    round.next_turn()
