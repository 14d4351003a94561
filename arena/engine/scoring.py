"""What a round is worth, and who wins the game."""

from collections.abc import Collection, Sequence

from arena.engine.options import Options


def side(options: Options, seat: int) -> tuple[int, ...]:
    """The seats that win and lose with `seat`, itself first."""
    return (seat, (seat + 2) % 4) if options.partners else (seat,)


def score(
    options: Options, worths: Sequence[int], winner: int, scores: tuple[int, ...]
) -> tuple[int, tuple[int, ...]]:
    """The round's points and the new scores, given what each seat's hand is worth."""
    winners = side(options, winner)
    left = [0 if seat in winners else worth for seat, worth in enumerate(worths)]
    points = 0 if options.scoring == "rounds" else sum(left)
    new = list(scores)
    if options.scoring == "lowest":
        for seat in range(len(worths)):
            new[seat] += sum(left[member] for member in side(options, seat))
    else:
        for seat in winners:
            new[seat] += 1 if options.scoring == "rounds" else points
    return points, tuple(new)


def rank(options: Options, scores: Sequence[int], forfeited: Collection[int]) -> tuple[int, ...]:
    """Each seat's rank, where 0 is best. Equal scores share one, and forfeits tie for last."""
    sign = 1 if options.scoring == "lowest" else -1
    places = [(1, 0) if seat in forfeited else (0, sign * got) for seat, got in enumerate(scores)]
    return tuple(sum(other < place for other in places) for place in places)
