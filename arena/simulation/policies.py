"""The policies that seats play by in a simulation. The kernel has a compiled version."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from numbers import Real
from random import Random
from typing import Any, Final, Literal

from arena.editions import FACES
from arena.engine.cards import Card
from arena.engine.moves import Move
from arena.engine.round import Round
from arena.rules import Rules
from arena.simulation.coverage import kernel_rules
from arena.simulation.kinds import for_each_kind

TRAITS: Final = ("wild", "points", "held", "lacked", "attack", "swap")
"""The features of a play that a policy can give weights to, besides its card's rank."""

_RANKS: Final = frozenset(card.rank for card in FACES)
_FEW_CARDS: Final = 2
_MAX_WEIGHT: Final = 1e9


@dataclass(frozen=True, eq=False)
class Policy:
    """Chooses a fair play if there is one, or else the first move. "first" always takes that."""

    style: Literal["first", "random", "weights"]
    weights: Mapping[str, float] = field(default_factory=dict)

    def choose(self, round: Round, lacks: Sequence[Collection[str | None]], rng: Random) -> Move:
        """`lacks` has the colours that each seat seems to lack."""
        moves = round.moves
        if len(moves) == 1 or self.style == "first":
            return moves[0]
        plays = [move for move in moves if move.card and not move.bluff]
        if len(plays) < 2:
            return plays[0] if plays else moves[0]
        if self.style == "random":
            return rng.choice(plays)
        return self._best_play(round, plays, lacks)

    def _best_play(
        self, round: Round, plays: list[Move], lacks: Sequence[Collection[str | None]]
    ) -> Move:
        weight, rulebook, hands = self.weights.get, round.rulebook, round.hands
        colors = [card.color for card in hands[round.seat]]
        next_seat = round.after(round.seat)
        attack = weight("attack", 0) * (len(hands[next_seat]) <= _FEW_CARDS)

        def merit(play: Move) -> float:
            card = play.card
            assert card
            color = play.color or card.color
            score = self._merit_of_card(card, rulebook.points[card])
            held, lacked = colors.count(color), color in lacks[next_seat]
            score += weight("held", 0) * held + weight("lacked", 0) * lacked
            if attack and rulebook.threats[card].cards:
                score += attack
            if play.target is not None:
                score += weight("swap", 0) * (len(colors) - 1 - len(hands[play.target]))
            return score

        return max(plays, key=merit)

    def _merit_of_card(self, card: Card, points: int) -> float:
        weight = self.weights.get
        wild = 0 if card.color else weight("wild", 0)
        return weight(card.rank, 0) + wild + weight("points", 0) * points

    def compile(self, kernel: Any, rules: Rules, players: int) -> Any:
        """This policy as the kernel takes it, for rules that the kernel covers."""
        return _compile(self, kernel, rules, players)


@lru_cache(maxsize=32)
def _compile(policy: Policy, kernel: Any, rules: Rules, players: int) -> Any:
    by_card = for_each_kind(
        kernel_rules(rules, players), lambda card: policy._merit_of_card(card, rules.points(card))
    )
    by_table = [policy.weights.get(trait, 0) for trait in ("held", "lacked", "attack", "swap")]
    return kernel.Policy(policy.style, by_card, *by_table)


_NAMED: Final = {
    "first": Policy("first"),
    "random": Policy("random"),
    "offensive": Policy(
        "weights", {"held": 1, "wild": -20, "S": 1.5, "+2": 1.5, "H2": 1.5, "swap": 2}
    ),
}


def as_policy(policy: str | Mapping[str, float]) -> Policy:
    """The policy with this name or these weights. Raises ValueError if there is none."""
    if isinstance(policy, str) and policy in _NAMED:
        return _NAMED[policy]
    if not isinstance(policy, Mapping):
        raise ValueError(
            f"policy must be {', '.join(map(repr, _NAMED))} or a dict of weights, "
            f"not {policy!r:.40}."
        )
    for name, weight in policy.items():
        if name not in TRAITS and name not in _RANKS:
            raise ValueError(
                f"A policy can't weigh {name!r:.40}. It weighs a rank, such as 'S' or 'W+4', "
                f"and {', '.join(TRAITS)}."
            )
        if not isinstance(weight, Real) or not -_MAX_WEIGHT <= weight <= _MAX_WEIGHT:
            raise ValueError(f"The weight of {name} must be a number within ±{_MAX_WEIGHT:,.0f}.")
    return _weighing(frozenset((name, float(weight)) for name, weight in policy.items()))


@lru_cache(maxsize=32)
def _weighing(weights: frozenset[tuple[str, float]]) -> Policy:
    return Policy("weights", dict(weights))
