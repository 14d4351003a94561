"""Many games at once, for `arena.training.BatchEnv`.

Arrays leave as new bytearrays, for numpy to wrap, so no caller's buffer is ever written to.
"""

from typing import Any, Final

import cython

from arena.simulation.kernel.flow import ask
from arena.simulation.kernel.offers import offer
from arena.simulation.kernel.play import apply, make_move
from arena.simulation.kernel.simulating.policy import Policy, choose
from arena.simulation.kernel.table.checks import checked, checked_bytes
from arena.simulation.kernel.table.moves import NO_MOVE, ROUND_OVER, TURN_PHASE
from arena.simulation.kernel.table.pointers import Bytes, Letters
from arena.simulation.kernel.table.rules import NO_LIMIT, Rules
from arena.simulation.kernel.table.state import Round
from arena.simulation.kernel.training.episode import (
    Episode,
    close_round,
    collect_rewards,
    load_episode,
    save_episode,
    start_again,
)
from arena.simulation.kernel.training.faults import take_fault
from arena.simulation.kernel.training.features import observe_round
from arena.simulation.kernel.training.house import HouseBot, house_move, keep_candidates
from arena.simulation.kernel.training.layout import Layout, action_of

MOST_GAMES: Final = 100_000
FLOAT_BYTES: Final = 4


@cython.final
@cython.cclass
class Batch:
    """A game for each seed. Each plays on until it waits for a seat that the caller must move.

    `opponents` have the last seats. Each is a `Policy`, a `HouseBot`, or None if the caller moves
    it. Where a method takes `seats`, that has a bit for each, and it concerns the games that wait
    for one of them. Only with `clues` can observations be rich. The rewards are each round's
    points if `in_points`, and otherwise go by the game's ranks.
    """

    rules: Rules
    layout: Layout
    episodes: tuple[Episode, ...]
    opponents: tuple[Any, ...]
    learners: cython.int
    clues: cython.bint
    in_points: cython.bint
    # How many floats of each game's last observation are kept, which is none until `move_alone`.
    ending_length: cython.int

    def __cinit__(
        self, rules: Rules, seeds: Any, opponents: Any, clues: cython.bint, in_points: cython.bint
    ) -> None:
        self.rules, self.layout, self.clues, self.in_points = rules, Layout(rules), clues, in_points
        self.opponents = tuple(opponents)
        notes = False
        for opponent in self.opponents:
            notes |= type(opponent) is HouseBot
            if opponent is not None and type(opponent) not in (Policy, HouseBot):
                raise TypeError("Each opponent must be a Policy, a HouseBot or None.")
        self.learners = checked("learners", rules.players - len(self.opponents), 1, rules.players)
        size = checked("The number of seeds", len(seeds), 1, MOST_GAMES)
        self.episodes = tuple([Episode(rules, seeds[place], clues, notes) for place in range(size)])
        for episode in self.episodes:
            play_on(self, episode)

    def count_waiting(self, seats: cython.int) -> int:
        return count_waiting_for(self, seats)

    def observe(self, seats: cython.int, rich: cython.bint) -> tuple[bytearray, ...]:
        """The observations as floats, and the masks and the seats to move as bytes."""
        if rich and not self.clues:
            raise ValueError("A rich observation needs a batch that keeps clues.")
        layout: Layout = self.layout
        size: cython.Py_ssize_t = count_waiting_for(self, seats)
        length: cython.Py_ssize_t = layout.rich_length if rich else layout.plain_length
        observations = bytearray(size * length * FLOAT_BYTES)
        masks, to_move = bytearray(size * layout.actions), bytearray(size)
        rows: cython.p_float = floats_in(observations)
        mask: Letters = masks
        seat: Letters = to_move
        place: cython.Py_ssize_t = 0
        episode: Episode
        for episode in self.episodes:
            if waits_for(episode, seats):
                row = cython.cast(cython.p_float, cython.address(rows[place * length]))
                observe_round(episode.round, layout, rich, row)
                for option in range(episode.options):
                    mask[place * layout.actions + episode.actions[option]] = True
                seat[place] = episode.seat
                place += 1
        return observations, masks, to_move

    def list_options(self, seats: cython.int) -> tuple[list[int], ...]:
        """How many moves each game has to choose from, and all their actions in the offers' order.

        `master` considers only some.
        """
        counts, actions = [], []
        episode: Episode
        for episode in self.episodes:
            if waits_for(episode, seats):
                counts.append(episode.options)
                for option in range(episode.options):
                    actions.append(episode.actions[option])
        return counts, actions

    def move(self, seats: cython.int, actions: Any) -> None:
        """Takes a byte for each game. Changes nothing unless every action is on offer."""
        size: cython.int = count_waiting_for(self, seats)
        chosen: bytes = checked_bytes("actions", actions, size, 255)
        if len(chosen) != size:
            raise ValueError("There must be an action for each game.")
        action: Bytes = chosen
        place: cython.int = 0
        episode: Episode
        for episode in self.episodes:
            if waits_for(episode, seats):
                if move_for_action(episode, action[place]) == NO_MOVE:
                    raise ValueError(f"Action {action[place]} is not on offer in game {place}.")
                place += 1
        place = 0
        for episode in self.episodes:
            if waits_for(episode, seats):
                episode.joined |= episode.seat < self.learners
                make_move(episode.round, move_for_action(episode, action[place]))
                play_on(self, episode)
                place += 1

    def move_alone(self, actions: Any, fault_penalty: Any, rich: cython.bint) -> None:
        """As `move`, for the only learner, but an action that is not on offer is a fault.

        From now on, `collect_endings` tells how each game ended.
        """
        size: cython.int = len(self.episodes)
        penalty: cython.int = checked("fault_penalty", fault_penalty, 0, 100)
        chosen: bytes = checked_bytes("actions", actions, size, 255)
        if (len(chosen), count_waiting_for(self, 1), self.learners) != (size, size, 1):
            raise ValueError("Each game must wait for its only learner, and have an action.")
        if rich and not self.clues:
            raise ValueError("A rich observation needs a batch that keeps clues.")
        self.ending_length = self.layout.rich_length if rich else self.layout.plain_length
        for place in range(size):
            episode: Episode = self.episodes[place]
            move: cython.int = move_for_action(episode, chosen[place])
            episode.joined = True
            if move == NO_MOVE:
                episode.faults += 1
                take_fault(episode.round, penalty, episode.faults)
            else:
                make_move(episode.round, move)
            play_on(self, episode)

    def collect_endings(self) -> list[Any]:
        """For each game that has ended since the last call: its place, and then its `ending`."""
        endings = []
        for place in range(len(self.episodes)):
            episode: Episode = self.episodes[place]
            if episode.ending is not None:
                endings.append((place, *episode.ending))
                episode.ending = None
        return endings

    def collect(self) -> tuple[bytearray, bytearray]:
        """The rewards since the last call, as floats by game and seat, and which games ended."""
        size: cython.int = len(self.episodes)
        players: cython.int = self.rules.players
        rewards, done = bytearray(size * players * FLOAT_BYTES), bytearray(size)
        reward: cython.p_float = floats_in(rewards)
        ended: Letters = done
        for place in range(size):
            row = cython.cast(cython.p_float, cython.address(reward[place * players]))
            ended[place] = collect_rewards(self.episodes[place], players, row)
        return rewards, done

    def __reduce__(self) -> tuple[Any, ...]:
        setup = (self.rules, [0] * len(self.episodes), self.opponents, self.clues, self.in_points)
        return Batch, setup, [save_episode(episode) for episode in self.episodes]

    def __setstate__(self, states: Any) -> None:
        for episode, state in zip(self.episodes, states, strict=True):
            try:
                load_episode(episode, state)
            finally:
                play_on(self, episode)


@cython.cfunc
def floats_in(data: bytearray) -> cython.p_float:
    return cython.cast(cython.p_float, cython.cast(Letters, data))


@cython.cfunc
def waits_for(episode: Episode, seats: cython.int) -> cython.bint:
    return seats >> episode.seat & 1 != 0


@cython.cfunc
def count_waiting_for(batch: Batch, seats: cython.int) -> cython.int:
    count: cython.int = 0
    episode: Episode
    for episode in batch.episodes:
        count += waits_for(episode, seats)
    return count


@cython.cfunc
def opponent_to_move(batch: Batch, round: Round) -> Any:
    return None if round.seat < batch.learners else batch.opponents[round.seat - batch.learners]


@cython.cfunc
def move_for_action(episode: Episode, action: cython.int) -> cython.int:
    for option in range(episode.options):
        if episode.actions[option] == action:
            return episode.moves[option]
    return NO_MOVE


@cython.cfunc
def keep_ending(batch: Batch, episode: Episode) -> None:
    if batch.ending_length and episode.joined:
        last = bytearray(batch.ending_length * FLOAT_BYTES)
        rich: cython.bint = batch.ending_length > batch.layout.plain_length
        ask(episode.round, 0, TURN_PHASE)  # As a view shows a game that is over.
        observe_round(episode.round, batch.layout, rich, floats_in(last))
        episode.ending = batch.rules.turn_limit != NO_LIMIT and episode.game.turns_left <= 0, last


@cython.cfunc
def play_on(batch: Batch, episode: Episode) -> None:
    """Makes the forced moves and those of the kernel's own opponents, until the caller's turn."""
    round: Round = episode.round
    while True:
        while round.phase == ROUND_OVER:
            close_round(episode, batch.in_points)
            if episode.game.over:
                keep_ending(batch, episode)
                start_again(episode)
        move: cython.int = own_move(batch, episode, round)
        if move == NO_MOVE:
            break
        apply(round, move)
    episode.seat = round.seat
    for option in range(episode.options):
        episode.actions[option] = action_of(batch.layout, round, episode.moves[option])


@cython.cfunc
@cython.inline
def own_move(batch: Batch, episode: Episode, round: Round) -> cython.int:
    """The move that the kernel makes by itself, or else `NO_MOVE`, with the options listed."""
    if round.seat < batch.learners:
        episode.options = offer(round, episode.moves)
        return episode.moves[0] if episode.options == 1 else NO_MOVE
    opponent = opponent_to_move(batch, round)
    if type(opponent) is Policy:
        return choose(round, opponent)
    episode.options = offer(round, episode.moves)
    if episode.options > 1 and type(opponent) is HouseBot:
        move: cython.int = house_move(round, opponent, episode.moves, episode.options)
        if move != NO_MOVE:
            return move
        episode.options = keep_candidates(round, opponent, episode.moves, episode.options)
    return episode.moves[0] if episode.options == 1 else NO_MOVE
