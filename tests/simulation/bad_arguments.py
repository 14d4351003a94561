"""Plays the kernel under all sorts of rules, and spoils one argument or another as it goes.

A crash would take pytest with it, so this is a program. It prints how many calls were answered
and how many refused.
"""

import copy
import math
import random
from collections import Counter

from arena.rules import Rules
from arena.simulation.compiled import load_kernel
from arena.simulation.coverage import PLAYED_OPTIONS

kernel = load_kernel()
rng = random.Random(1)
tally = Counter()

NUMBERS = [*range(-2, 12), 53, 54, 69, 70, 107, 108, 109, 127, 128, 255, 256, 1000]
NUMBERS += [2**31 - 1, 2**31, -(2**31), 2**63, 2**64, 10**30]
JUNK = [None, True, "", "R5", b"", b"\xff" * 200, bytes(108), math.nan, math.inf, [], {}, object()]


class Fickle(list):
    """Has other items each time that it is asked."""

    def __getitem__(self, place):
        return spoil(super().__getitem__(place))


def spoil(value):
    """Something like `value`, or nothing like it."""
    if rng.random() < 0.1:
        return rng.choice(JUNK)
    if isinstance(value, dict) and value:
        key = rng.choice(list(value))
        return value | {key: spoil(value[key])}
    if isinstance(value, list | tuple) and value:
        items, place = list(value), rng.randrange(len(value))
        changed = [*items[:place], spoil(items[place]), *items[place + 1 :]]
        return rng.choice([changed, changed, changed, items[1:], items * 2, Fickle(items)])
    if isinstance(value, bytes):
        return rng.choice([value[1:], value * 2, value[1:] + bytes([rng.randrange(256)])])
    return rng.choice(NUMBERS)


def attempt(function, *arguments):
    try:
        answer = function(*arguments)
    except Exception:
        tally["refused"] += 1
        return None
    tally["answered"] += 1
    return answer


def perhaps_spoilt(function, *arguments):
    """The answer with one argument spoilt, if the kernel gives one, or else the sound answer."""
    place = rng.randrange(len(arguments))
    spoilt = [*arguments[:place], spoil(arguments[place]), *arguments[place + 1 :]]
    return attempt(function, *spoilt) or attempt(function, *arguments)


def some_rules():
    players = rng.choice([2, 2, 3, 4, 4, 10])
    options = {name: getattr(Rules(), name) for name in PLAYED_OPTIONS}
    for name in ("challenge", "stacking", "draw_until_playable", "force_play"):
        options[name] = rng.random() < 0.5
    options |= {
        "partners": players == 4 and rng.random() < 0.5,
        "hand_size": rng.choice([1, 7, 107 // players]),
        "opening_wild": rng.choice(["return", "choose"]),
        "scoring": rng.choice(["winner", "lowest"]),
        "false_uno_limit": None,
        "false_uno_penalty": 20,
    }
    return perhaps_spoilt(kernel.Rules, players, options)


def some_policy():
    weights = [rng.choice([0, 1, -5, math.nan, math.inf]) for _ in range(54)]
    style = rng.choice(["first", "random", "weights"])
    return perhaps_spoilt(kernel.Policy, style, weights, 1, rng.choice([2, math.nan]), 3)


def play_on(round, steps):
    for _ in range(steps):
        if moves := kernel.offers(round):
            move = rng.choice(moves) + 128 * (rng.random() < 0.1)
            attempt(kernel.make_move, round, spoil(move) if rng.random() < 0.1 else move)


def simulate_from(rules, state):
    """Hides the other seats' cards, with any lacks, and plays the position out."""
    hands, seat = state["hands"], state["seat"]
    hidden = [b"" if other == seat else hand for other, hand in enumerate(hands)]
    pile = state["pile"] + b"".join(hidden)
    known = state | {
        "hands": [hand if other == seat else b"" for other, hand in enumerate(hands)],
        "pile": pile,
        "lacks": [rng.choice([0, 0, rng.randrange(32)]) for _ in hands],
    }
    counts = list(map(len, hidden)), rng.randint(0, len(pile)), rng.randint(0, 9)
    if position := perhaps_spoilt(kernel.Position, rules, known, *counts):
        policy, moves = some_policy(), position.offers()[:2]
        perhaps_spoilt(lambda *rest: kernel.play_out(*rest, 2, 1), position, moves, policy)
        attempt(kernel.play_out, position, moves, policy, rng.choice([-1, 2**31, None]), 1)
        copy.copy(kernel.guess_round(position, 1))
    return position


def train(rules, players):
    opponents = [some_policy() for _ in range(rng.randrange(players))]
    seeds = [rng.getrandbits(64) for _ in range(3)]
    batch = perhaps_spoilt(kernel.Batch, rules, seeds, opponents, rng.random() < 0.5, True)
    for _ in range(5):
        if observed := attempt(batch.observe):
            _, masks, seats = observed
            actions = bytes(masks.index(1, 70 * game) % 70 for game in range(len(seats)))
            perhaps_spoilt(batch.step, actions)
            perhaps_spoilt(batch.step_alone, rng.choice([actions, rng.randbytes(3)]), 2)
        perhaps_spoilt(batch.__setstate__, batch.__reduce__()[2])
    return batch


def call_anything(values):
    """Calls a function, class or method of the binary with whatever there is."""
    owner = rng.choice([kernel, kernel, rng.choice(values)])
    if owner is not kernel and type(owner).__module__ != kernel.__name__:
        return
    function = getattr(owner, rng.choice(dir(owner)), None)
    of_kernel = getattr(function, "__module__", None) == kernel.__name__
    if callable(function) and (of_kernel or owner is not kernel):
        if isinstance(function, type) and rng.random() < 0.3:
            function, values = function.__new__, [function, *values]
        pool = rng.choice([values, values + JUNK + NUMBERS[:14]])
        made = attempt(function, *rng.choices(pool, k=rng.randrange(5)))
        if type(made).__module__ == kernel.__name__:
            values.append(made)


def main():
    for seed in range(300):
        rules = some_rules()
        game = perhaps_spoilt(kernel.Game, rules, seed)
        values = [rules, game, game.round, some_policy(), 0, 1, 2]
        values.append(train(rules, len(kernel.save_round(game.round)["hands"])))
        for _ in range(5):
            play_on(game.round, rng.choice([0, 3, 40]))
            attempt(game.deal_next)
            perhaps_spoilt(game.__setstate__, game.__reduce__()[2])
            round = perhaps_spoilt(kernel.load_round, rules, kernel.save_round(game.round))
            attempt(some_policy().choose, round)
            values.append(simulate_from(rules, kernel.save_round(round)))
            play_on(round, 10)
        for _ in range(100):
            call_anything(values)
    print(tally["answered"], tally["refused"])


if __name__ == "__main__":
    main()
