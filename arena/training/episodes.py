"""Games for learners on the plain engine: who sits where, and what each seat earns."""

from collections.abc import Mapping, Sequence
from typing import Literal, get_args

from arena.bot.local import GameViews
from arena.bot.view import View
from arena.engine import choices
from arena.engine.game import Game
from arena.engine.round import Round
from arena.engine.scoring import side
from arena.evaluation.bots import BotLike, LoadedBot
from arena.referee.match import Match
from arena.rules import Rules
from arena.rules.reading import as_rules

Reward = Literal["rank", "points"]
Ending = tuple[int, bool, bytes | bytearray]
"""A game's place in its batch, whether it ran out of turns, and its last observation's floats."""


class Setup:
    """What all of an environment's games share. The learners have the first seats."""

    def __init__(
        self,
        players: int,
        rules: Rules | Mapping[str, object] | str,
        reward: Reward,
        opponents: Sequence[BotLike] | None,
    ) -> None:
        self.rules = as_rules(rules)
        self.rules.check_players(players)
        if reward not in get_args(Reward):
            raise ValueError(f'reward must be "rank" or "points", not {reward!r}.')
        opponents = () if opponents is None else opponents
        if isinstance(opponents, str) or not isinstance(opponents, Sequence):
            raise TypeError('opponents is a list of bots, as in ["house:counter"].')
        if len(opponents) >= players:
            raise ValueError(
                f"{len(opponents)} opponents leave no seat for a learner at a table of {players}."
            )
        self.players = players
        self.reward = reward
        self.learners = players - len(opponents)
        self.opponents = [LoadedBot(bot) for bot in opponents]


class Episode:
    """One game. Until it is over, it waits for a learner who has a choice."""

    def __init__(self, setup: Setup, seed: str) -> None:
        match = Match(seed, setup.rules, ("",) * setup.players, games=1)
        # This is set first, so that unpickling loads each opponent's file before its classes.
        self._setup = setup
        self.game: Game = match.new_game(board=0, leg=0)
        self._views = GameViews(self.game, match)
        self._opponents = [bot.start() for bot in setup.opponents]
        self._earned = [0.0] * setup.players
        self._advance()

    @property
    def seat(self) -> int:
        return self.game.round.seat

    def view(self, seat: int) -> View:
        return self._views.view(seat)

    def step(self, answer: object) -> list[float]:
        """Takes what a bot's `play` may return, and gives what each seat has earned by it."""
        self._answer(answer)
        self._advance()
        earned, self._earned = self._earned, [0.0] * self._setup.players
        return earned

    def _advance(self) -> None:
        game, learners = self.game, self._setup.learners
        while not game.over:
            round = game.round
            if not game.has_choice:
                game.take_forced_move()
                self._reward(round)
            elif round.seat >= learners:
                self._answer(self._opponents[round.seat - learners](self.view(round.seat)))
            else:
                break

    def _answer(self, answer: object) -> None:
        round = self.game.round
        try:
            choice = choices.encode(answer, round.moves)
        except choices.IllegalMoveError:
            choice = choices.CHOICE_FOR[choices.Mistake.ILLEGAL_MOVE]
        self.game.choose(choice)
        self._reward(round)

    def _reward(self, round: Round) -> None:
        if self._setup.reward == "rank":
            if self.game.over:
                self._earned = rank_rewards(self._setup.rules, self.game.result().ranks)
        elif round.over:
            self._earned = list(map(float.__add__, self._earned, point_rewards(round)))


def point_rewards(round: Round) -> list[float]:
    """Every loser of a round pays the winning side what their hand is worth."""
    if round.winner is None:
        return [0.0] * round.players
    winners = side(round.options, round.winner)
    paid = [0.0 if seat in winners else float(worth) for seat, worth in enumerate(round.worths)]
    prize = sum(paid) / len(winners)
    return [prize if seat in winners else -worth for seat, worth in enumerate(paid)]


def rank_rewards(rules: Rules, ranks: Sequence[int]) -> list[float]:
    """The share of its opponents that each seat beat, less the share that it lost to."""
    opponents = 2 if rules.partners else len(ranks) - 1
    return [sum((other > rank) - (other < rank) for other in ranks) / opponents for rank in ranks]


class Dealer:
    """Deals the series of games that a seed fixes."""

    def __init__(self, setup: Setup, seed: str) -> None:
        self._setup = setup
        self._seed = seed
        self._dealt = 0

    def deal(self) -> Episode:
        """The next game in which a learner has a choice. Under some rules, not all have one."""
        while True:
            episode = Episode(self._setup, f"{self._seed}/{self._dealt}")
            self._dealt += 1
            if not episode.game.over:
                return episode
