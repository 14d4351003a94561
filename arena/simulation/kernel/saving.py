"""A round as plain Python values, which is how a position comes in, and how a round is pickled."""

import copyreg
from typing import Any

import cython

from arena.simulation.kernel.drawing import put_out
from arena.simulation.kernel.flip import give_backs
from arena.simulation.kernel.table.cards import KINDS, MOST_CARDS, NO_COLOR, back_of, front_of
from arena.simulation.kernel.table.checks import checked, checked_bytes, checked_list
from arena.simulation.kernel.table.decks import COPIES, DECK_SIZE, NO_MERCY, other_side
from arena.simulation.kernel.table.moves import ROUND_OVER, phase_name
from arena.simulation.kernel.table.rules import MAX_TURNS, Rules
from arena.simulation.kernel.table.state import NOBODY, Round, add_card, copy_round, discard, is_out


def save_round(round: Round) -> dict[str, Any]:
    """All of a round's state. Cards are bytes, with the pile's top card first."""
    players: cython.int = round.rules.players
    return {
        "hands": [cards_held(round, seat) for seat in range(players)],
        "pile": fronts(round.pile, round.pile_top, round.pile_end),
        "discards": fronts(round.discards, 0, round.discard_count),
        "aside": fronts(round.aside, 0, round.aside_count),
        "backs": all_backs(round) if round.rules.sides == 2 else b"",
        "racers": fronts(round.racers, 0, round.racer_count),
        "phase": phase_name(round.phase).decode("ascii"),
        "seat": round.seat,
        "winner": round.winner,
        "player": round.player,
        "target": round.target,
        "cards_left": round.cards_left,
        "direction": round.direction,
        "side": round.side - round.rules.deck,
        "previous_side": round.previous_side - round.rules.deck,
        "color": round.color,
        "previous_color": round.previous_color,
        "bluffed": round.bluffed,
        "pending": round.pending,
        "drawn": round.drawn,
        "turns": round.turns,
        "idle_turns": round.idle_turns,
        "max_turns": round.max_turns,
        "luck": round.luck,
        "out": [is_out(round, seat) for seat in range(players)],
        "false_calls": [round.false_calls[seat] for seat in range(players)],
        "penalty_cards": [round.penalty_cards[seat] for seat in range(players)],
        "scores": [round.scores[seat] for seat in range(players)],
        "lacks": [round.lacks[seat] for seat in range(players)],
    }


@cython.cfunc
def fronts(cards: cython.p_ushort, start: cython.int, end: cython.int) -> bytes:
    return bytes([front_of(cards[place]) for place in range(start, end)])


@cython.cfunc
def backs_of(cards: cython.p_ushort, start: cython.int, end: cython.int) -> bytes:
    return bytes([back_of(cards[place]) for place in range(start, end)])


@cython.cfunc
def cards_held(round: Round, seat: cython.int) -> bytes:
    if round.keeps_order:
        return fronts(round.hands[seat].cards, 0, round.hands[seat].count)
    return bytes([kind for kind in range(KINDS) for _ in range(round.hands[seat].copies[kind])])


@cython.cfunc
def all_backs(round: Round) -> bytes:
    """The backs in the order in which `give_backs` takes them."""
    backs = b""
    for seat in range(round.rules.players):
        backs += backs_of(round.hands[seat].cards, 0, round.hands[seat].count)
    backs += backs_of(round.discards, 0, round.discard_count)
    return backs + backs_of(round.pile, round.pile_top, round.pile_end)[::-1]


def load_round(rules: Rules, state: Any) -> Round:
    """The round that `save_round` gave this state for. Raises if no round could be in it."""
    round: Round = Round(rules)
    round.side = rules.deck + checked("side", state["side"], 0, rules.sides - 1)
    load_cards(round, state)
    load_backs(round, state)
    load_play(round, state)
    load_counts(round, state)
    load_seats(round, state)
    return round


@cython.cfunc
def load_into(round: Round, state: Any) -> object:
    """Changes nothing unless all of the state is sound."""
    copy_round(round, load_round(round.rules, state))
    return None


@cython.cfunc
def check_deck(side: cython.int, cards: bytes) -> object:
    """Every array has room for the whole deck, so it is enough that the cards are the deck."""
    card: cython.uchar
    copies = cython.declare(cython.int[KINDS])
    for kind in range(KINDS):
        copies[kind] = 0
    for card in cards:
        copies[card] += 1
    for kind in range(KINDS):
        if copies[kind] != COPIES[side][kind]:
            raise ValueError("The hands and piles must hold the whole deck, and no more.")
    return None


@cython.cfunc
def load_cards(round: Round, state: Any) -> object:
    players: cython.int = round.rules.players
    card: cython.uchar
    if len(state["hands"]) != players:
        raise ValueError(f"There must be {players} hands.")
    places = [state["hands"][seat] for seat in range(players)]
    places += [state["pile"], state["discards"], state["aside"]]
    places = [checked_bytes("cards", cards, MOST_CARDS, KINDS - 1) for cards in places]
    check_deck(round.side, b"".join(places))
    pile: bytes = places[players]
    discards: bytes = places[players + 1]
    aside: bytes = places[players + 2]
    if not discards:
        raise ValueError("There must be a top card.")
    if aside and round.side != NO_MERCY:
        raise ValueError("No cards are set aside in this edition.")
    for seat in range(players):
        hand: bytes = places[seat]
        for card in hand:
            add_card(round, seat, card)
    for card in pile:
        round.pile[round.pile_end] = card
        round.pile_end += 1
    for card in discards:
        discard(round, card)
    for card in aside:
        round.aside[round.aside_count] = card
        round.aside_count += 1
    return None


@cython.cfunc
def load_backs(round: Round, state: Any) -> object:
    if round.rules.sides == 2:
        given: bytes = checked_bytes("backs", state["backs"], MOST_CARDS, KINDS - 1)
        check_deck(other_side(round.side), given)
        backs = cython.declare(cython.ushort[MOST_CARDS])
        for place in range(DECK_SIZE[round.side]):
            backs[place] = given[place]
        give_backs(round, backs)
    return None


@cython.cfunc
def load_play(round: Round, state: Any) -> object:
    rules: Rules = round.rules
    last_seat: cython.int = rules.players - 1
    phases = [phase_name(phase).decode("ascii") for phase in range(ROUND_OVER + 1)]
    round.phase = phases.index(state["phase"])
    first_seat: cython.int = NOBODY if round.phase == ROUND_OVER else 0
    round.seat = checked("seat", state["seat"], first_seat, last_seat)
    round.winner = checked("winner", state["winner"], NOBODY, last_seat)
    round.player = checked("player", state["player"], 0, last_seat)
    round.target = checked("target", state["target"], NOBODY, last_seat)
    round.direction = (-1, 1)[(-1, 1).index(state["direction"])]
    round.color = checked("color", state["color"], 0, NO_COLOR)
    round.previous_color = checked("previous_color", state["previous_color"], 0, NO_COLOR)
    round.previous_side = rules.deck + checked("A side", state["previous_side"], 0, rules.sides - 1)
    round.bluffed = bool(state["bluffed"])
    round.drawn = checked("drawn", state["drawn"], 0, KINDS - 1)
    round.luck = state["luck"]
    racer: cython.uchar
    racers: bytes = checked_bytes("racers", state["racers"], last_seat + 1, last_seat)
    for racer in racers:
        round.racers[round.racer_count] = racer
        round.racer_count += 1
    return None


@cython.cfunc
def load_counts(round: Round, state: Any) -> object:
    round.cards_left = checked("cards_left", state["cards_left"], 0, MOST_CARDS)
    round.pending = checked("pending", state["pending"], 0, 1_000_000)
    round.turns = checked("turns", state["turns"], 0, 2 * MAX_TURNS)
    round.idle_turns = checked("idle_turns", state["idle_turns"], -1, round.rules.players)
    round.max_turns = checked("max_turns", state["max_turns"], 0, MAX_TURNS)
    return None


@cython.cfunc
def load_seats(round: Round, state: Any) -> object:
    players: cython.int = round.rules.players
    false_calls = checked_list("false_calls", state["false_calls"], players, 0, 1_000_000)
    penalty_cards = checked_list("penalty_cards", state["penalty_cards"], players, 0, 1_000_000)
    scores = checked_list("scores", state["scores"], players, 0, 100_000_000)
    lacks = checked_list("lacks", state["lacks"], players, 0, 255)
    out = checked_list("out", state["out"], players, 0, round.side == NO_MERCY)
    for seat in range(players):
        round.false_calls[seat], round.penalty_cards[seat] = false_calls[seat], penalty_cards[seat]
        round.scores[seat], round.lacks[seat] = scores[seat], lacks[seat]
        if out[seat]:
            if round.hands[seat].count or (seat == round.seat and round.phase != ROUND_OVER):
                raise ValueError("A seat that is out has no cards and no move.")
            put_out(round, seat)
    return None


def reduce_round(round: Round) -> tuple[Any, ...]:
    return load_round, (round.rules, save_round(round))


copyreg.pickle(Round, reduce_round)
