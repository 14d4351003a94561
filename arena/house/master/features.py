"""What the network is told about a position.

Colours are put in order of importance, and cards are counted by the part that they play. So what
is learnt about red holds for green, and what is learnt with one deck holds for others like it.
"""

from typing import Any, Final

import numpy as np
from numpy.typing import NDArray

from arena import Rules
from arena.training import observation_parts

from .tallies import Floats, Role, Tallies, Tally

_SEAT_FACTS: Final = ("counts", "lacks_wild", "lacks", "favors")
# Four colours are in play, even in a deck that has more.
_PLACES: Final = np.arange(4, dtype=np.int8)[:, None, None]
# Between whole numbers: no card, at most one, and at most two.
_FEW_CARDS: Final = np.array([[0.5], [1.5], [2.5]], np.float32)
_MANY_CARDS: Final = 20
_MAY_BLUFF: Final = ("W+4", "W+2")
_ROLES_ON_BACKS: Final = [Role.SKIP, Role.SKIP_ALL, Role.DRAW, Role.HEAVY_DRAW, Role.FLIP]


class Features:
    """Turns rows from `afterstates` into the network's inputs.

    Every array here has a column for each position, so that numpy works along long rows in
    training. In play the cost is the number of numpy's calls, so sums are left to matrices.
    """

    def __init__(self, rules: Rules, players: int) -> None:
        self._parts = at = observation_parts(rules, players, rich=True)
        self._tallies = Tallies(rules)
        self._may_bluff = rules.challenge and any(card.rank in _MAY_BLUFF for card in rules.deck)
        self._players = players

        self._start, self._end = at["hand_colors"].start, at["draw_pile"].stop
        # The backs of Flip's cards lie between the table's facts and the clues.
        kept = np.r_[self._start : self._end, at["lacks"].start : at["word"].stop]
        rows: dict[str, NDArray[np.intp]] = {
            name: kept.searchsorted(np.arange(part.start, part.stop)) for name, part in at.items()
        }
        self._rows = {name: slice(each[0], each[-1] + 1) for name, each in rows.items()}
        self._seat_rows = np.hstack([rows[name].reshape(players, -1) for name in _SEAT_FACTS])
        self._colors = colors = len(rows["color"])
        self._seats_so_far = np.tri(players - 1, dtype=np.float32)
        self._earlier_color = np.tri(colors, k=-1, dtype=np.bool_)[:, :, None]

    def __call__(self, positions: Floats) -> Floats:
        """A row of inputs for each position."""
        at, rows, colors, tallies = self._parts, self._rows, self._colors, self._tallies
        facts = np.concatenate(
            [positions[:, self._start : self._end], positions[:, at["lacks"].start :]], axis=1
        ).T.copy()
        in_force = facts[rows["color"]]
        top = tallies.of_cards(positions[:, at["top"]])
        played = top.roles * facts[rows["played"]]
        cards = positions[:, at["hand"]]
        if Role.DISCARD in tallies.roles:
            cards = tallies.without(cards, in_force * played[Role.DISCARD])
        hand, unseen = tallies.of_shares(cards), tallies.of_shares(positions[:, at["unseen"]])
        has_the_color = _total(hand.colors * facts[rows["previous_color"]]) > 0
        bluffs = has_the_color * _total(played[Role.WILD_DRAW :]) * self._may_bluff

        seats = facts[self._seat_rows]
        seats[:, 0] *= _MANY_CARDS
        seats[0, 0] = _total(hand.roles)
        reverses = played[Role.REVERSE] + played[Role.WILD_REVERSE]
        after, before = self._neighbours(seats[1:, 0], abs(facts[rows["direction"]] - reverses))
        given = np.zeros_like(hand.roles)
        if Role.SWAP in tallies.roles:
            chosen = facts[rows["target"]][1:] * played[Role.SWAP]
            passes = played[Role.PASS_ON] * (seats[0, 0] > 0)
            moves = _total(chosen) + passes
            given = hand.roles * moves
            _move_hands(seats, hand, chosen + before * passes, chosen + after * passes)
            # The new hand is taken to be a fair share of the unseen cards.
            share = moves * seats[0, :1] / np.maximum(_total(unseen.roles), 1)
            hand = tallies.split(hand.rows * (1 - moves) + unseen.rows * share)

        held, own_lacks, counts = seats[0, :1], seats[0, 2 : 2 + colors], seats[1:, 0]
        following, preceding = _pick(after, seats[1:]), _pick(before, seats[1:])
        next_count, next_lacks_wild = np.maximum(following[:1], 1), following[1:2]
        next_lacks, next_favors = following[2 : 2 + colors], following[2 + colors :]

        # How the next player's cards are likely to be spread over the colours.
        likely = unseen.colors * (1 - next_lacks)
        likely_wild = unseen.wilds * (1 - next_lacks_wild)
        scale = next_count / (_total(likely) + likely_wild + 1)
        expected = likely * scale
        of_top_rank = _total(top.ranks * unseen.ranks)
        answers = _total(expected * in_force) + (likely_wild + of_top_rank) * scale

        any_held = np.minimum(hand.colors, 1)
        by_color: list[NDArray[Any]] = [
            hand.groups / 2,
            hand.points / 10,
            any_held,
            unseen.colors / 20,
            next_lacks,
            np.exp(-expected),
            next_favors,
            preceding[2 : 2 + colors],
            own_lacks,
        ]
        importance = 100 * in_force + hand.colors + hand.points / 100 + expected / 1000
        importance += np.minimum(unseen.colors, 1) / 100
        overall: list[NDArray[Any]] = [
            hand.roles[1:] / 2,
            hand.roles[:1] < _FEW_CARDS,
            held / 10,
            np.exp(held / -3),
            held < _FEW_CARDS,
            _total(any_held) / 4,
            _total(np.maximum(hand.ranks - 1, 0)) / 2,
            _total(top.ranks * hand.ranks),
            next_count / 10,
            1 / next_count,
            next_count < _FEW_CARDS[1:],
            next_lacks_wild,
            np.exp(-answers),
            1 / np.maximum(preceding[:1], 1),
            # A seat with no cards has been knocked out.
            1 / np.where(counts > 0, counts, _MANY_CARDS).min(0, keepdims=True),
            _total(counts) / np.float32(10 * len(counts)),
            1 / np.maximum(_total(np.minimum(counts, 1)), 1),
            unseen.roles[Role.WILD : Role.WILD_DRAW + 1] / 4,
            unseen.roles[Role.DRAW, None] / 8,
            of_top_rank / 7,
            played,
            bluffs,
            given[Role.SWAP : Role.PASS_ON + 1],
            _total(given[Role.DRAW : Role.HEAVY_DRAW + 1]),
            _total(given[Role.WILD :]),
            2 * facts[rows["pending"]],
            facts[rows["word"]][:3],  # Draw, pass and accept.
            _total(in_force[4:]),  # Flip's dark side.
            self._backs(positions),
        ]
        ordered = self._in_order(np.concatenate(by_color), importance)
        inputs: Floats = np.concatenate([ordered, *overall], dtype=np.float32)
        return inputs.T

    def _neighbours(self, counts: Floats, upwards: Floats) -> tuple[Floats, Floats]:
        """A 1 for the other seat that plays next, and a 1 for the one that plays last."""
        if len(counts) == 1:
            return (np.ones_like(counts),) * 2
        playing = (counts > 0).astype(np.float32)
        so_far = self._seats_so_far @ playing
        above, below = playing * (so_far == 1), playing * (so_far == so_far[-1])
        turned = upwards * (above - below)
        return below + turned, above - turned

    def _backs(self, positions: Floats) -> Floats:
        """What an average rival would hold after a Flip."""
        if "backs" not in self._parts:
            return np.zeros((len(_ROLES_ON_BACKS) + 5, len(positions)), np.float32)
        by_seat = positions[:, self._parts["backs"]].reshape(len(positions), self._players, -1)
        backs = self._tallies.of_shares(by_seat.sum(1) / (self._players - 1))
        return np.concatenate(
            [
                backs.roles[_ROLES_ON_BACKS],
                backs.roles[Role.WILD : Role.WILD_HEAVY_DRAW + 1],
                _total(backs.points) / 20,
                _total(np.minimum(backs.colors, 1)) / 4,
            ]
        )

    def _in_order(self, by_color: Floats, importance: Floats) -> Floats:
        """The rows of the four most important colours, one colour after another."""
        ours, others = importance[:, None], importance[None]
        ahead = (others > ours) | (others == ours) & self._earlier_color
        chosen = (np.add.reduce(ahead, 1, np.int8) == _PLACES).astype(np.float32)
        rows: Floats = np.einsum("pcn,fcn->pfn", chosen, by_color.reshape(-1, *importance.shape))
        return rows.reshape(-1, rows.shape[-1])


def _move_hands(seats: Floats, hand: Tally, giver: Floats, taker: Floats) -> None:
    """Gives the mover's facts to the `taker`, and the `giver`'s to the mover, in place.

    Where these differ, every hand moves on. The giver then gets the taker's, as with three seats.
    """
    own, others = seats[0], seats[1:]
    exact = own.copy()
    exact[1 : 2 + len(hand.colors)] = np.concatenate([hand.wilds, hand.colors]) == 0
    received, displaced = _pick(giver, others), _pick(taker, others)
    own += received - own * _total(giver)
    others += (giver * (1 - taker))[:, None] * (displaced - others)
    others += taker[:, None] * (exact - others)


def _pick(weights: Floats, seats: Floats) -> Floats:
    """The facts of the seat that has a 1."""
    facts: Floats = np.einsum("sn,sfn->fn", weights, seats)
    return facts


def _total(rows: Floats) -> Floats:
    total: Floats = np.add.reduce(rows, keepdims=True)
    return total
