"""The `seven_zero` option: a 7 swaps hands, and a 0 passes every hand on."""

from arena.engine.round import Round


def pass_hands_on(round: Round) -> None:
    round.journal.append(f"rotate {round.player};")
    seats = range(round.players)
    round.hand_over({seat: (seat - round.direction) % round.players for seat in seats})
    round.next_turn()
