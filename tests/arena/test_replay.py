import pytest

from arena import Move
from arena.editions import DISTINCT_PRESETS, PRESETS
from arena.engine.journal import read_journal
from arena.records.narration import label, narrate
from arena.records.replay import asks, replay
from arena.referee.leg import briefing
from tests.arena.local import LOGGED, LocalBot, play, wayward

NAMES = ["Ada", "{0}", "Cy"]


def played(preset, **options):
    if "opening_wild" not in PRESETS[preset].edition.refuses:
        options["opening_wild"] = "choose"
    return play([wayward] * 3, preset=preset, **options)


@pytest.fixture(scope="module", params=DISTINCT_PRESETS)
def record(request):
    return played(request.param, rounds=3)


def test_there_is_one_position_for_each_event_and_it_shows_every_card(record):
    shown = replay(record, 0)
    events = [event for round in shown.log["rounds"] for event in round["events"]]
    assert [position.event for position in shown.positions] == events
    for position in shown.positions:
        assert tuple(map(len, position.hands)) == position.counts
        cards = sum(position.counts) + position.draw_pile + position.discards + position.aside
        assert cards == len(record.match.rules.deck)
    assert list(shown.positions[-1].scores) == shown.log["scores"]


def test_from_one_seat_other_hands_show_only_at_the_end_of_a_round(record):
    for position in replay(record, 0, seat=1).positions:
        hidden = [hand is None for hand in position.hands]
        assert hidden == ([False] * 3 if position.event["type"] == "end" else [True, False, True])
        assert position.backs[1] is None
        assert {seat for seat, _ in position.decisions} <= {1}
        if position.event["type"] == "draw" and position.event["seat"] != 1:
            assert position.event["cards"] is None


def test_each_decision_is_at_the_event_that_it_led_to(record):
    positions = replay(record, 0).positions
    for seat in range(3):
        numbers = [n for position in positions for who, n in position.decisions if who == seat]
        assert numbers == list(range(len(list(asks(record, 0, seat)))))
    for position in positions:
        if position.event["type"] in ("fault", "challenge", "jump"):
            assert position.decisions[-1][0] == position.event["seat"]


def test_a_bot_asked_again_sees_the_same_and_answers_the_same(record):
    answers = []
    for seat in range(3):
        bot = LocalBot(wayward, briefing(record.match, 0, seat))
        answers.append([b"".join(bot.player.answer(batch))[0] for batch in asks(record, 0, seat)])
    order = [each for position in replay(record, 0).positions for each in position.decisions]
    assert bytes(answers[seat][number] for seat, number in order) == record.games[0].choices


def test_every_kind_of_event_has_a_sentence():
    told = set()
    for preset in DISTINCT_PRESETS:
        record = played(preset, seed=preset, rounds=3)
        for position in (p for index in range(3) for p in replay(record, index).positions):
            sentence = narrate(position.logged, NAMES)
            assert sentence.endswith(".")
            assert "None" not in sentence
            told.add(position.event["type"])
    assert told == set(LOGGED)


@pytest.mark.parametrize(
    ("entry", "sentence"),
    [
        ("play 0 W:G!", "Ada plays Wild, names green and calls UNO."),
        ("draw 2 2 [2:R5,GS] +2", "Cy draws 2 cards for the +2: red 5, green Skip."),
        ("draw 2 1 ? turn", "Cy draws a card."),
        ("catch 0 1", "Ada catches {0} without the call."),
        ("take-back 0 2 4 ?", "Ada takes back 4 cards from Cy for its fouls."),
        ("end 2 1 R1/R0/ 0,0,1", "Cy goes out. The round is worth 1 point."),
    ],
)
def test_sentences(entry, sentence):
    assert narrate(*read_journal(f"{entry};"), NAMES) == sentence


@pytest.mark.parametrize(
    ("move", "words"),
    [
        ("WAA:G>2!", "Play Wild Attack-Attack, name green, choose Cy, call UNO"),
        ("WRO", "Play Wild Roulette"),
        ("color:V", "Name violet"),
        ("dare", "Take the dare"),
    ],
)
def test_a_move_has_words_to_offer_it_by(move, words):
    assert label(Move(move), NAMES) == words
