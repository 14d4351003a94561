"""A misspelt name gets the same suggestion on every supported Python."""

import pytest

from arena.rules import Rules
from sandbox.bundle import Bundle
from sandbox.host.check import check_bot
from sandbox.limits import Limits


def verdict_on(source, backend):
    bundle = Bundle({"bot.py": source.encode()}, "bot.py")
    return check_bot(bundle, backend, Rules(rounds=1), 2, Limits()).message


@pytest.mark.parametrize(
    ("source", "advice"),
    [
        ("def play(view):\n view.hand[0].colour", "'colour'. Perhaps you meant 'color'."),
        ("def play(view):\n view.hands", "'hands'. Perhaps you meant 'hand'."),
        ("def play(view):\n best = 1\n return bets", "defined. Perhaps you meant 'best'."),
        ("import random\nrandom.choise", "'choise'. Perhaps you meant 'choice'"),
        ("def play(view):\n [m.card.color for m in view.moves]", "test `if move.card:` first"),
    ],
)
def test_the_name_that_was_meant_is_in_the_first_line(bubblewrap, source, advice):
    message = verdict_on(source, bubblewrap)
    assert advice in message.partition("\n")[0]
    assert "Did you mean" not in message


def test_a_name_that_is_like_no_other_gets_no_suggestion(bubblewrap):
    message = verdict_on("def play(view):\n view.banana", bubblewrap)
    assert "no attribute 'banana'" in message
    assert "Perhaps" not in message
