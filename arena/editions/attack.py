"""Attack: players press a launcher instead of drawing, and take whatever it fires."""

from dataclasses import replace
from typing import Final

from arena.editions.classic import NUMBERS, REVERSE, SKIP, WILD
from arena.engine.calling import judge_call
from arena.engine.cards import Card, in_order, print_cards
from arena.engine.edition import Edition, Face
from arena.engine.effects import skip, swap_hands
from arena.engine.moves import Move, with_call
from arena.engine.round import Effect, Moves, Round
from arena.engine.turn import TURN, offer_turn, pass_turn


def _press(round: Round, seat: int, presses: int, reason: str) -> None:
    rules = round.playbook.rules
    for _ in range(presses):
        roll, size = round.chance.numbers("launcher", 2)
        fired = 0 if roll % 100 < rules.launcher_miss else 1 + size % rules.launcher_max
        round.draw(seat, fired, reason)


def _hit_two(round: Round) -> None:
    _press(round, round.after(round.player), 2, "hit")


def _all_hit(round: Round) -> None:
    for seat in round.others(round.player):
        _press(round, seat, 1, "all-hit")


def _hit_fire(round: Round) -> None:
    victim = round.after(round.player)
    held = len(round.hands[victim])
    while len(round.hands[victim]) == held and round.can_draw:
        _press(round, victim, 1, "hit-fire")


def _then(first: Effect, second: Effect) -> Effect:
    def effect(round: Round) -> None:
        first(round)
        second(round)

    return effect


def _swept(round: Round, card: Card) -> list[Card]:
    """The other cards that go when `card` is played."""
    if card not in _DISCARD_ALL.cards:
        return []
    hand = round.hands[round.seat]
    return in_order(other for other in hand if other.color == card.color and other is not card)


def _offer_turn(round: Round) -> Moves:
    """A Discard All carries the call if one card is left once its colour has gone."""
    moves = offer_turn(round)
    hand = round.hands[round.seat]
    if _SWEEPERS.isdisjoint(hand):
        return moves
    return tuple(
        with_call(move, len(hand) - len(_swept(round, move.card)) == 2) if move.card else move
        for move in moves
    )


def _settle_turn(round: Round, move: Move) -> None:
    if not move.card:
        had_a_card = round.can_draw
        _press(round, round.seat, 1, "turn")
        pass_turn(round, had_a_card)
        return
    round.lay(move, move.card)
    if swept := _swept(round, move.card):
        for card in swept:
            round.tuck(round.seat, card)
        round.journal.append(f"discard {round.seat} {','.join(swept)};")
    judge_call(round, move)


_HIT_TWO: Final = Face(
    print_cards("H2", "Hit 2", points=20),
    copies=2,
    effect=_then(_hit_two, skip),
    as_opening_card=_then(_hit_two, skip),
    as_last_card=_hit_two,
)
_DISCARD_ALL: Final = Face(print_cards("D", "Discard All", points=30), copies=1)
_SWEEPERS: Final = frozenset(_DISCARD_ALL.cards)
_TRADE_HANDS: Final = Face(print_cards("T", "Trade Hands", points=30), 1, swap_hands, swaps=True)
_ALL_HIT: Final = Face(
    print_cards("WA", "Wild All Hit", points=50),
    copies=2,
    effect=_then(_all_hit, Round.next_turn),
    as_last_card=_all_hit,
)
_HIT_FIRE: Final = Face(
    print_cards("WF", "Wild Hit-Fire", points=50),
    copies=2,
    effect=_then(_hit_fire, skip),
    as_last_card=_hit_fire,
)

ATTACK: Final = Edition(
    (*NUMBERS, SKIP, REVERSE, _HIT_TWO, _DISCARD_ALL, _TRADE_HANDS, WILD, _ALL_HIT, _HIT_FIRE),
    turn=replace(TURN, offer=_offer_turn, settle=_settle_turn),
    penalize=_press,
    options=("launcher_miss", "launcher_max"),
    refuses={
        "stacking": "its deck has no +2 or +4 to stack",
        "draw_until_playable": "a press of the launcher ends the turn",
    },
)
