"""Plays matches in this process, over the same messages that a sandbox gets."""

import importlib.util
from collections import deque

from arena.bot.player import Player, find_bot
from arena.house import HOUSE_BOTS
from arena.records.record import Record
from arena.referee.leg import briefing, play_leg
from arena.referee.match import Match
from arena.rules.reading import make_rules


class LocalBot:
    def __init__(self, bot, told, time_left=1.2):
        self.troubles = []
        self.batches = []
        self._replies = deque()
        self.player = Player(
            bot if isinstance(bot, Factory) else lambda: bot,
            told,
            time_left=lambda decisions: time_left,
            on_trouble=lambda kind, text: self.troubles.append((kind, text)),
        )

    def ask(self, batch, decisions):
        self.batches.append(batch)
        self._replies.append(b"".join(self.player.answer(batch)))

    def answers(self):
        return self._replies.popleft()


class Factory:
    """Marks a maker of bots, as opposed to a plain `play` function."""

    def __init__(self, make):
        self._make = make

    def __call__(self):
        return self._make()


def house(name):
    spec = importlib.util.spec_from_file_location(f"house_{name}", HOUSE_BOTS[name])
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return Factory(find_bot(module))


def first_move(view):
    return view.moves[0]


def wayward(view):
    """Makes every kind of move and mistake. It uses only `random()`, which never changes."""
    luck = view.rng.random
    if luck() < 0.004:
        return "nonsense" if luck() < 0.5 else 1 / 0
    move = view.moves[0] if luck() < 0.6 else view.moves[int(luck() * len(view.moves))]
    if move.uno and luck() < 0.4:
        return move.removesuffix("!")
    return f"{move}!" if move.card and not move.uno and luck() < 0.01 else move


def new_match(players, games=None, seed="seed", **options):
    names = tuple(f"bot{n}" for n in range(players))
    return Match(seed, make_rules(options), names, games or players)


def seat_bots(match, leg, bots):
    seating = enumerate(match.seating(leg))
    return [LocalBot(bots[bot], briefing(match, leg, seat)) for seat, bot in seating]


def play(bots, games=None, seed="seed", **options):
    match = new_match(len(bots), games, seed, **options)
    legs = (play_leg(match, leg, seat_bots(match, leg, bots)) for leg in range(match.legs))
    return Record(match, [game for leg in legs for game in leg])
