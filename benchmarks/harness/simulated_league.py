"""A league held in memory, run by the site's own matchmaker and fit."""

import random
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from itertools import combinations

import numpy as np

from uno_arena.ladder.fit.fresh_games import games_owed, uncounted_games
from uno_arena.ladder.fit.pairs import Result
from uno_arena.ladder.fit.skills import fit_field, is_small
from uno_arena.ladder.matchmaking import (
    Candidate,
    Contender,
    Need,
    Quota,
    choose_opponents,
    run_off_line,
    waiting_line,
)
from uno_arena.ladder.skill import BETA, Skill

QUOTA = Quota(placing=600, budget=2000)
GAMES = 100
#: The site refits a large field every few seconds. Here, that is after this many matches, after
#: a newcomer's first, and whenever it would go idle. TrueSkill's updates between two fits are left
#: out, since they would take most of the time.
_MATCHES_BETWEEN_FITS = 10

#: Plays one match between these bots, and returns each game's ranks in the same order.
Play = Callable[[Sequence[int]], Sequence[Sequence[int]]]


def student_skill(rng: random.Random) -> float:
    """Draws a skill as in a class: most are close, some weak, and some as bad as random play."""
    centre, spread = rng.choices([(0, 1.2), (-5, 3), (-8, 1)], weights=[5, 1, 1])[0]
    return rng.gauss(centre, spread)


def by_skill(truth: Mapping[int, float], rng: random.Random) -> Play:
    """Decides games as TrueSkill's model says, from one true skill for each bot."""
    luck = np.random.default_rng(rng.getrandbits(64))

    def play(table: Sequence[int]) -> Sequence[Sequence[int]]:
        forms = luck.normal([truth[bot] for bot in table], BETA, (GAMES, len(table)))
        ranks: list[list[int]] = (-forms).argsort().argsort().tolist()
        return ranks

    return play


class SimulatedLeague:
    """Bots are numbers, each with an owner of its own, and `play` decides their games."""

    def __init__(self, play: Play, seats: int, rng: random.Random) -> None:
        self._play = play
        self._seats = seats
        self._rng = rng
        self._met: dict[int, Counter[int]] = defaultdict(Counter)
        self._results: list[Result] = []
        self._fitted_results = 0
        self._fitted_bots: set[int] = set()
        self.field: dict[int, Contender] = {}
        self.games = 0

    def enter(self, bot: int) -> None:
        self.field[bot] = Contender(bot, owner=bot, skill=Skill())

    def retire(self, bot: int) -> None:
        del self.field[bot]
        self.refit()

    def matchmade_table(self, *, placing_only: bool = False) -> list[int] | None:
        """The site's next match, or None when it would go idle."""
        line = self._line(placing_only)
        if not line and self._fitted_results < len(self._results):
            self.refit()
            line = self._line(placing_only)
        return self._table(line) if line else None

    def random_table(self) -> list[int]:
        return self._rng.sample(list(self.field), self._seats)

    def play(self, table: Sequence[int]) -> None:
        """Plays a match, and refits the field if that is due."""
        self.play_unrated(table)
        if (
            is_small(len(self.field), len(self._results) * self._seats)
            or len(self._results) >= self._fitted_results + _MATCHES_BETWEEN_FITS
            or not self._fitted_bots.issuperset(table)
        ):
            self.refit()

    def play_unrated(self, table: Sequence[int]) -> None:
        """Plays a match, and leaves the ratings as they are until the next `refit`."""
        games = self._play(table)
        for bot in table:
            self.field[bot] = replace(self.field[bot], games=self.field[bot].games + len(games))
            self._met[bot].update(table)
        ranks = dict(zip(table, zip(*games, strict=True), strict=True))
        self._results.append(Result.of(len(self._results), ranks))
        self.games += len(games)

    def refit(self) -> None:
        skills, uneven = fit_field(self._results, self.field)
        uncounted = uncounted_games(self._results, self.field)
        quotas = {bot: QUOTA.to_judge(uneven=bot in uneven) for bot in self.field}
        owed = games_owed(self._results, quotas)
        for bot, old in self.field.items():
            games = old.games + old.uncounted - uncounted[bot]
            self.field[bot] = Contender(
                bot,
                owner=bot,
                skill=skills.get(bot, old.skill),
                games=games,
                uncounted=uncounted[bot],
                fresh_target=owed[bot] and games + owed[bot],
                uneven=bot in uneven,
            )
        self._fitted_results, self._fitted_bots = len(self._results), set(skills)

    def settle(self, *, placing_only: bool = False) -> None:
        """Plays the matchmaker's matches until it has no more."""
        while table := self.matchmade_table(placing_only=placing_only):
            self.play(table)

    def run_off(self, budget: int) -> None:
        for _ in range(budget // GAMES):
            if line := run_off_line(list(self.field.values())):
                self.play(self._table(line))
        self.refit()

    def tau(self, truth: Mapping[int, float]) -> float:
        """Kendall's tau between the ladder's order and the true one."""
        ladder = sorted(self.field, key=lambda bot: self.field[bot].skill.score)
        agree = [truth[lower] < truth[upper] for lower, upper in combinations(ladder, 2)]
        return 2 * sum(agree) / len(agree) - 1

    def coverage(self, truth: Mapping[int, float]) -> float:
        """The share of all pairs whose interval holds the true difference."""
        pairs = list(combinations(self.field.values(), 2))
        held = 0
        for one, other in pairs:
            low, high = one.skill.lead_over(other.skill)
            held += low <= truth[one.id] - truth[other.id] <= high
        return held / len(pairs)

    def _line(self, placing_only: bool) -> list[Candidate]:
        line = waiting_line(list(self.field.values()), QUOTA, served={})
        return [] if placing_only and line and line[0].need is not Need.PLACING else line

    def _table(self, line: Sequence[Candidate]) -> list[int]:
        player, field = line[0].contender, list(self.field.values())
        met = self._met[player.id]
        opponents = choose_opponents(line[0], line, field, met, self._seats - 1, self._rng)
        return [contender.id for contender in (player, *opponents)]
