"""Jurassic: Attack's launcher with a later deck."""

from dataclasses import replace
from typing import Final

from arena.editions.attack import ATTACK, DISCARD_ALL, HIT_TWO, press
from arena.editions.classic import NUMBERS, REVERSE, SKIP, WILD
from arena.engine.cards import Card
from arena.engine.edition import Face, Preset
from arena.engine.journal import Reason
from arena.engine.moves import Moves
from arena.engine.play.effects import skip, then
from arena.engine.round import Round
from arena.engine.rulebook import ways_to_play
from arena.engine.scoring import side

_FOR_ATTACK: Final = Reason("attack-attack", " for the Attack-Attack")
_FOR_HIT_FOUR: Final = Reason("hit-4", " for the Hit 4")


def _offer_attack(round: Round, card: Card) -> Moves:
    """The card may target any opponent, but never a partner."""
    held, own_side = len(round.hands[round.seat]), side(round.options, round.seat)
    opponents = [seat for seat in range(round.players) if seat not in own_side and held > 1]
    return ways_to_play(card, _ATTACK_ATTACK, opponents, call=held == 2)


def _victim(round: Round) -> int:
    """The seat that is attacked. A player's last card has no target, so it hits the next seat."""
    target = round.played.target
    return round.after(round.player) if target is None else target


def _attack(round: Round) -> None:
    press(round, _victim(round), 2, _FOR_ATTACK)


def _hit_four(round: Round) -> None:
    press(round, round.after(round.player), 4, _FOR_HIT_FOUR)


_ATTACK_ATTACK: Final = Face(
    "WAA",
    "Wild Attack-Attack",
    order=25,
    points=50,
    copies=4,
    words="As Wild, and a chosen opponent presses twice. Play goes on from the seat after them.",
    effect=then(_attack, lambda round: round.skip(_victim(round))),
    as_last_card=_attack,
    names_target=True,
    offer=_offer_attack,
)
_HIT_FOUR: Final = Face(
    "WH4",
    "Wild Hit 4",
    order=26,
    points=40,
    copies=4,
    words="As Wild, and the next player presses four times and loses the turn.",
    effect=then(_hit_four, skip),
    as_last_card=_hit_four,
)

JURASSIC: Final = replace(
    ATTACK,
    faces=(
        *NUMBERS,
        SKIP,
        replace(REVERSE, copies=1),
        HIT_TWO,
        replace(DISCARD_ALL, copies=2),
        WILD,
        _ATTACK_ATTACK,
        _HIT_FOUR,
    ),
    # Its rounds vary more in length than Attack's, even between two players.
    turn_limit_factor=lambda players: 2,
)

PRESETS: Final = (
    Preset("jurassic", "Jurassic", "Attack's launcher with a harsher deck.", JURASSIC, since=3),
)
