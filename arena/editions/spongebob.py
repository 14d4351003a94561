"""SpongeBob: classic, plus a wild card that makes the shortest hand soak up cards."""

from typing import Annotated, Final

from arena.editions.classic import CLASSIC
from arena.engine.cards import Card, Cards
from arena.engine.edition import Edition, Face, Preset
from arena.engine.journal import Logged, Public, Reason, seen_by
from arena.engine.moves import Moves
from arena.engine.round import Round
from arena.engine.rulebook import ways_to_play
from arena.engine.table import Table

_FOR_ABSORB: Final = Reason("absorb", " for the Absorb")


class Take(Logged):
    """`seat` takes a card from the hand of its neighbour, `target`."""

    type = "take"
    words = "{seat} takes {count} from {target}{cards}."
    callout = "Absorbs"
    seat: Public[int]
    target: Public[int]
    count: Public[int]
    cards: Annotated[Cards | None, seen_by("seat", "target")]

    def apply(self, table: Table) -> None:
        table.pass_cards(self.target, self.seat, self.count, self.cards)


def _offer(round: Round, card: Card) -> Moves:
    """A play names a seat only if it will leave a tie for fewest cards."""
    counts = list(round.counts)
    counts[round.seat] -= 1
    tied = [seat for seat, count in enumerate(counts) if count == min(counts)]
    return ways_to_play(card, _ABSORB, tied if len(tied) > 1 else (), counts[round.seat] == 1)


def _absorb(round: Round) -> None:
    # A penalty since the play may have caused a new tie, which is broken by turn order.
    seats = (*round.others(round.player), round.player)
    taker = min(seats, key=lambda seat: (len(round.hands[seat]), seat != round.played.target))
    others = round.others(taker)
    # With two players, these are the same seat.
    for neighbour in (others[0], others[-1]):
        if len(hand := round.hands[neighbour]) > 1:
            card = round.chance.shuffled("absorb", hand)[0]
            round.announce(Take(taker, neighbour, 1, (card,)))
    round.draw(taker, 1, _FOR_ABSORB)
    round.next_turn()


_ABSORB: Final = Face(
    "WAB",
    "Wild Absorb",
    order=60,
    points=50,
    copies=4,
    words="As Wild, and whoever holds fewest cards takes one from each neighbour and draws one.",
    glyph="M12 3c4 5 6 8 6 12a6 6 0 0 1-12 0c0-4 2-7 6-12z",
    effect=_absorb,
    names_target=True,
    may_target_self=True,
    offer=_offer,
)

SPONGEBOB: Final = Edition((*CLASSIC.faces, _ABSORB))

PRESETS: Final = (
    Preset(
        "spongebob",
        "SpongeBob",
        "Classic with a wild card that makes the shortest hand take three.",
        SPONGEBOB,
        since=3,
    ),
)
