"""`view.simulate`, and `lacks`, with the kernel and without it."""

import copy
import math
import pickle
import random
from collections import Counter, namedtuple

import pytest

from arena import Card, Move, make_view
from arena.bot.local import GameViews
from arena.engine.options import OPTIONS
from arena.engine.play.two_sided import back_of, seen_backs
from arena.rules import Rules
from arena.rules.reading import PRESETS, make_rules
from arena.simulation.coverage import is_covered, kernel_rules
from arena.simulation.kinds import KINDS
from arena.simulation.policies import as_policy
from tests.arena.local import house, new_match, play
from tests.simulation.positions import decisions, first_view

both = pytest.mark.usefixtures("either_engine")
OTHER_PRESETS = ("house", "attack", "flip", "no-mercy")
NO_ANSWERS = [f"{color}{number}" for color in "YG" for number in range(10)]


@both
def test_a_sure_win_is_worth_the_cards_left():
    view = make_view("R5", "R9", [1, 2])
    outcomes = view.simulate(20, hands={1: "W G7"})
    assert list(outcomes) == list(view.moves)
    won = outcomes["R5"]
    assert (won.win_rate, won.points, won.error) == (1, 57, 0)


@both
@pytest.mark.parametrize("scoring", ["winner", "lowest", "rounds"])
def test_a_sure_loss_counts_every_losers_cards_whatever_the_scoring(scoring):
    view = make_view("R5 GS B1", "R9", [3, 1, 1], rules={"scoring": scoring, "rounds": 3})
    lost = view.simulate(5, ["R5"], hands={1: "R2", 2: "Y9"})["R5"]
    assert (lost.win_rate, lost.points) == (0, -30)


@both
def test_a_partner_going_out_is_a_win():
    view = make_view("RS GS B1", "R9", [3, 1, 1, 1], rules={"partners": True})
    won = view.simulate(5, ["RS"], hands={1: "Y3", 2: "R2", 3: "Y9"})["RS"]
    assert (won.win_rate, won.points) == (1, 12)


@both
def test_the_error_is_the_spread_of_the_mean():
    view = make_view("R5", "R9", [1, 1])
    worths = [card.points for card in view.unseen]
    mean = sum(worths) / len(worths)
    deviation = math.sqrt(sum((worth - mean) ** 2 for worth in worths) / len(worths))
    won = view.simulate(900, ["R5"])["R5"]
    assert won.error == pytest.approx(deviation / 30, rel=0.12)
    assert won.points == pytest.approx(mean, abs=4 * won.error)
    assert view.simulate(1)["R5"].error == math.inf


@both
def test_moves_are_whatever_play_may_return():
    view = make_view("R5 R6", "R9", [2, 1])
    outcomes = view.simulate(30, iter([Card("R5"), "R5!", "R6", Move("draw")]), lacks={1: "R"})
    assert list(outcomes) == ["R5!", "R6", "draw"]
    assert all(type(move) is Move for move in outcomes)
    assert list(view.simulate(1, "R5!")) == ["R5!"]
    assert view.simulate(1, []) == {}


@both
def test_a_missed_call_can_be_caught():
    outcomes = make_view("RS R6", "R9", [2, 1]).simulate(200, ["RS!", "RS"])
    assert outcomes["RS!"].win_rate == 1
    assert 0.5 < outcomes["RS"].win_rate < 0.85


@both
def test_a_challenge_pays_against_a_supposed_bluff_and_not_against_a_lack():
    view = make_view("G5", "W+4:G", [1, 2], phase="challenge", previous_color="R")
    assert view.simulate(20, hands={1: "R1"})["challenge"].win_rate == 1
    assert view.simulate(40, lacks={1: "R"})["challenge"].win_rate < 0.6


@both
def test_it_repeats_with_the_views_generator_and_moves_it_on():
    first, second = (make_view("R5 G5 W B2", "R9", seed="s") for _ in range(2))
    answer = first.simulate(10)
    assert answer == second.simulate(10) != first.simulate(10)


@both
def test_the_answer_is_the_same_when_hidden_cards_are_exchanged():
    def answer(exchange):
        match = new_match(3)
        game = match.new_game(0, leg=0)
        round, seat = game.round, game.round.seat
        if exchange:
            one, other = (hand for at, hand in enumerate(round.hands) if at != seat)
            dealt = ",".join(one[:7]), ",".join(other[:7])
            one[:7], other[:7], round.draw_pile[:7] = other[:7], round.draw_pile[:7], one[:7]
            text = "".join(game.journal).replace(dealt[1], ",".join(other[:7]))
            assert text != "".join(game.journal)
            game.journal[:] = [text.replace(dealt[0], ",".join(one[:7]))]
        return GameViews(game, match).view(seat).simulate(10)

    assert answer(exchange=True) == answer(exchange=False)


@both
def test_a_view_in_a_sample_simulates_without_the_samples_hidden_cards():
    answers = []
    for hidden in ("W W W+4", "Y1 Y2 B3"):
        view = make_view("R5 G5 W", "R9", [3, 3]).sample({1: hidden}).view(0)
        view.rng = random.Random(1)
        answers.append(view.simulate(10))
    assert answers[0] == answers[1]


@both
def test_an_authors_weights_decide_how_play_goes_on():
    # After the first Skip, only the second Skip keeps the turn and goes out.
    view = make_view("RS GS R1 G1", "R9", [4, 1])

    def win_rate(policy):
        return view.simulate(5, ["RS"], hands={1: "R2"}, policy=policy)["RS"].win_rate

    assert win_rate({"S": -1}) == win_rate("first") == 0
    assert win_rate({"S": 1}) > 0


def test_the_offensive_policy_is_the_house_bot():
    policy, bot = as_policy("offensive"), house("offensive")()
    for preset in ("classic", *OTHER_PRESETS):
        for round, view in decisions(3, preset=preset, rounds=3):
            assert policy.choose(round, [()] * 3, None) == bot(view)


def in_phase(phase):
    return lambda view, round: view.phase == phase and max(view.counts) <= 4


AGREEING = {
    "turn": (in_phase("turn"), 2, {}, "offensive"),
    "drawn": (in_phase("drawn"), 2, {"force_play": False, "challenge": False}, "random"),
    "challenge": (in_phase("challenge"), 2, {"stacking": True}, "first"),
    "race": (in_phase("uno"), 4, {"partners": True}, {"points": 1, "lacked": 30}),
    "stack": (in_phase("stack"), 3, {"stacking": True}, "offensive"),
    "color": (in_phase("color"), 2, {"opening_wild": "choose", "rounds": 30}, "offensive"),
    "jump": (in_phase("jump"), 3, {"preset": "house"}, "offensive"),
    "launcher": (in_phase("turn"), 2, {"preset": "attack"}, "offensive"),
    "dark side": (
        lambda view, round: view.side and view.phase == "turn" and max(view.counts) <= 3,
        2,
        {"preset": "flip"},
        {"F": 5, "lacked": 1},
    ),
    "knocked out": (
        lambda view, round: view.aside and view.phase == "turn",
        3,
        {"preset": "no-mercy"},
        "random",
    ),
}


@pytest.mark.parametrize("name", AGREEING)
def test_the_kernel_and_the_plain_engine_give_the_same_distribution(kernel, no_kernel, name):
    wanted, players, options, policy = AGREEING[name]
    view = first_view(wanted, players, hand_size=3, **options)
    assert view.simulates_fast
    fast = view.simulate(20_000, view.moves[:2], policy=policy)
    no_kernel()
    assert not view.simulates_fast
    for move, plain in view.simulate(400, view.moves[:2], policy=policy).items():
        assert plain.points == pytest.approx(fast[move].points, abs=4 * plain.error)
        assert plain.win_rate == pytest.approx(fast[move].win_rate, abs=0.09)


@pytest.mark.parametrize("players", [2, 10])
def test_the_kernel_takes_every_position_of_a_game(kernel, monkeypatch, players):
    monkeypatch.delattr("arena.bot.simulating.play_out_plainly")
    for _, view in decisions(players, rounds=3, stacking=True, opening_wild="choose"):
        assert list(view.simulate(1)) == list(view.moves)


@pytest.mark.parametrize("preset", OTHER_PRESETS)
def test_the_kernel_takes_every_position_of_the_other_presets(kernel, monkeypatch, preset):
    monkeypatch.delattr("arena.bot.simulating.play_out_plainly")
    for _, view in decisions(4, preset=preset, rounds=2):
        assert list(view.simulate(1)) == list(view.moves)


@both
def test_a_flip_turns_up_the_backs_that_the_seat_has_seen():
    # The opponent's only card has a dark Wild on its back, so it goes out after any Flip.
    view = make_view("RF R1 G2", "R9", [3, 1], rules="flip", backs={1: "WD"})
    assert view.simulate(30, ["RF"], hands={1: "B3"})["RF"].win_rate == 0
    assert view.simulate(30, ["R1"], hands={1: "B3"})["R1"].win_rate > 0


@both
def test_a_seat_that_is_knocked_out_is_worth_250():
    view = make_view("W+10 R1 R2", "R9", [3, 20], rules="no-mercy")
    knocked_out = view.simulate(9, ["W+10:R"], hands={1: NO_ANSWERS})["W+10:R"]
    assert (knocked_out.win_rate, knocked_out.points) == (1, 250)


@pytest.mark.parametrize("preset", PRESETS)
def test_every_preset_simulates(preset):
    for _, (_, view) in zip(range(8), decisions(2, preset=preset), strict=False):
        color = view.color or view.rules.edition.colors[0]
        for policy in ("random", "offensive", {"attack": 1, "lacked": 1, "points": 0.1}):
            assert list(view.simulate(1, view.moves[:1], policy=policy)) == [view.moves[0]]
        if view.phase == "turn" and not any(
            e.type in ("receive", "challenge", "take", "reveal") for e in view.events
        ):
            hand = view.sample(lacks={1 - view.seat: color}).hands[1 - view.seat]
            assert color not in {card.color for card in hand}


def test_only_rules_that_the_kernel_knows_are_covered(monkeypatch):
    assert is_covered(Rules(stacking=True, fault_penalty=9, keep_penalties=False))
    covered = {preset for preset in PRESETS if is_covered(make_rules({"preset": preset}))}
    assert covered == {"classic", "color-screen", *OTHER_PRESETS}
    # As it would be for an option added to the engine alone.
    monkeypatch.setattr("arena.simulation.coverage.PLAYED_OPTIONS", ("target",))
    assert OPTIONS["stacking"].default is False
    assert not is_covered(Rules(stacking=True))


@pytest.mark.parametrize(("phase", "top"), [("jump", "R5"), ("stack", "R+2")])
def test_a_made_view_that_the_rules_would_never_give_still_simulates(kernel, phase, top):
    view = make_view("R5 G+2 B1", top, phase=phase)
    assert list(view.simulate(2)) == list(view.moves)


@both
@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ({"deals": 0}, "deals must be from 1"),
        ({"deals": 10**30}, "deals must be from 1"),
        ({"moves": ["B1"]}, "not on offer"),
        ({"moves": [None]}, "not on offer"),
        ({"hands": {1: "R5 R5"}}, "already somewhere else"),
        ({"hands": {1: "R1 R2 R3"}}, "holds 2 cards"),
        ({"hands": {3: "R1"}}, "no seat 3"),
        ({"lacks": {-1: "R"}}, "no seat -1"),
        ({"lacks": {1: "red"}}, "not a colour"),
        ({"lacks": {0: "R"}}, "Seat 0 holds R5"),
        ({"lacks": {1: "G"}, "hands": {1: "G1"}}, "Seat 1 holds G1"),
        ({"lacks": {2: "RYGB"}}, "hold 9 unknown cards, and only 8"),
        ({"policy": "defensive"}, "policy must be 'first', 'random', 'offensive' or a dict"),
        ({"policy": len}, "policy must be"),
        ({"policy": {"skip": 1}}, "can't weigh 'skip'"),
        ({"policy": {"S": math.nan}}, "must be a number"),
        ({"policy": {"S": "1"}}, "must be a number"),
    ],
)
def test_a_bad_argument_is_named(arguments, words):
    view = make_view("R5 G2", "R9", [2, 2, 9])
    with pytest.raises(ValueError, match=words):
        view.simulate(**{"deals": 1} | arguments)
    if arguments.keys() <= {"hands", "lacks"}:
        with pytest.raises(ValueError, match=words):
            view.sample(**arguments)


def test_only_the_seat_to_move_simulates():
    with pytest.raises(ValueError, match="seat that is to move"):
        make_view("R5", "R9").sample().view(1).simulate(1)


# Dealing

Guess = namedtuple("Guess", "hands pile aside backs")


@pytest.fixture(params=["sample", "kernel"])
def guess(request, kernel, monkeypatch):
    """Gives the cards of many deals, by `view.sample` or as the kernel makes them."""

    def sampled(view, supposed):
        round = view.sample(**supposed)._round
        places = (*round.hands, round.discards, round.draw_pile)
        backs = [back_of(card) for cards in places for card in cards if view.rules.preset == "flip"]
        return Guess(round.hands, round.draw_pile[::-1], round.cards_aside, backs)

    def guessed(view, position, seed):
        names = kernel_rules(view.rules, view.players).card_names()
        state = kernel.save_round(kernel.guess_round(position, seed))

        def cards(kinds, side=view.side):
            return [Card(names[side * KINDS + kind]) for kind in kinds]

        piles = cards(state["pile"]), cards(state["aside"]), cards(state["backs"], 1 - view.side)
        return Guess(list(map(cards, state["hands"])), *piles)

    def guess(view, count, **supposed):
        if request.param == "sample":
            return [sampled(view, supposed) for _ in range(count)]
        positions = []
        monkeypatch.setattr(
            "arena.bot.simulating.play_out_fast",
            lambda _, made, *rest: positions.append(made) or [],
        )
        view.simulate(1, [], **supposed)
        return [guessed(view, positions[0], seed) for seed in range(count)]

    return guess


@pytest.fixture
def deal(guess):
    return lambda *given, **supposed: [each.hands for each in guess(*given, **supposed)]


def test_the_cards_of_a_seat_that_is_out_are_set_aside(guess):
    view = make_view("R5", "R9", [1, 6, 0], rules="no-mercy", out=[2], aside=25)
    guesses = guess(view, 5)
    for each in guesses:
        assert (len(each.aside), len(each.pile), len(each.hands[2])) == (25, view.draw_pile, 0)
        assert sorted([*each.hands[1], *each.pile, *each.aside]) == list(view.unseen)
    assert len({tuple(each.aside) for each in guesses}) == 5


def test_two_sided_cards_keep_every_back_that_the_seat_has_seen(guess):
    def just_flipped(view, round):
        return view.side and view.phase == "turn" and view.events[-1].type == "receive"

    view = first_view(just_flipped, 2, preset="flip")
    table = view._knowledge.table
    seen = [back for backs in seen_backs(table) for back in backs]
    theirs = range(view.counts[0]) if view.seat else range(view.counts[0], sum(view.counts))
    guesses = guess(view, 20)
    for each in guesses:
        assert sorted(each.backs) == list(view.rules.deck)
        assert sorted(each.backs[place] for place in theirs) == list(view.backs[1 - view.seat])
        for place, back in enumerate(seen):
            assert place in theirs or back in (None, each.backs[place])
        assert (each.pile[-1],) == table.pile_bottom
    assert len({tuple(each.backs[place] for place in theirs) for each in guesses}) > 1


def test_a_seat_can_lack_a_colour_of_the_dark_side(deal):
    view = make_view("P5", "P9", [1, 20], rules="flip")
    colors = {card.color for hands in deal(view, 9, lacks={1: "RT"}) for card in hands[1]}
    assert colors == {"P", "O", "V", None}


def test_a_seat_gets_any_card_but_those_it_lacks_with_equal_chance(deal):
    view = make_view("R5", "R9", [1, 6, 4])
    deals = deal(view, 500, hands={1: "B3"}, lacks={1: "RG"})
    assert all("B3" in hands[1] and tuple(map(len, hands)) == view.counts for hands in deals)
    colors = Counter(card.color for hands in deals for card in hands[1])
    assert colors.keys() == {"Y", "B", None}
    assert colors[None] == pytest.approx(500 * 5 * 8 / 57, rel=0.2)
    reds = sum(card.color == "R" for hands in deals for card in hands[2])
    assert reds == pytest.approx(500 * 4 * 23 / 100, rel=0.15)


def test_a_deal_is_found_when_there_is_only_just_one(deal):
    # Seat 2 needs every blue card and seat 3 every wild one, so seat 1 must leave them.
    view = make_view("R5", "R9", [1, 25, 25, 8])
    for hands in deal(view, 10, lacks={1: "RY", 2: "RYG", 3: "RYGB"}):
        assert [{card.color for card in hand} for hand in hands[1:]] == [{"G"}, {"B"}, {None}]


def test_cards_that_were_not_reshuffled_are_in_the_hands(deal):
    view = first_view(
        lambda view, round: round.reshuffled and view.draw_pile > 5, 3, hand_size=30, rounds=1
    )
    recycled = Counter(view._knowledge.table.reshuffled)
    other = (view.seat + 1) % 3
    for hands in deal(view, 20):
        held = Counter(card for seat in range(3) if seat != view.seat for card in hands[seat])
        assert Counter(view.unseen) - held <= recycled
    color = min("RYGB", key=lambda color: sum(card.color == color for card in view.unseen))
    for hands in deal(view, 20, lacks={other: color}):
        assert tuple(map(len, hands)) == view.counts
        assert color not in {card.color for card in hands[other]}


# Copies

COPIERS = [copy.copy, copy.deepcopy, lambda thing: pickle.loads(pickle.dumps(thing))]


def play_on(sample):
    moves = []
    while not sample.over:
        moves.append((sample.moves[0], sample.view(sample.seat).hand))
        sample.apply(sample.moves[0])
    return moves, sample.winner, sample.points


@pytest.mark.parametrize("copier", COPIERS)
@pytest.mark.parametrize("preset", ["classic", "house", "attack"])
def test_views_and_samples_can_be_copied_in_a_match(copier, preset):
    kept = []

    def bot(view):
        if len(kept) < 6:
            sample = view.sample()
            sample.apply(sample.moves[-1])
            kept.append((copier(view), view.hand, view.events, play_on(copier(sample)), sample))
        return view.moves[0]

    assert play([bot, bot], rounds=1, preset=preset).totals()[0].faults == 0
    assert len(kept) == 6
    for view, hand, events, played, sample in kept:
        assert (view.hand, view.events) == (hand, events)
        assert view.time_left == pytest.approx(1.2)
        assert list(view.simulate(1, view.moves[:1])) == [view.moves[0]]
        assert played == play_on(sample)


@pytest.mark.parametrize("copier", COPIERS[1:])
@pytest.mark.parametrize("preset", ["classic", *OTHER_PRESETS])
def test_the_kernels_games_can_be_copied(kernel, copier, preset):
    rules = make_rules({"preset": preset, "hand_size": 24})
    game, policy = kernel.Game(kernel_rules(rules, 4), 5), kernel.Policy("random")
    game.start()
    for _ in range(12):
        kernel.make_choice(game.round, policy.choose(game.round))
    twins = [(game, policy), (copier(game), copier(policy))]
    for each, its_policy in twins:
        while not each.over:
            while kernel.offers(each.round) != "over":
                kernel.make_choice(each.round, its_policy.choose(each.round))
            each.deal_next()
    assert kernel.save_round(twins[0][0].round) == kernel.save_round(twins[1][0].round)
