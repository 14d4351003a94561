from collections import Counter

from arena import Rules
from tests.arena.scenario import deal


def sponge(hands, **given):
    return deal(hands, top="R5", preset="spongebob", **given)


def test_the_deck():
    assert Counter(Rules("spongebob").deck) - Counter(Rules().deck) == {"WAB": 4}
    assert Rules("spongebob").points("WAB") == 50


def test_the_shortest_hand_takes_from_each_neighbour_and_the_pile_and_no_turn_is_lost():
    table = sponge(["WAB G1 G2 G3", "Y1 Y2 Y3", "B1 B2", "R1 R2 R3"])
    assert table.moves == "WAB:R WAB:Y WAB:G WAB:B draw"
    table.play("WAB:G")
    assert table.story == "play 0 WAB:G, take 2 3 1, take 2 1 1, draw 2 1 absorb"
    assert (table.counts, table.seat, table.color) == ((3, 2, 5, 2), 1, "G")


def test_its_player_settles_a_tie_which_counts_their_own_hand_after_the_play():
    for target, counts in ((0, (5, 1, 2)), (1, (1, 5, 2))):
        table = sponge(["WAB G1 G2", "Y1 Y2", "B1 B2 B3"])
        assert table.moves.startswith("WAB:R>0 WAB:R>1 WAB:Y>0")
        table.play(f"WAB:G>{target}")
        assert table.counts == counts


def test_a_penalty_before_it_takes_effect_counts():
    table = sponge(["WAB G1 G2", "Y1 Y2", "B1 B2 B3"])
    table.play("WAB:G>0!")
    assert table.counts == (5, 5, 2)


def test_a_card_is_taken_by_chance_and_seen_only_by_the_two():
    taken = set()
    for seed in range(20):
        table = sponge(["WAB G1 G2 G3", "Y1", "B1 B2 B3"], seed=str(seed))
        table.play("WAB:G")
        seen = [table.view(seat).events[2].cards for seat in range(3)]
        assert seen[0] is None
        assert seen[1] == seen[2]
        taken.update(seen[1])
    assert taken == {"B1", "B2", "B3"}


def test_nobody_gives_up_a_last_card():
    table = sponge(["WAB G1 G2", "Y1", "B1"])
    table.play("WAB:G>1")
    assert table.counts == (1, 3, 1)


def test_with_two_players_the_one_neighbour_gives_two_but_not_the_last():
    for hand, counts in (("WAB G1 G2 G3 G4", (2, 4)), ("WAB G1 G2", (1, 3))):
        table = sponge([hand, "Y1"])
        table.play("WAB:G")
        assert table.counts == counts


def test_as_a_last_card_it_does_nothing():
    table = sponge(["WAB", "Y1 Y2"])
    table.play("WAB:G")
    assert (table.story, table.scores) == ("play 0 WAB:G, end 0", (3, 0))
