"""Many games at once, for `arena.training.BatchEnv`.

Arrays leave as new bytearrays, for numpy to wrap, so no caller's buffer is ever written to.
"""

from typing import Any, Final

import cython

from arena.simulation.kernel.cards import COLORS, NO_COLOR
from arena.simulation.kernel.checks import checked, checked_bytes, checked_list
from arena.simulation.kernel.faults import take_fault
from arena.simulation.kernel.features import (
    Clues,
    apply_and_watch,
    forget_clues,
    observation_length,
    observe_round,
)
from arena.simulation.kernel.flow import end_round, points_left
from arena.simulation.kernel.game import Game, next_round, start_game
from arena.simulation.kernel.moves import MOVES, ROUND_OVER, TURN_PHASE
from arena.simulation.kernel.offers import is_allowed, offer
from arena.simulation.kernel.policy import Policy, choose
from arena.simulation.kernel.rules import LOWEST_SCORING, MAX_PLAYERS, NO_LIMIT, Rules
from arena.simulation.kernel.state import NOBODY, Round, same_side

MOST_GAMES: Final = 100_000
FLOAT_BYTES: Final = 4
FORFEIT: Final = 255


@cython.final
@cython.cclass
class Episode:
    """One of a batch's games, and what each seat has earned in it since the last step."""

    game: Game
    clues: Clues
    earned = cython.declare(cython.float[MAX_PLAYERS])

    def __cinit__(self, rules: Rules, seed: cython.ulonglong) -> None:
        self.game, self.clues = Game(rules, seed), Clues()
        forget_clues(self.clues, rules.players)


@cython.final
@cython.cclass
class Batch:
    """A game for each seed. `opponents` are the policies of the last seats.

    The rewards are each round's points if `in_points`, and otherwise go by the game's ranks.
    """

    rules: Rules
    episodes: tuple[Episode, ...]
    opponents: tuple[Policy, ...]
    learners: cython.int
    rich: cython.bint
    in_points: cython.bint

    def __cinit__(
        self, rules: Rules, seeds: Any, opponents: Any, rich: cython.bint, in_points: cython.bint
    ) -> None:
        self.rules, self.rich, self.in_points = rules, rich, in_points
        self.opponents = tuple(opponents)
        for policy in self.opponents:
            if type(policy) is not Policy:
                raise TypeError("Each opponent must be a Policy.")
        self.learners = checked("learners", rules.players - len(self.opponents), 1, rules.players)
        size = checked("The number of seeds", len(seeds), 1, MOST_GAMES)
        self.episodes = tuple([Episode(rules, seeds[place]) for place in range(size)])
        for episode in self.episodes:
            find_decision(self, episode)

    def step(self, actions: Any) -> tuple[bytearray, bytearray]:
        """Takes a byte for each game. Returns rewards as floats by game and seat, and `done`."""
        size: cython.int = len(self.episodes)
        players: cython.int = self.rules.players
        chosen: bytes = checked_bytes("actions", actions, size, MOVES - 1)
        if len(chosen) != size:
            raise ValueError("There must be an action for each game.")
        rewards, done = bytearray(size * players * FLOAT_BYTES), bytearray(size)
        reward: cython.p_float = floats_in(rewards)
        episode: Episode
        for place in range(size):
            episode = self.episodes[place]
            if not is_allowed(episode.game.round, chosen[place]):
                raise ValueError(f"Action {chosen[place]} is not on offer in game {place}.")
        for place in range(size):
            episode = self.episodes[place]
            apply_and_watch(episode.game.round, episode.clues, chosen[place])
            play_on(self, episode)
            for seat in range(players):
                reward[place * players + seat] = episode.earned[seat]
                episode.earned[seat] = 0
            if episode.game.over:
                done[place] = True
                find_decision(self, episode)
        return rewards, done

    def step_alone(self, actions: Any, fault_penalty: Any) -> tuple[bytearray, list[Any]]:
        """As `step`, for seat 0 alone. An action that is not on offer is a fault, or `FORFEIT`.

        Returns its rewards, and for each game that ended: its place, whether it ran out of turns,
        and the last observation.
        """
        size: cython.int = len(self.episodes)
        penalty: cython.int = checked("fault_penalty", fault_penalty, 0, 100)
        chosen: bytes = checked_bytes("actions", actions, size, FORFEIT)
        if len(chosen) != size or self.learners != 1:
            raise ValueError("There must be one learner, and an action for each game.")
        rewards, endings = bytearray(size * FLOAT_BYTES), []
        reward: cython.p_float = floats_in(rewards)
        for place in range(size):
            episode: Episode = self.episodes[place]
            round: Round = episode.game.round
            if chosen[place] == FORFEIT:
                end_round(round, NOBODY)
                episode.game.over, episode.earned[0] = True, 0 if self.in_points else -1
            elif chosen[place] < MOVES and is_allowed(round, chosen[place]):
                apply_and_watch(round, episode.clues, chosen[place])
            elif round.phase != ROUND_OVER:
                take_fault(round, episode.clues, penalty)
            play_on(self, episode)
            reward[place], episode.earned[0] = episode.earned[0], 0
            if episode.game.over:
                last = bytearray(observation_length(self.rules, self.rich) * FLOAT_BYTES)
                round.seat, round.phase = 0, TURN_PHASE  # As a view shows a game that is over.
                observe_round(round, episode.clues, self.rich, floats_in(last))
                cut_short = self.rules.turn_limit != NO_LIMIT and episode.game.turns_left <= 0
                endings.append((place, cut_short, last))
                find_decision(self, episode)
        return rewards, endings

    def observe(self) -> tuple[bytearray, bytearray, bytearray]:
        """The observations as floats, and the masks and the seats to move as bytes."""
        size: cython.int = len(self.episodes)
        length: cython.int = observation_length(self.rules, self.rich)
        observations = bytearray(size * length * FLOAT_BYTES)
        masks, seats = bytearray(size * MOVES), bytearray(size)
        rows: cython.p_float = floats_in(observations)
        moves = cython.declare(cython.uchar[MOVES])
        for place in range(size):
            episode: Episode = self.episodes[place]
            round: Round = episode.game.round
            if round.phase == ROUND_OVER:
                raise ValueError(f"Game {place} has been played from outside the batch.")
            row = cython.cast(cython.p_float, cython.address(rows[place * length]))
            observe_round(round, episode.clues, self.rich, row)
            for offered in range(offer(round, moves)):
                masks[place * MOVES + moves[offered]] = True
            seats[place] = round.seat
        return observations, masks, seats

    def __reduce__(self) -> tuple[Any, ...]:
        setup = (self.rules, [0] * len(self.episodes), self.opponents, self.rich, self.in_points)
        return Batch, setup, [save_episode(episode) for episode in self.episodes]

    def __setstate__(self, states: Any) -> None:
        for episode, state in zip(self.episodes, states, strict=True):
            load_episode(episode, state)


@cython.cfunc
def floats_in(data: bytearray) -> cython.p_float:
    return cython.cast(cython.p_float, cython.cast(cython.p_char, data))


@cython.cfunc
def find_decision(batch: Batch, episode: Episode) -> None:
    """Plays on to a learner's choice, in a new game if need be. Not every game has one."""
    play_on(batch, episode)
    while episode.game.over:
        start_game(episode.game)
        forget_clues(episode.clues, batch.rules.players)
        for seat in range(batch.rules.players):
            episode.earned[seat] = 0
        play_on(batch, episode)


@cython.cfunc
def play_on(batch: Batch, episode: Episode) -> None:
    """Makes forced moves and the opponents', until a learner has a choice or the game is over."""
    moves = cython.declare(cython.uchar[MOVES])
    round: Round = episode.game.round
    while not episode.game.over:
        if round.phase == ROUND_OVER:
            close_round(batch, episode)
        elif offer(round, moves) == 1:
            apply_and_watch(round, episode.clues, moves[0])
        elif round.seat >= batch.learners:
            policy: Policy = batch.opponents[round.seat - batch.learners]
            apply_and_watch(round, episode.clues, choose(round, policy))
        else:
            return


@cython.cfunc
def close_round(batch: Batch, episode: Episode) -> None:
    if batch.in_points and episode.game.round.winner != NOBODY:
        reward_points(episode.game.round, episode.earned)
    next_round(episode.game)
    if not episode.game.over:
        forget_clues(episode.clues, batch.rules.players)
    elif not batch.in_points:
        reward_ranks(episode.game.round, episode.earned)


@cython.cfunc
def reward_points(round: Round, earned: cython.p_float) -> None:
    """Every loser pays the winning side what their hand is worth."""
    prize: cython.double = points_left(round) / (2.0 if round.rules.partners else 1.0)
    for seat in range(round.rules.players):
        earned[seat] += prize if same_side(round, seat, round.winner) else -round.worths[seat]


@cython.cfunc
def reward_ranks(round: Round, earned: cython.p_float) -> None:
    """The share of its opponents that each seat beat, less the share that it lost to."""
    opponents: cython.double = 2 if round.rules.partners else round.rules.players - 1
    for seat in range(round.rules.players):
        lead: cython.int = 0
        for other in range(round.rules.players):
            lead += round.scores[seat] > round.scores[other]
            lead -= round.scores[seat] < round.scores[other]
        earned[seat] = (-lead if round.rules.scoring == LOWEST_SCORING else lead) / opponents


def save_episode(episode: Episode) -> tuple[Any, ...]:
    clues: Clues = episode.clues
    players: cython.int = episode.game.round.rules.players
    return (
        episode.game.__reduce__()[2],
        [[clues.ruled_out[seat][color] for color in range(COLORS + 1)] for seat in range(players)],
        [clues.favorite[seat] for seat in range(players)],
        [episode.earned[seat] for seat in range(players)],
    )


def load_episode(episode: Episode, state: Any) -> None:
    game, ruled_out, favorites, earned = state
    players: cython.int = episode.game.round.rules.players
    favorites = checked_list("favorites", favorites, players, 0, NO_COLOR)
    episode.game.__setstate__(game)
    for seat in range(players):
        episode.clues.favorite[seat], episode.earned[seat] = favorites[seat], earned[seat]
        for color in range(COLORS + 1):
            episode.clues.ruled_out[seat][color] = ruled_out[seat][color]
