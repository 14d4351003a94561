"""OpenSpiel's nearest game to Uno, whose rules are compiled C++, driven from Python."""

import random

from uno_workbench.bench.rlcard_peer import rounds_a_second

CRAZY_EIGHTS = "OpenSpiel crazy_eights"


def crazy_eights(seconds: float) -> float:
    """Rounds a second between two random players, who draw only when they must, as ours do."""
    import pyspiel

    settings = {"players": 2, "use_special_cards": True, "reshuffle": True}
    game, choose = pyspiel.load_game("crazy_eights", settings), random.Random().choice
    draw = 52  # Each action below this plays a card.

    def play_round() -> None:
        state = game.new_initial_state()
        while not state.is_terminal():
            # At a chance node these are the cards that may come, which are all as likely.
            actions = state.legal_actions()
            if len(actions) > 1 and actions[0] < draw and actions[-1] == draw:
                actions.pop()
            state.apply_action(choose(actions))

    return rounds_a_second(play_round, seconds)
