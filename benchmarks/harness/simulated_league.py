"""A league held in memory, run by the site's own matchmaker and rater."""

import random
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from itertools import combinations

from uno_arena.ladder.matchmaking import Contender, Need, Quota, choose_opponents, waiting_line
from uno_arena.ladder.rater import rate_match
from uno_arena.ladder.skill import Skill

QUOTA = Quota(placing=600, budget=2000)
GAMES = 100

#: Plays one match between these bots, and returns each game's ranks in the same order.
Play = Callable[[Sequence[int]], Sequence[Sequence[int]]]


class SimulatedLeague:
    """Bots are numbers, and `play` decides their games."""

    def __init__(self, play: Play, seats: int, rng: random.Random) -> None:
        self._play = play
        self._seats = seats
        self._rng = rng
        self._met: dict[int, Counter[int]] = defaultdict(Counter)
        self.field: dict[int, Contender] = {}
        self.games = 0

    def enter(self, bot: int) -> None:
        self.field[bot] = Contender(bot, owner=bot, skill=Skill())

    def matchmade_table(self, *, placing_only: bool = False) -> list[int] | None:
        """The site's next match, or None when it would go idle."""
        field = list(self.field.values())
        line = waiting_line(field, QUOTA, served={})
        if not line or (placing_only and line[0].need is not Need.PLACING):
            return None
        player = line[0].contender
        met = self._met[player.id]
        opponents = choose_opponents(line[0], line, field, met, self._seats - 1, self._rng)
        return [contender.id for contender in (player, *opponents)]

    def random_table(self) -> list[int]:
        return self._rng.sample(list(self.field), self._seats)

    def play(self, table: Sequence[int]) -> None:
        games = self._play(table)
        skills = rate_match([self.field[bot].skill for bot in table], games)
        for bot, skill in zip(table, skills, strict=True):
            played = self.field[bot].games + len(games)
            self.field[bot] = replace(self.field[bot], skill=skill, games=played)
            self._met[bot].update(table)
        self.games += len(games)

    def settle(self, *, placing_only: bool = False) -> None:
        """Plays the matchmaker's matches until it has no more."""
        while table := self.matchmade_table(placing_only=placing_only):
            self.play(table)

    def tau(self, truth: Mapping[int, float]) -> float:
        """Kendall's tau between the ladder's order and the true one."""
        pairs = list(combinations(self.field.values(), 2))
        agree = sum(
            (one.skill.score > other.skill.score) == (truth[one.id] > truth[other.id])
            for one, other in pairs
        )
        return 2 * agree / len(pairs) - 1

    def coverage(self, truth: Mapping[int, float], width: float = 1.0) -> float:
        """The share of all pairs whose interval, scaled by `width`, holds the true difference."""
        pairs = list(combinations(self.field.values(), 2))
        held = 0
        for one, other in pairs:
            low, high = one.skill.lead_over(other.skill)
            error = abs((low + high) / 2 - (truth[one.id] - truth[other.id]))
            held += error <= width * (high - low) / 2
        return held / len(pairs)
