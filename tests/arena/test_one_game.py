"""A sample and the training environment play the very game that the referee does."""

from itertools import islice
from random import Random

import pytest

from arena.bot.local import GameViews
from arena.engine.moves import with_call
from arena.records.log import decisions
from arena.training.environment import UnoEnv
from tests.arena.local import play, random_table
from tests.arena.scenario import deal

SEEDS = range(8, 68)
BLUFFERS = ("W+4", "W+2", "WC")


def careless(view):
    """Fouls, bluffs and challenges often, so that the rare cases meet."""
    rng = view.rng
    move = rng.choice([each for each in view.moves if each.card in BLUFFERS] or view.moves)
    if rng.random() < 0.01:
        return "nonsense"
    if rng.random() < 0.6:
        return view.moves[0] if rng.random() < 0.7 else move
    return move.removesuffix("!") if move.uno else f"{move}!" if move.card else move


def true_sample(view, round):
    """Given the hands as a bot would give them, and then the luck that is still to come."""
    sample = view.sample(dict(enumerate(round.hands)))
    guessed = sample._round
    assert sorted([*guessed.draw_pile, *guessed.cards_aside]) == sorted(
        [*round.draw_pile, *round.cards_aside]
    )
    guessed.draw_pile, guessed.chance = round.draw_pile.copy(), round.chance.copy()
    guessed.racers, guessed.edition_secret = round.racers, round.edition_secret
    guessed.cards_aside, guessed.discards = round.cards_aside, round.discards.copy()
    guessed.journal.clear()
    assert list(map(sorted, guessed.hands)) == list(map(sorted, round.hands))
    shown = {"receive", "challenge"} if view.rules.seven_zero else {"receive"}
    shown |= {"take"}
    if view.backs[view.seat - 1] or any(event.type in shown for event in view.events):
        # A seat is shown a hand sorted, and the order settles which cards chance takes back.
        # Two-sided cards also need their true backs.
        guessed.hands = [hand.copy() for hand in round.hands]
    return sample


def go_on_together(sample, round, rng, steps):
    round.journal.clear()
    for _ in range(steps):
        assert (sample.seat, sample.moves, sample.over) == (round.seat, round.moves, round.over)
        assert [move.bluff for move in sample.moves] == [move.bluff for move in round.moves]
        if round.over:
            assert (sample.winner, sample.points) == (round.winner, round.points)
            break
        move = rng.choice([*round.moves, *round.moves[:1] * 3])
        if move.card and rng.random() < 0.2:
            move = with_call(move, not move.uno)
        sample.apply(str(move))
        round.phase.settle(round, move)
    assert sample._round.journal == round.journal


@pytest.mark.parametrize("seed", SEEDS)
def test_a_sample_given_the_truth_goes_on_as_the_round_does(seed):
    players, options = random_table(seed)
    record = play([careless] * players, seed=str(seed), **options | {"rounds": 2})
    rng, views = Random(seed), None
    for number, game in enumerate(islice(decisions(record, 0), 250)):
        if game.over:
            break
        views = views or GameViews(game, record.match)
        sample = true_sample(views.view(game.round.seat), game.round)
        go_on_together(sample, game.round.copy(), rng, steps=8 if number % 25 else 300)


@pytest.mark.parametrize("seed", SEEDS)
def test_the_environment_goes_on_as_the_match_does(seed):
    players, options = random_table(seed)
    options |= {"rounds": 2}
    env = UnoEnv(players, options)
    env.reset(seed=seed)
    while not all(env.terminations.values()):
        env.step(careless(env.view(env.agent_selection)))
    match_seed = f"{seed}/{env._dealer._dealt - 1}"
    assert (
        env._episode.game.result() == play([careless] * players, 1, match_seed, **options).games[0]
    )


def test_cards_drawn_since_a_plus_four_are_not_held_against_it_in_a_sample():
    table = deal(["W+4 G5", "Y1 Y2 Y3"], top="R5", pile="R1 R2")
    table.play("W+4:G")
    table.play_for(1, "catch")
    sample = table.view(1).sample({0: "G5 R1 R2"})
    sample.apply("challenge")
    table.play("challenge")
    assert tuple(map(len, sample.hands)) == table.counts == (3, 9)


def test_the_environment_plays_a_card_with_a_false_call_and_judges_the_call():
    env = UnoEnv(rules={"rounds": 1})
    env.reset(seed=1)
    agent = env.agent_selection
    play = env.view(agent).moves[0]
    env.step(f"{play}!")
    events = [(event.type, event.move or event.reason) for event in env.view(agent).events]
    assert events[events.index(("play", f"{play}!")) + 1] == ("draw", "false-uno")
    assert "fault" not in dict(events)


def test_the_environment_renders_the_table_as_the_agent_to_move_sees_it(capsys):
    quiet, returned, printed = (UnoEnv(render_mode=mode) for mode in (None, "ansi", "human"))
    for env in (quiet, returned, printed):
        env.reset(seed=1)
        env.step(env.view(env.agent_selection).moves[0])
    assert quiet.render() is None
    assert returned.render().startswith(repr(returned.view(returned.agent_selection)))
    assert capsys.readouterr().out == f"{returned.render()}\n"
    with pytest.raises(ValueError, match="render_mode must be"):
        UnoEnv(render_mode="rgb")
