"""Plays the kernel under all sorts of rules, and spoils one argument or another as it goes.

A crash would take pytest with it, so this is a program. It prints how many calls were answered
and how many refused.
"""

import copy
import math
import random
from collections import Counter

from arena.engine.journal import read_entry
from arena.engine.table import Table
from arena.rules import Rules
from arena.simulation.compiled import load_kernel
from arena.simulation.coverage import DECKS, PLAYED_OPTIONS

kernel = load_kernel()
rng = random.Random(1)
tally = Counter()

NUMBERS = [*range(-2, 12), 53, 67, 68, 69, 107, 108, 112, 119, 120, 168, 169, 255, 256, 1000]
NUMBERS += [2**31 - 1, 2**31, -(2**31), 2**63, 2**64, 10**30]
JUNK = [
    None,
    True,
    "",
    "R5",
    "jump",
    b"",
    b"\xff" * 200,
    bytes(108),
    math.nan,
    math.inf,
    [],
    {},
    object(),
]
SWITCHES = ["challenge", "stacking", "seven_zero", "jump_in", "draw_until_playable", "force_play"]
PHASES = ["turn", "drawn", "challenge", "stack", "jump", "uno", "color", "roulette", "over"]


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
    # The kernel is also given options that an edition refuses.
    for name in SWITCHES:
        options[name] = rng.random() < 0.5
    options |= {
        "partners": players == 4 and rng.random() < 0.5,
        "hand_size": rng.choice([1, 7, 107 // players]),
        "opening_wild": rng.choice(["return", "choose"]),
        "scoring": rng.choice(["winner", "lowest"]),
        "false_uno_limit": None,
        "false_uno_penalty": 20,
    }
    return perhaps_spoilt(kernel.Rules, rng.choice(DECKS), players, options)


def some_policy():
    weights = [rng.choice([0, 1, -5, math.nan, math.inf]) for _ in range(136)]
    swap = rng.choice([2, math.nan, -math.inf])
    style = rng.choice(["first", "random", "weights"])
    return perhaps_spoilt(kernel.Policy, style, weights, 1, rng.choice([2, math.nan]), 3, swap)


def some_choice(offer):
    return rng.randrange(offer.count(" ")) + 120 * (rng.random() < 0.1)


def play_on(round, steps):
    for _ in range(steps):
        if (offer := kernel.offers(round)) != "over":
            choice = some_choice(offer)
            attempt(kernel.make_choice, round, spoil(choice) if rng.random() < 0.1 else choice)


def simulate_from(rules, state):
    """Hides the other seats' cards, with any lacks, and plays the position out."""
    hands, seat = state["hands"], state["seat"]
    theirs = [b"" if other == seat else hand for other, hand in enumerate(hands)]
    pile = state["pile"] + b"".join(theirs) + state["aside"]
    known = state | {
        "hands": [hand if other == seat else b"" for other, hand in enumerate(hands)],
        "pile": pile,
        "aside": b"",
        "lacks": [rng.choice([0, 0, rng.randrange(256)]) for _ in hands],
    }
    hidden = {
        "face_down": list(map(len, theirs)),
        "aside": len(state["aside"]),
        "recycled": rng.randint(0, len(pile)),
        "bottom": rng.randint(0, 1),
        "judged": rng.randint(0, 9),
        "backs": bytes(rng.choice([back, 68]) for back in state["backs"]),
    }
    if position := perhaps_spoilt(kernel.Position, rules, known, hidden):
        policy, choices = some_policy(), bytes(some_choice(position.offers()) for _ in range(2))
        perhaps_spoilt(lambda *rest: kernel.play_out(*rest, 2, 1), position, choices, policy)
        attempt(kernel.play_out, position, choices, policy, rng.choice([-1, 2**31, None]), 1)
        copy.copy(kernel.guess_round(position, 1))
    return position


def some_opponent():
    points = [rng.choice([0, 20, math.nan]) for _ in range(136)]
    house = perhaps_spoilt(kernel.HouseBot, points, rng.random() < 0.5, rng.random() < 0.5, 8)
    return rng.choice([some_policy(), house, None])


def train(rules, players):
    opponents = [some_opponent() for _ in range(rng.randrange(players))]
    seeds = [rng.getrandbits(64) for _ in range(3)]
    batch = perhaps_spoilt(kernel.Batch, rules, seeds, opponents, rng.random() < 0.8, True)
    for _ in range(5):
        perhaps_spoilt(batch.list_options, -1)
        _, masks, seats = attempt(batch.observe, -1, True) or batch.observe(-1, False)
        width = len(masks) // max(len(seats), 1)
        actions = bytes(masks.index(1, width * game) % width for game in range(len(seats)))
        perhaps_spoilt(batch.move, -1, actions)
        perhaps_spoilt(batch.move_alone, rng.randbytes(3), rng.choice([2, 100]), rng.random() < 0.5)
        batch.collect()
        batch.collect_endings()
        if saved := attempt(batch.__reduce__):
            perhaps_spoilt(batch.__setstate__, saved[2])
    return batch


def referee(rules):
    game = perhaps_spoilt(kernel.RefereedGame, rules, b"seed", rng.randrange(9))
    for _ in range(60):
        if question := attempt(game.question):
            choice = some_choice(question.partition("\n")[2])
            attempt(game.choose, spoil(choice) if rng.random() < 0.1 else choice)
        rng.choice([game.forget_sent, game.count_unsent, game.hash_journal, game.standing])()
    return game


def read(journal):
    reader = perhaps_spoilt(kernel.Reader, read_entry)
    perhaps_spoilt(reader.read, Table(10, 108), journal)
    return reader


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
        attempt(perhaps_spoilt(kernel.Game, rules, b"seed", 1).start)
        game = kernel.Game(rules, seed)
        game.start()
        values = [rules, game, game.round, some_policy(), referee(rules), 0, 1, 2]
        values.append(read("deal 0 1 [0:R5];play 0 R5;draw 1 2 ? turn;pass 1;play 1 W:G;"))
        values.append(train(rules, len(kernel.save_round(game.round)["hands"])))
        for _ in range(5):
            play_on(game.round, rng.choice([0, 3, 40]))
            attempt(game.deal_next)
            perhaps_spoilt(game.__setstate__, game.__reduce__()[2])
            state = kernel.save_round(game.round)
            if state["phase"] != "over" and rng.random() < 0.3:
                state["phase"] = rng.choice(PHASES)
            round = perhaps_spoilt(kernel.load_round, rules, state)
            attempt(some_policy().choose, round)
            values.append(simulate_from(rules, kernel.save_round(round)))
            play_on(round, 10)
        for _ in range(100):
            call_anything(values)
    print(tally["answered"], tally["refused"])


if __name__ == "__main__":
    main()
