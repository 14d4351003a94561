from arena import Rules
from tests.arena.scenario import deal, deck_of, numbers

OTHERS = ["Y1 Y2", "B1 B2", "G1 G2"]


def jurassic(hands, **given):
    """Every press fires one card."""
    return deal(hands, top="R5", preset="jurassic", launcher_miss=0, launcher_max=1, **given)


def test_the_deck():
    actions = {"S": (2, 20), "H2": (2, 20), "D": (2, 30), "R": (1, 20)}
    wilds = {"W": (4, 50), "WAA": (4, 50), "WH4": (4, 40)}
    assert deck_of("jurassic") == numbers() | actions | wilds
    assert len(Rules("jurassic").deck) == 112


def test_a_draw_presses_the_launcher():
    table = jurassic(["G1 G2", "Y1"], pile="R9")
    table.play("draw")
    assert (table.story, table.seat) == ("draw 0 1 turn, pass 0", 1)


def test_attack_attack_hits_the_chosen_opponent_and_play_goes_on_after_them():
    table = jurassic(["WAA G3 G4", *OTHERS])
    assert {move.target for move in table.round.moves if move.card} == {1, 2, 3}
    table.play("WAA:G>2")
    assert table.story.endswith("draw 2 1 attack-attack, draw 2 1 attack-attack, skip 2")
    assert (table.seat, table.counts) == (3, (2, 2, 4, 2))


def test_attack_attack_cannot_name_a_partner():
    table = jurassic(["WAA G3", *OTHERS], partners=True)
    assert table.moves.startswith("WAA:R>1! WAA:R>3! WAA:Y>1!")


def test_attack_attack_as_a_last_card_hits_the_next_player():
    table = jurassic(["WAA", *OTHERS])
    table.play("WAA:G")
    assert (table.first.winner, table.counts) == (0, (0, 4, 2, 2))


def test_hit_four():
    table = jurassic(["WH4 G3 G4", *OTHERS])
    table.play("WH4:G")
    assert table.story == "play 0 WH4:G, " + "draw 1 1 hit-4, " * 4 + "skip 1"


def test_a_discard_all_takes_its_twin_along():
    table = jurassic(["RD RD R1 G3", *OTHERS])
    table.play("RD!")
    assert (table.hand(0), table.top, table.seat) == ("G3", "RD", 1)
