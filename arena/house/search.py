"""Tries each play on many guesses at the hidden cards, and makes the one that gains most points.

It plays the round out with `view.simulate`. Under rules that the kernel doesn't cover, the clock
allows too few rounds to learn from, so it looks only a few turns ahead and judges the hands.
"""

from collections.abc import Sequence
from time import process_time

from arena import Card, Move, Sample, View

BATCHES = 4
DEALS_IN_A_BATCH = 100

GUESSES = 10
TURNS_AHEAD = 4

# Each decision adds a little to the clock. Spending only a small share of what is left can never
# run it out, whatever the league's limits: the bot just makes fewer guesses.
SHARE_OF_CLOCK = 1 / 100
RESERVE_SECONDS = 1.0

# How much more each card helps a hand to go out than a number does. These, and the figures in
# `prospects`, `distance` and `stake`, were fitted to rounds between two `offensive` bots.
HELP = {"W+4": 5.3, "W": 2.9, "+2": 2.2, "S": 1.1, "R": 1.1}


def play(view: View) -> Move:
    plays = [move for move in view.moves if move.card and not move.bluff]
    if len(plays) < 2:
        return plays[0] if plays else view.moves[0]
    deadline = process_time() + (view.time_left - RESERVE_SECONDS) * SHARE_OF_CLOCK
    judge = play_rounds_out if view.simulates_fast else look_a_little_ahead
    totals = judge(view, plays, deadline)
    return max(plays, key=totals.__getitem__)


def play_rounds_out(view: View, plays: list[Move], deadline: float) -> dict[Move, float]:
    totals, lacks = dict.fromkeys(plays, 0.0), colors_lacked(view)
    for _ in range(BATCHES):
        if process_time() > deadline:
            break
        try:
            outcomes = view.simulate(DEALS_IN_A_BATCH, plays, lacks=lacks)
        except ValueError:  # The hunch goes against cards that this seat has been shown.
            lacks = {}
            continue
        for move in plays:
            totals[move] += outcomes[move].points
    return totals


def colors_lacked(view: View) -> dict[int, str]:
    """Whoever draws on their turn most likely has none of the colour in force, until a penalty."""
    color = None
    lacks: dict[int, str] = {}
    for event in view.events:
        if event.type in ("flip", "play", "color"):
            color = event.color or (event.card.color if event.card else None)
        elif event.type == "draw" and event.seat is not None and event.seat != view.seat:
            lacks[event.seat] = color if color and event.reason == "turn" else ""
    return lacks


# Without the kernel


def look_a_little_ahead(view: View, plays: list[Move], deadline: float) -> dict[Move, float]:
    next_seat = (view.seat + view.direction) % view.players
    cards, count = likely_cards(view, next_seat)
    totals = dict.fromkeys(plays, 0.0)
    for _ in range(GUESSES):
        if process_time() > deadline:
            break
        try:
            guess = view.sample({next_seat: view.rng.sample(cards, count)})
        except ValueError:  # The hunch goes against cards that this seat has been shown.
            guess = view.sample()
        # Every play meets the same guess, so its luck cancels out of the comparison.
        for move in plays:
            totals[move] += look_ahead(guess.copy(), move, view.seat)
    return totals


def likely_cards(view: View, seat: int) -> tuple[list[Card], int]:
    """Whoever drew had nothing to play. Returns the cards that fit, and how many they hold."""
    color, lacking, count = None, None, 0
    for event in view.events:
        if event.type in ("flip", "play", "color"):
            color = event.color or (event.card.color if event.card else None)
        elif event.type == "draw" and event.seat == seat:
            if event.reason == "turn":
                lacking, count = color, view.counts[seat]
            else:
                count -= event.count or 0
    return [card for card in view.unseen if card.color not in (None, lacking)], max(count, 0)


def look_ahead(guess: Sample, move: Move, seat: int) -> float:
    """Plays on simply, until the round is over or the turn has changed hands a few times."""
    turns = 0
    while True:
        mover = guess.seat
        guess.apply(move)
        if guess.over:
            return guess.points if guess.winner == seat else -guess.points
        turns += guess.seat != mover
        move = simple_move(guess)
        if turns >= TURNS_AHEAD and move != "accept":
            return prospects(guess, seat)


def simple_move(guess: Sample) -> Move:
    """The first on offer, which saves wild cards. One that must go names the longest colour."""
    first = guess.moves[0]
    if not first.color:
        return first
    colors = [card.color for card in guess.hands[guess.seat]]
    namings = [move for move in guess.moves if move.card == first.card]
    return max(namings, key=lambda move: colors.count(move.color))


def prospects(guess: Sample, seat: int) -> float:
    """The points that `seat` can expect to gain on its nearest rival in this round."""
    others = list(guess.hands)
    mine = others.pop(seat)
    if not mine:  # Knocked out, in No Mercy.
        return -250
    theirs = min(filter(None, others), key=len)
    card = guess.moves[0].card
    tempo = 1.3 if card and card.color else 0.77
    odds: float = (distance(theirs) / distance(mine)) ** 2.4
    odds *= tempo if guess.seat == seat else 1 / tempo
    return (odds * stake(theirs, mine) - stake(mine, theirs)) / (odds + 1)


def distance(hand: Sequence[Card]) -> float:
    """How far a hand is from going out."""
    colors = {card.color for card in hand if card.color}
    return max(6.4 + 1.5 * len(colors) + sum([1 - HELP.get(card.rank, 0) for card in hand]), 2)


def stake(loser: Sequence[Card], winner: Sequence[Card]) -> float:
    """What the loser's hand is likely to be worth when the round ends."""
    return 52 + sum([card.points for card in loser]) * (0.17 + 0.14 / len(winner))
