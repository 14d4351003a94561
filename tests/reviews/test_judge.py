"""The judge marks what is plainly wrong, by what the seat knew, and nothing that is in doubt."""

import pytest

from arena import Move, Rules, evaluate, make_view
from arena.editions import DISTINCT_PRESETS
from arena.engine.choices import CHOICE_FOR, Failure
from arena.house import offensive
from arena.records.record import Record
from uno_workbench.judge import review as reviewing
from uno_workbench.judge.bluffs import odds_of_a_bluff
from uno_workbench.judge.chances import Forecast
from uno_workbench.judge.habits import changes_to
from uno_workbench.judge.moves import colors_still_lacked, judge_move
from uno_workbench.judge.positions import Position, position_test
from uno_workbench.judge.review import GameReview, review_game
from uno_workbench.judge.totals import Totals

ONE_ROUND = {"rounds": 1}
RACE = {"phase": "uno", "rules": {"scoring": "rounds", "rounds": 1}}


def played(bots, rules=ONE_ROUND, games=2, seed="judge"):
    return evaluate(bots, games, seed, rules)._record


def drawer(view):
    return "draw" if "draw" in view.moves and len(view.hand) < 12 else view.moves[0]


def bluffer(view):
    return next((move for move in view.moves if move.bluff), None) or offensive.play(view)


@pytest.mark.parametrize(
    ("position", "move", "better", "habit"),
    [
        ({"hand": "R5", "top": "R9", "counts": [1, 2]}, "draw", "R5", "draw"),
        ({"hand": "W G2", "top": "R9", "counts": [2, 3]}, "W:B!", "W:G!", "color"),
        ({"hand": "RS R5", "top": "R9", "counts": [2, 2]}, "R5!", "RS!", "late-action"),
        ({"hand": "R5 R6 R7", "top": "R9", "counts": [3, 2]}, "R5!", None, "call"),
        ({"hand": "R5 B1", "top": "R9", "counts": [2, 1], **RACE}, "pass", "catch", "race"),
    ],
)
def test_a_blunder_is_marked_and_named(position, move, better, habit):
    view = make_view(**position)
    verdict = judge_move(view, Move(move))
    assert verdict.is_mistake
    assert better in (None, verdict.best)
    assert habit in changes_to(view, Move(move))


@pytest.mark.parametrize("seed", "abcde")
def test_a_choice_between_equals_is_not_marked(seed):
    view = make_view("R3 R4 G7 G8 B2", "R9", seed=seed)
    assert [judge_move(view, Move(move)).is_mistake for move in ("R3", "R4")] == [False, False]


def test_a_bluff_is_never_the_better_move():
    view = make_view("W+4 R1 G2", "R9", [3, 1])
    assert not judge_move(view, Move("R1")).best.bluff


@pytest.mark.parametrize("preset", ["classic", "flip"])
def test_a_stranger_is_trusted_and_a_proven_bluffer_is_not(preset):
    def odds_against(rival):
        odds = []

        def watcher(view):
            if view.phase == "challenge" and view.counts[1 - view.seat] > 3:
                odds.append(odds_of_a_bluff(view, 1 - view.seat).chance)
            return offensive.play(view)

        played([watcher, rival], {"preset": preset, "rounds": 40})
        return odds

    honest, sly = odds_against("house:offensive"), odds_against(bluffer)
    assert max(honest) < 1 / 3 < sly[-1]
    assert sly[0] < 1 / 3


def test_a_move_is_judged_the_same_whatever_the_hidden_cards_were():
    view = make_view("R5 RS G2 W", "R9", [4, 3])
    worths = []
    for hidden in ("R1 R2 R3", "B1 W+4 Y+2"):
        seen = view.sample({1: hidden}).view(0)
        seen.rng = make_view("R5", "R9", seed="same").rng
        worths.append(judge_move(seen, Move("R5")).worths)
    assert worths[0] == worths[1]


def test_a_bot_that_throws_its_turns_away_loses_by_play():
    record, totals = played([drawer, "house:master"], {"rounds": 3}), [Totals(), Totals()]
    for index, game in enumerate(record.games):
        review = review_game(record, index)
        for seat, bot in enumerate(record.match.seating(game.leg)):
            totals[bot].add(index, review, [seat])
    bad, good = totals
    assert bad.loss > 3 * good.loss
    assert bad.play == -good.play < 0
    assert bad.margin == pytest.approx(bad.play + bad.luck)


def test_a_review_repeats_and_survives_storage():
    record = played(["house:random", "house:offensive"])
    review = review_game(record, 0)
    assert GameReview.unpack(review.pack()) == review == review_game(record, 0)
    assert review.caveats == []


@pytest.mark.parametrize("preset", DISTINCT_PRESETS)
def test_every_edition_is_reviewed_and_says_where_the_judge_is_weak(preset):
    record = played(["house:offensive"] * 2, {"preset": preset, "rounds": 1})
    review = review_game(record, 0)
    assert all(sum(each.chances) == pytest.approx(1, abs=0.01) for each in review.judgements)
    assert any(each.worths for each in review.judgements)
    is_fast = preset in ("classic", "house", "attack", "flip", "no-mercy")
    assert review.tests_advice == any(each.alternatives for each in review.judgements) == is_fast
    assert any("weak" in each for each in review.caveats) == (not is_fast)
    assert any("rougher" in each for each in review.caveats) == (is_fast and preset != "classic")


def test_a_swap_for_the_larger_hand_is_marked():
    view = make_view("R7 G1 G2 B3 Y4", "R9", [5, 1, 20], rules="house")
    verdict = judge_move(view, Move("R7>2"))
    assert (verdict.best, verdict.is_mistake) == ("R7>1", True)


def test_a_stacked_plus_four_with_a_false_call_is_judged():
    view = make_view("W+4 R1 R2", "W+4:G", phase="challenge", previous_color="R", rules="house")
    assert "W+4:R!" in judge_move(view, Move("W+4:R!")).worths


def test_a_colour_that_a_seat_lacked_is_forgotten_when_its_hand_moves():
    view = make_view("R1 R7 R3 B4", "R9", [4, 2], rules={"seven_zero": True})
    sample = view.sample({1: "G5 G6"})
    for move in ("R1", "draw"):
        sample.apply(move)
    if sample.seat == 1:
        sample.apply("pass")
    assert colors_still_lacked(sample.view(0)) == {1: "R"}
    sample.apply("R7>1")
    assert colors_still_lacked(sample.view(0)) == {}


@pytest.mark.parametrize("preset", DISTINCT_PRESETS)
def test_a_copied_position_offers_the_same_moves_and_fails_on_the_same_choice(preset):
    positions = []

    def noting(view):
        positions.append((position_test(view, view.moves[0], view.moves[-1]), view.moves))
        assert Position.tested_by(positions[-1][0]) == Position.seen_in(view)
        return offensive.play(view)

    record = played([noting, "house:random", "house:random"], {"preset": preset, "rounds": 1}, 3)
    assert not record.totals()[0].faults
    for source, moves in positions:
        offered = []
        names = {"play": lambda view, offered=offered: offered.append(view.moves) or view.moves[0]}
        exec(source, names)
        with pytest.raises(AssertionError):
            names["test_position"]()
        assert offered == [moves], source


def test_a_long_game_says_where_its_review_stops(monkeypatch):
    monkeypatch.setattr(reviewing, "MOST_DECISIONS", 2)
    review = review_game(played(["house:offensive"] * 2), 0)
    assert len(review.judgements) == 2
    assert "first 2 decisions" in review.caveats[0]


@pytest.mark.parametrize(("answer", "kind"), [(lambda: None, "illegal-move"), (abs, "exception")])
def test_a_fault_is_a_mistake_that_counts_as_play(answer, kind):
    class Clumsy:
        asked = 0

        def play(self, view):
            self.asked += 1
            return answer() if self.asked == 1 else offensive.play(view)

    with pytest.warns(RuntimeWarning):
        review = review_game(played([Clumsy, "house:offensive"]), 0)
    (fault,) = [each for each in review.mistakes if each.move == kind]
    own, other = review.accounts
    assert (fault.seat, fault.decision, own.faults) == (0, 0, 1)
    assert fault.loss > 5
    assert own.given_up == pytest.approx(sum(j.loss for j in review.judgements if j.seat == 0))
    assert own.play == pytest.approx(other.given_up - own.given_up)
    assert "assert play(view) in view.moves" in fault.test


@pytest.mark.parametrize("seat", [0, 1])
@pytest.mark.parametrize(
    ("rules", "stake"),
    [({}, 500), ({"scoring": "lowest"}, 500), ({"scoring": "rounds", "rounds": 3}, 300)],
)
def test_a_forfeit_is_a_loss_by_play_whoever_was_ahead(rules, stake, seat):
    match = played(["house:offensive"] * 2, rules).match
    game = match.new_game(0, 0)
    game.advance()
    while not (game.rounds == 2 and game.round.seat == seat):
        game.choose(0)
        game.advance()
    game.choose(CHOICE_FOR[Failure.TIMEOUT])
    result = game.result()
    review = review_game(Record(match, [result]), 0, advise=())
    own, other = review.accounts[seat], review.accounts[1 - seat]
    assert (own.margin, other.margin, own.forfeited) == (-stake, stake, True)
    unit = {"lowest": -1, "rounds": 100}.get(rules.get("scoring"), 1)
    lead = unit * (result.scores[seat] - result.scores[1 - seat])
    assert lead
    assert own.luck == pytest.approx(lead - (other.given_up - own.given_up))
    assert f"losing by {stake} points" in review.caveats[-1]


@pytest.mark.parametrize(
    ("rules", "scores", "favourite"),
    [
        (Rules(), (450, 100), 0),
        (Rules(scoring="lowest"), (450, 100, 300), 1),
        (Rules(scoring="rounds", rounds=5), (0, 2), 1),
        (Rules(partners=True), (100, 400, 100, 400), 1),
    ],
)
def test_level_seats_have_level_chances_and_the_leader_has_more(rules, scores, favourite):
    forecast = Forecast(rules, len(scores))
    level = forecast.between_rounds([0] * len(scores), 0)
    assert level == pytest.approx([level[0]] * len(scores))
    assert forecast.between_rounds(scores, 2)[favourite] > level[0] + 0.2
