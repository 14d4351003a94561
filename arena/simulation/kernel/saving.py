"""A round as plain Python values, which is how a position comes in, and how a round is pickled."""

import copyreg
from typing import Any

import cython

from arena.simulation.kernel.cards import COPIES, DECK_SIZE, KINDS, NO_COLOR
from arena.simulation.kernel.checks import checked, checked_bytes, checked_list
from arena.simulation.kernel.moves import ROUND_OVER
from arena.simulation.kernel.rules import MAX_TURNS, Rules
from arena.simulation.kernel.state import NOBODY, Round, add_card, copy_round, discard


def save_round(round: Round) -> dict[str, Any]:
    """All of a round's state. Cards are bytes, with the pile's top card first."""
    players: cython.int = round.rules.players
    return {
        "hands": [cards_held(round, seat) for seat in range(players)],
        "pile": as_bytes(round.pile, round.pile_top, round.pile_end),
        "discards": as_bytes(round.discards, 0, round.discard_count),
        "racers": as_bytes(round.racers, 0, round.racer_count),
        "phase": round.phase,
        "seat": round.seat,
        "winner": round.winner,
        "player": round.player,
        "direction": round.direction,
        "color": round.color,
        "previous_color": round.previous_color,
        "bluffed": round.bluffed,
        "pending": round.pending,
        "drawn": round.drawn,
        "turns": round.turns,
        "idle_turns": round.idle_turns,
        "max_turns": round.max_turns,
        "luck": round.luck,
        "false_calls": [round.false_calls[seat] for seat in range(players)],
        "scores": [round.scores[seat] for seat in range(players)],
        "lacks": [round.lacks[seat] for seat in range(players)],
    }


def last_shuffle(round: Round) -> bytes:
    """The draw pile as it was last shuffled, so that the plain engine can be dealt the same."""
    return as_bytes(round.pile, 0, min(round.pile_end, DECK_SIZE))


@cython.cfunc
def as_bytes(items: cython.p_uchar, start: cython.int, end: cython.int) -> bytes:
    return items[start:end]  # type: ignore[return-value, index]


def cards_held(round: Round, seat: Any) -> bytes:
    holder: cython.int = checked("seat", seat, 0, round.rules.players - 1)
    return bytes([kind for kind in range(KINDS) for _ in range(round.copies[holder][kind])])


def load_round(rules: Rules, state: Any) -> Round:
    """The round that `save_round` gave this state for. Raises if no round could be in it."""
    round: Round = Round(rules)
    load_cards(round, state)
    load_play(round, state)
    load_seats(round, state)
    return round


def load_into(round: Round, state: Any) -> None:
    """Changes nothing unless all of the state is sound."""
    copy_round(round, load_round(round.rules, state))


@cython.cfunc
def load_cards(round: Round, state: Any) -> object:
    """Every array has room for the whole deck, so it is enough that these cards are the deck."""
    players: cython.int = round.rules.players
    card: cython.uchar
    if len(state["hands"]) != players:
        raise ValueError(f"There must be {players} hands.")
    places = [*[state["hands"][seat] for seat in range(players)], state["pile"], state["discards"]]
    places = [checked_bytes("cards", cards, DECK_SIZE, KINDS - 1) for cards in places]
    deck: bytes = b"".join(places)
    copies = cython.declare(cython.int[KINDS])
    for kind in range(KINDS):
        copies[kind] = 0
    for card in deck:
        copies[card] += 1
    for kind in range(KINDS):
        if copies[kind] != COPIES[kind]:
            raise ValueError("The hands and piles must hold the whole deck, and no more.")
    pile: bytes = places[players]
    discards: bytes = places[players + 1]
    if not discards:
        raise ValueError("There must be a top card.")
    for seat in range(players):
        hand: bytes = places[seat]
        for card in hand:
            add_card(round, seat, card)
    for card in pile:
        round.pile[round.pile_end] = card
        round.pile_end += 1
    for card in discards:
        discard(round, card)
    return None


@cython.cfunc
def load_play(round: Round, state: Any) -> object:
    last_seat: cython.int = round.rules.players - 1
    round.phase = checked("phase", state["phase"], 0, ROUND_OVER)
    if round.phase == 3:
        raise ValueError("The kernel has no jump-in.")
    round.seat = checked(
        "seat", state["seat"], NOBODY if round.phase == ROUND_OVER else 0, last_seat
    )
    round.winner = checked("winner", state["winner"], NOBODY, last_seat)
    round.player = checked("player", state["player"], 0, last_seat)
    round.direction = (-1, 1)[(-1, 1).index(state["direction"])]
    round.color = checked("color", state["color"], 0, NO_COLOR)
    round.previous_color = checked("previous_color", state["previous_color"], 0, NO_COLOR)
    round.bluffed = bool(state["bluffed"])
    round.pending = checked("pending", state["pending"], 0, 1_000_000)
    round.drawn = checked("drawn", state["drawn"], 0, KINDS - 1)
    round.turns = checked("turns", state["turns"], 0, 2 * MAX_TURNS)
    round.idle_turns = checked("idle_turns", state["idle_turns"], -1, last_seat + 1)
    round.max_turns = checked("max_turns", state["max_turns"], 0, MAX_TURNS)
    round.luck = state["luck"]
    racer: cython.uchar
    racers: bytes = checked_bytes("racers", state["racers"], last_seat + 1, last_seat)
    for racer in racers:
        round.racers[round.racer_count] = racer
        round.racer_count += 1
    return None


@cython.cfunc
def load_seats(round: Round, state: Any) -> object:
    players: cython.int = round.rules.players
    false_calls = checked_list("false_calls", state["false_calls"], players, 0, 1_000_000)
    scores = checked_list("scores", state["scores"], players, 0, 100_000_000)
    lacks = checked_list("lacks", state["lacks"], players, 0, 31)
    for seat in range(players):
        round.false_calls[seat], round.scores[seat] = false_calls[seat], scores[seat]
        round.lacks[seat] = lacks[seat]
    return None


def reduce_round(round: Round) -> tuple[Any, ...]:
    return load_round, (round.rules, save_round(round))


copyreg.pickle(Round, reduce_round)
