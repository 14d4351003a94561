"""Plays matches in this process, over the same messages that a sandbox gets."""

import importlib.util
import random
from collections import deque

from arena.bot.player import Player, find_bot
from arena.editions import DISTINCT_PRESETS
from arena.engine.journal import DECLARED, Logged
from arena.records.record import Record
from arena.referee.leg import briefing, play_leg
from arena.referee.match import Match
from arena.rules import RulesError
from arena.rules.reading import make_rules

# The product's own events and their fields. Some tests declare more.
LOGGED = {
    kind: tuple(declared.audiences)
    for kind, declared in DECLARED.items()
    if issubclass(declared, Logged) and declared.__module__.startswith("arena.")
}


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
    return Factory(find_bot(importlib.import_module(f"arena.house.{name}")))


def load(path):
    spec = importlib.util.spec_from_file_location(f"bot_{path.stem}", path)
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
    return play_out(new_match(len(bots), games, seed, **options), bots)


def play_out(match, bots):
    legs = (play_leg(match, leg, seat_bots(match, leg, bots)) for leg in range(match.legs))
    return Record(match, [game for leg in legs for game in leg])


SWITCHES = ("stacking", "seven_zero", "jump_in", "draw_until_playable", "force_play", "partners")


def random_table(seed):
    """Classic for the first nine seeds, one for each table size; then anything that plays."""
    if seed < 9:
        return seed + 2, {"target": 150}
    rng = random.Random(seed)
    while True:
        options = {name: True for name in SWITCHES if rng.random() < 0.3} | {
            "preset": DISTINCT_PRESETS[seed % len(DISTINCT_PRESETS)],
            "challenge": rng.random() < 0.7,
            "opening_wild": rng.choice(["return", "choose"]),
            "scoring": rng.choice(["winner", "lowest", "rounds"]),
            "rounds": rng.choice([None, 2]),
            "target": 100,
            "hand_size": rng.choice([1, 2, 7, 7, 10, 25]),
            "uno_penalty": rng.choice([0, 2, 4]),
            "fault_penalty": rng.choice([0, 2, 20]),
            "false_uno_limit": rng.choice([0, 1, 1, 2, None]),
            "turn_limit": rng.choice([40, 150, 1500, 1500, None]),
            "keep_penalties": rng.random() < 0.8,
        }
        players = 4 if options.get("partners") else rng.randint(2, 10)
        try:
            make_rules(options).check_players(players)
        except RulesError:
            continue
        return players, options
