"""Plays a bot, given as text, against an honest one."""

from textwrap import dedent

from arena.referee.match import Match
from arena.rules import Rules
from sandbox.bundle import Bundle
from sandbox.host.match import play_match
from sandbox.limits import Limits

PLAY = "\ndef play(view):\n    return view.moves[0]\n"
HONEST = Bundle({"bot.py": PLAY.encode()}, "bot.py")


def bundle(source, entry="bot.py", files=None):
    contents = {entry: source, **(files or {})}
    return Bundle(
        {
            name: dedent(content).encode() if isinstance(content, str) else content
            for name, content in contents.items()
        },
        entry,
    )


def duel(backend, bot, *, games=2, on_progress=None, control=None, **limits):
    match = Match("duel", Rules(rounds=1), ("bot", "honest"), games)
    bots = [bundle(bot) if isinstance(bot, str) else bot, HONEST]
    return play_match(
        match, bots, backend, Limits(**limits), on_progress=on_progress, control=control
    )


def report_on(backend, bot, **options):
    return duel(backend, bot, **options).reports[0]
