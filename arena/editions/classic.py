"""The classic deck of 108 cards."""

from typing import Final

from arena.engine.edition import Edition, Face, Preset
from arena.engine.journal import Reason
from arena.engine.play.challenge import invite_challenge
from arena.engine.play.effects import (
    draw_and_skip,
    make_next_draw,
    open_with_reverse,
    reverse,
    skip,
)
from arena.engine.play.opening import ask_for_color
from arena.engine.play.stacking import invite_stack, invite_stack_or_challenge
from arena.engine.play.swapping import pass_hands_on, swap_hands
from arena.engine.round import Round, Threat


def number(value: int, copies: int = 2) -> Face:
    name = str(value)
    return Face(
        name, name, order=value, points=value, copies=copies, as_opening_card=Round.next_turn
    )


def plus(cards: int, order: int, words: str) -> Face:
    """A coloured card that makes the next player draw and lose the turn."""
    name = f"+{cards}"
    return Face(
        name,
        name,
        order=order,
        points=20,
        copies=2,
        words=words,
        threat=Threat(cards, Reason(name, f" for the {name}")),
        effect=draw_and_skip,
        as_opening_card=draw_and_skip,
        as_last_card=make_next_draw,
    ).when(lambda options: options.stacking, effect=invite_stack)


ZERO: Final = number(0, copies=1).when(
    lambda options: options.seven_zero,
    effect=pass_hands_on,
    words="Every hand passes on to the next player.",
)
SEVEN: Final = number(7).when(
    lambda options: options.seven_zero,
    effect=swap_hands,
    names_target=True,
    words="Its player swaps hands with a chosen player.",
)
NUMBERS: Final = tuple(SEVEN if value == 7 else number(value) for value in range(1, 10))

SKIP: Final = Face(
    "S",
    "Skip",
    order=10,
    points=20,
    copies=2,
    words="The next player loses the turn.",
    glyph="m5 5 6.5 7L5 19m8.5-14 6.5 7-6.5 7",
    effect=skip,
    as_opening_card=skip,
)
REVERSE: Final = Face(
    "R",
    "Reverse",
    order=11,
    points=20,
    copies=2,
    words="Play changes direction. With two players, the other also loses the turn.",
    glyph="M5 19h9.5a5.5 5.5 0 0 0 0-11H5m4.5-5L4.5 8l5 5",
    effect=reverse,
    as_opening_card=open_with_reverse,
)
PLUS_TWO: Final = plus(2, order=12, words="The next player draws two and loses the turn.")

WILD: Final = Face(
    "W", "Wild", order=13, points=50, copies=4, words="Its player names the colour."
).when(lambda options: options.opening_wild == "choose", as_opening_card=ask_for_color)
PLUS_FOUR: Final = Face(
    "W+4",
    "Wild +4",
    order=14,
    points=50,
    copies=4,
    words="As Wild, and the next player draws four and loses the turn, or challenges.",
    threat=Threat(4, Reason("+4", " for the +4")),
    can_bluff=True,
    effect=invite_challenge,
    as_last_card=make_next_draw,
).when(lambda options: options.stacking, effect=invite_stack_or_challenge)

CLASSIC: Final = Edition((ZERO, *NUMBERS, SKIP, REVERSE, PLUS_TWO, WILD, PLUS_FOUR))

PRESETS: Final = (
    Preset("classic", "Classic", "The 108-card game as printed.", CLASSIC, other_names=("deluxe",)),
    Preset(
        "house",
        "House",
        "Classic with stacking, seven-zero and jump-in.",
        CLASSIC,
        {"stacking": True, "seven_zero": True, "jump_in": True},
    ),
    Preset(
        "color-screen",
        "Color Screen",
        "The handheld, which plays the classic game with two to four.",
        CLASSIC,
        since=3,
        max_players=4,
    ),
)
