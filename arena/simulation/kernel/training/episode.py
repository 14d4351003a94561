"""One of a batch's games, and what each seat earns in it."""

from typing import Any

import cython

from arena.simulation.kernel.flow import points_left
from arena.simulation.kernel.game import Game, next_round, start_game
from arena.simulation.kernel.table.checks import checked
from arena.simulation.kernel.table.moves import MAX_MOVES
from arena.simulation.kernel.table.rules import LOWEST_SCORING, MAX_PLAYERS, Rules
from arena.simulation.kernel.table.state import NOBODY, Round, same_side, watch, worth_of
from arena.simulation.kernel.table.watchers import Clues, Notes
from arena.simulation.kernel.training.faults import MAX_FAULTS


@cython.final
@cython.cclass
class Episode:
    """A game that starts again whenever it ends."""

    game: Game
    round: Round
    # Whether a learner has moved in this game. One that ends before that is never reported.
    joined: cython.bint
    # How many faults the learner has made in this game.
    faults: cython.int
    # What each seat has earned since its rewards were last collected.
    earned = cython.declare(cython.float[MAX_PLAYERS])
    # Whether a game has ended since then, and what each seat had earned by its end.
    done: cython.bint
    final = cython.declare(cython.float[MAX_PLAYERS])
    # If the batch keeps them: whether that game ran out of turns, and its last observation.
    ending: Any
    # The seat that it waits for, the moves that it has to choose from, and the action for each.
    seat: cython.int
    options: cython.int
    actions = cython.declare(cython.uchar[MAX_MOVES])
    moves = cython.declare(cython.ushort[MAX_MOVES])

    def __cinit__(self, rules: Rules, seed: Any, clues: cython.bint, notes: cython.bint) -> None:
        self.game = Game(rules, seed)
        self.round = self.game.round
        watch(self.round, None, Clues() if clues else None, Notes() if notes else None)
        start_game(self.game)


@cython.cfunc
def close_round(episode: Episode, in_points: cython.bint) -> None:
    """Pays for a round that is over, and deals the next unless the game is over too."""
    round: Round = episode.round
    if episode.faults >= MAX_FAULTS:
        episode.game.over = True
        episode.earned[0] -= not in_points
        return
    if in_points and round.winner != NOBODY:
        reward_points(round, episode.earned)
    next_round(episode.game)
    if episode.game.over and not in_points:
        reward_ranks(round, episode.earned)


@cython.cfunc
def start_again(episode: Episode) -> None:
    round: Round = episode.round
    episode.faults = 0
    if episode.joined:
        episode.final = episode.earned
        episode.joined, episode.done = False, True
    for seat in range(round.rules.players):
        episode.earned[seat] = 0
    if round.lot is not None:
        round.lot.board += 1
    start_game(episode.game)


@cython.cfunc
def collect_rewards(episode: Episode, players: cython.int, rewards: cython.p_float) -> cython.bint:
    """Fills in each seat's reward, and returns whether it was the last of a game."""
    done: cython.bint = episode.done
    for seat in range(players):
        if done:
            rewards[seat] = episode.final[seat]
        else:
            rewards[seat], episode.earned[seat] = episode.earned[seat], 0
    episode.done = False
    return done


@cython.cfunc
def reward_points(round: Round, earned: cython.p_float) -> None:
    """Every loser pays the winning side what their hand is worth."""
    prize: cython.double = points_left(round) / (2.0 if round.rules.partners else 1.0)
    for seat in range(round.rules.players):
        earned[seat] += prize if same_side(round, seat, round.winner) else -worth_of(round, seat)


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


@cython.cfunc
def save_episode(episode: Episode) -> dict[str, Any]:
    clues: Clues = episode.round.clues
    notes: Notes = episode.round.notes
    state = {"game": episode.game.__reduce__()[2], "joined": episode.joined, "done": episode.done}
    state["earned"], state["final"] = episode.earned, episode.final
    state["faults"] = episode.faults
    if clues is not None:
        state["clues"] = clues.hands
    if notes is not None:
        state["color"], state["lacks"] = notes.color, notes.lacks
        state["challenges"], state["unread"] = notes.challenges, notes.unread
    return state


@cython.cfunc
def load_episode(episode: Episode, state: Any) -> object:
    """No clue or note is ever used as an index, so any number will do for one."""
    clues: Clues = episode.round.clues
    notes: Notes = episode.round.notes
    episode.joined, episode.done = state["joined"], state["done"]
    episode.faults = checked("faults", state["faults"], 0, MAX_FAULTS)
    episode.earned = state["earned"]
    episode.final = state["final"]
    if clues is not None:
        clues.hands = state["clues"]
    if notes is not None:
        notes.color = state["color"]
        notes.lacks = state["lacks"]
        notes.challenges = state["challenges"]
        notes.unread = state["unread"]
    # This comes last, so that no Python code runs while the options are those of another round.
    episode.game.__setstate__(state["game"])
    return None
