from arena import Rules
from tests.arena.local import first_move, play
from tests.arena.scenario import deal, deck_of


def test_the_deck_has_no_points():
    assert deck_of("choo-choo") == dict.fromkeys([*"12345", "+1"], (1, 0)) | {"W": (4, 0)}
    assert (len(Rules("choo-choo").deck), Rules("choo-choo").hand_size) == (28, 5)


def test_the_next_player_draws_one_and_loses_the_turn():
    table = deal(["R+1 G1 G2", "Y1", "B1"], top="R5", preset="choo-choo")
    table.play("R+1")
    assert table.story == "play 0 R+1, draw 1 1 +1, skip 1"


def test_the_first_player_names_the_colour_for_an_opening_wild():
    table = deal(["G1 G2", "Y1"], opening="W", preset="choo-choo")
    table.play("color:G")
    assert (table.seat, table.moves) == (0, "G1! G2! draw")


def test_a_game_is_fifteen_rounds_and_most_rounds_won_wins():
    for game in play([first_move] * 2, preset="choo-choo").games:
        assert game.rounds == sum(game.scores) == 15
        assert game.scores[game.ranks.index(0)] >= 8
