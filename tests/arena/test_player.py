"""The bot's side of the protocol, as scripted transcripts."""

import time
from types import SimpleNamespace

import pytest

from arena import Card, Move, Rules
from arena.bot.player import NoBotError, Player, find_bot
from arena.engine.choices import CHOICE_FOR, MAX_MOVES, Mistake
from arena.referee.protocol import Briefing
from tests.arena.local import Factory, LocalBot

TOLD = Briefing(Rules(), 2, 0, "key").encode()
TWO_CARDS = b"0 0\nround 0 1;deal 0 2 [0:R1,W];deal 1 2 ?;flip R5;\nturn R1! W:R! W:G! draw"
THREE_CARDS = b"0 0\nround 0 1;deal 0 3 [0:R1,G2,W+4];deal 1 3 ?;flip R5;\nturn R1 draw W+4:G*"
LAST_CARD = b"0 0\nround 0 1;deal 0 1 [0:R1];deal 1 1 ?;flip R5;\nturn R1 draw"


def ask(bot, *batches):
    connection = LocalBot(bot, TOLD)
    for batch in batches:
        connection.ask(batch, 1)
    return [byte for _ in batches for byte in connection.answers()], connection.troubles


@pytest.mark.parametrize(
    ("answer", "choice"), [(Move("W:G!"), 2), ("W:G!", 2), ("draw", 3), (Card("R1"), 0)]
)
def test_a_move_its_notation_and_a_coloured_card_are_all_answers(answer, choice):
    assert ask(lambda view: answer, TWO_CARDS) == ([choice], [])


@pytest.mark.parametrize(
    ("batch", "answer", "troubles"),
    [
        (TWO_CARDS, "R1", ["missed-call"]),
        (TWO_CARDS, Move("R1"), ["missed-call"]),
        (THREE_CARDS, "R1!", ["false-call"]),
        (LAST_CARD, "R1!", []),
    ],
)
def test_notation_can_leave_out_or_add_the_call(batch, answer, troubles):
    choices, told = ask(lambda view: answer, batch)
    assert (choices, [kind for kind, _ in told]) == ([MAX_MOVES], troubles)


class Treacherous:
    def __eq__(self, other):
        raise RuntimeError

    def __repr__(self):
        raise RuntimeError


@pytest.mark.parametrize(
    ("answer", "words"),
    [
        (None, "play returned nothing"),
        ("G9", "'G9' is not on offer. On offer: R1! W:R! W:G! draw."),
        ("draw!", "not on offer"),
        (Card("W"), "W with no colour named"),
        (Card("G9"), "No move on offer plays G9"),
        (0, "type int"),
        pytest.param(Treacherous(), "type Treacherous", id="treacherous"),
    ],
)
def test_anything_else_is_a_fault_with_words_for_the_owner(answer, words):
    choices, [(kind, text)] = ask(lambda view: answer, TWO_CARDS)
    assert (choices, kind) == ([CHOICE_FOR[Mistake.ILLEGAL_MOVE]], "illegal-move")
    assert words in text


def test_an_exception_is_a_fault_with_only_the_bots_own_frames():
    choices, [(kind, text)] = ask(lambda view: 1 / 0, TWO_CARDS)
    assert (choices, kind) == ([CHOICE_FOR[Mistake.EXCEPTION]], "exception")
    assert "ZeroDivisionError" in text
    assert text.count("File ") == 1


def test_an_exception_in_the_constructor_is_a_fault_too():
    assert ask(Factory(lambda: 1 / 0), TWO_CARDS)[0] == [CHOICE_FOR[Mistake.EXCEPTION]]


def test_only_the_marked_moves_of_an_offer_are_bluffs():
    seen = []
    ask(lambda view: seen.extend(move.bluff for move in view.moves), THREE_CARDS)
    assert seen == [False, False, True]


def test_each_game_has_its_own_instance_and_numbers_its_decisions():
    calls = []

    class Bot:
        def play(self, view):
            calls.append((self, connection.player.place))
            return view.moves[0]

    connection = LocalBot(Factory(find_bot(SimpleNamespace(Bot=Bot))), TOLD)
    connection.ask(TWO_CARDS + b"\n" + TWO_CARDS.replace(b"0 0", b"1 7", 1), 2)
    connection.ask(b"0 0\npass 1;\nturn R1! draw", 1)
    bots, places = zip(*calls, strict=True)
    assert places == ((0, 0), (7, 0), (0, 1))
    assert bots[0] is bots[2] is not bots[1]
    assert connection.player.place is None


def test_slow_decisions_are_answered_in_parts():
    def slow(view):
        time.sleep(0.06)
        return view.moves[0]

    player = LocalBot(slow, TOLD).player
    assert list(player.answer(TWO_CARDS + b"\n0 0\n\nturn R1! draw")) == [b"\0", b"\0"]


def test_time_left_is_the_clock_as_the_call_began():
    spent, readings = [0.0], []

    def bot(view):
        time.sleep(0.02)
        spent[0] += 0.02
        readings.append(view.time_left)
        spent[0] += 1
        readings.append(view.time_left)
        return view.moves[0]

    player = Player(
        lambda: bot, TOLD, time_left=lambda asked: 5 + asked - spent[0], on_trouble=print
    )
    list(player.answer(TWO_CARDS))
    assert readings == [pytest.approx(6), pytest.approx(6)]


@pytest.mark.parametrize(
    ("module", "words"),
    [
        (SimpleNamespace(), 'There is no "play"'),
        (SimpleNamespace(play=3), 'There is no "play"'),
        (SimpleNamespace(Bot=object), 'has no "play" method'),
    ],
)
def test_a_module_with_no_bot_is_told_what_to_define(module, words):
    with pytest.raises(NoBotError, match=words):
        find_bot(module)
