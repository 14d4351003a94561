"""Guessing at the hidden cards, using only what one seat knows."""

from collections import Counter
from collections.abc import Iterable, Mapping
from itertools import repeat, starmap
from random import Random

from arena.bot.knowledge import Knowledge
from arena.bot.lacks import (
    Colors,
    ImpossibleHandError,
    Lacks,
    check_seat,
    deal_to_lacking,
    read_lacks,
)
from arena.engine.cards import Card, Cards, in_order, parse_cards, take_away, without
from arena.engine.chance import Chance, sort_by
from arena.engine.play.calling import draw_racers
from arena.engine.round import Round
from arena.engine.table import Table
from arena.rules import rulebook_for

Hands = Mapping[int, str | Iterable[str]]


def guess_round(
    knowledge: Knowledge, phase: str, supposed: Hands, rng: Random, lacks: Lacks | None = None
) -> Round:
    """The round in which the seat is asked in `phase`, with the face-down cards dealt by `rng`."""
    rules, table, seat = knowledge.rules, knowledge.table, knowledge.seat
    hands = place_cards(table, supposed)
    lacking = read_lacks(lacks, hands, rules.edition.colors) if lacks else []
    draw_pile = _deal_the_rest(table, hands, rules.edition.sides[table.side].copies, lacking, rng)

    rulebook = rulebook_for(rules, table.players)
    round = Round(rulebook, Chance(str(rng.getrandbits(128)), "sample"), [], like=table)
    round.hands, round.face_down, round.draw_pile = hands, [0] * table.players, draw_pile
    rulebook.set_secret(round)
    if phase == "uno":
        # Passes in an UNO race are secret, so assume that no other seat has passed yet.
        round.racers = tuple(racer for racer in draw_racers(round) if racer != seat)
    round.ask(seat, rulebook.phases[phase])
    return round


def place_cards(table: Table, supposed: Hands) -> list[list[Card]]:
    """Lists each hand's known cards and then its assumed ones, which count as the newest."""
    hands = [cards.copy() for cards in table.hands]
    for seat, cards in supposed.items():
        check_seat(seat, table.players)
        hand = hands[seat]
        hand += take_away(parse_cards(cards), hand)
        if len(hand) > table.counts[seat]:
            raise ImpossibleHandError(
                f"Seat {seat} holds {table.counts[seat]} cards, so it can't hold "
                f"{' '.join(in_order(hand))}, counting those known to be there."
            )
    return hands


def unplaced_cards(
    table: Table, hands: list[list[Card]], copies: Mapping[Card, Cards]
) -> list[Card]:
    """The cards that are neither in `hands` nor discarded."""
    try:
        return without(copies, *hands, table.discards, table.pile_bottom)
    except ValueError as error:
        raise ImpossibleHandError(str(error)) from None


def _deal_the_rest(
    table: Table,
    hands: list[list[Card]],
    copies: Mapping[Card, Cards],
    lacking: list[Colors],
    rng: Random,
) -> list[Card]:
    """Fills up `hands` from the cards that aren't placed, and returns the others as a draw pile."""
    left = unplaced_cards(table, hands, copies)
    pile = []
    if table.reshuffled:
        # The draw pile can now hold only cards that were among the discards.
        recycled = Counter(left) & Counter(table.reshuffled)
        pile = _shuffled(recycled.elements(), rng)[: table.cards_to_draw]
        left = [*(Counter(left) - Counter(pile)).elements()]
    if any(lacking):
        deal_to_lacking(hands, table.counts, lacking, left, pile, rng)
    pool = _shuffled(left, rng)
    for hand, known, face_down in zip(hands, table.hands, table.face_down, strict=True):
        wanted = len(known) + face_down - len(hand)
        hand += pool[:wanted]
        del pool[:wanted]
    rest = _shuffled(pool + pile, rng) if pile and any(lacking) else pool + pile
    return [*table.pile_bottom, *rest]


def _shuffled(cards: Iterable[Card], rng: Random) -> list[Card]:
    return sort_by(cards, starmap(rng.random, repeat(())))
