"""Runs `view.simulate` in the compiled kernel if it can, and otherwise in the plain engine."""

from collections.abc import Iterable, Mapping
from functools import partial
from operator import index
from random import Random
from typing import Final

from arena.bot.knowledge import Knowledge
from arena.bot.lacks import Lacks, count_spare, read_lacks
from arena.bot.sampling import Hands, guess_round, place_cards, unplaced_cards
from arena.engine.cards import Card
from arena.engine.choices import decode, encode
from arena.engine.moves import Move, Moves
from arena.referee.protocol import write_offer
from arena.simulation.compiled import load_kernel
from arena.simulation.coverage import kernel_rules
from arena.simulation.fast import make_position, play_out_fast
from arena.simulation.outcomes import Outcome, Totals
from arena.simulation.plain import play_out_plainly
from arena.simulation.policies import as_policy

MAX_DEALS: Final = 10_000_000


def simulate(
    knowledge: Knowledge,
    phase: str,
    offer: Moves,
    rng: Random,
    deals: int,
    moves: Iterable[Move | Card | str] | None,
    supposed: Hands,
    lacks: Lacks,
    policy: str | Mapping[str, float],
) -> dict[Move, Outcome]:
    """The outcome of each of `moves` for a seat that is asked in `phase` to choose from `offer`."""
    if not offer:
        raise ValueError("Only the seat that is to move can simulate.")
    deals = index(deals)
    if not 1 <= deals <= MAX_DEALS:
        raise ValueError(f"deals must be from 1 to {MAX_DEALS:,}.")
    tried = offer if moves is None else _read_moves(moves, offer)
    plays_on = as_policy(policy)
    rules, table = knowledge.rules, knowledge.table
    hands = place_cards(table, supposed)
    lacking = read_lacks(lacks, hands, rules.edition.colors)

    totals: list[Totals] | None = None
    if kernel_rules(rules, table.players):
        kernel, copies = load_kernel(), rules.edition.sides[table.side].copies
        unplaced = unplaced_cards(table, hands, copies)
        if any(lacking):
            owed = [count - len(hand) for count, hand in zip(table.counts, hands, strict=True)]
            count_spare(lacking, owed, unplaced)
        seat = knowledge.seat
        position = make_position(kernel, rules, table, seat, phase, hands, unplaced, lacking)
        # `make_view` can build a position that real play never reaches. The kernel can't play it.
        if position.offers() == write_offer(phase, offer):
            choices = bytes([encode(move, offer) for move in tried])
            compiled = plays_on.compile(kernel, rules, table.players)
            totals = play_out_fast(kernel, position, choices, compiled, deals, rng)
    if totals is None:
        # These are rebuilt from what was read, because the caller's iterators are exhausted.
        placed, by_seat = dict(enumerate(hands)), dict(enumerate(lacking))
        guess = partial(guess_round, knowledge, phase, placed, rng, by_seat if lacks else {})
        totals = play_out_plainly(guess, lacking, tried, plays_on, deals, rng)
    return {move: sums.outcome(deals) for move, sums in zip(tried, totals, strict=True)}


def _read_moves(answers: Iterable[Move | Card | str], offer: Moves) -> Moves:
    """Converts what a bot may return into moves on offer, without duplicates."""
    if isinstance(answers, str):
        answers = [answers]
    moves = dict.fromkeys(decode(encode(answer, offer), offer) for answer in answers)
    return tuple(move for move in moves if isinstance(move, Move))
