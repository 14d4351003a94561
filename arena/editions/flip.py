"""Flip: every card has a light side and a dark one, and the others can see the side not in play."""

from dataclasses import replace
from typing import Final

from arena.editions.classic import PLUS_FOUR, REVERSE, SKIP, WILD, number, plus
from arena.engine.cards import define_color
from arena.engine.edition import Edition, Face, Preset
from arena.engine.journal import Reason
from arena.engine.play.effects import skip_everyone
from arena.engine.play.opening import NAME_COLOR
from arena.engine.play.turn import consider_drawn, draw_until_playable
from arena.engine.play.two_sided import pair_sides, show_backs, turn_over
from arena.engine.round import Round, Threat

DARK_COLORS: Final = (
    define_color("P", "pink", order=10),
    define_color("T", "teal", order=11),
    define_color("O", "orange", order=12),
    define_color("V", "violet", order=13),
)


def _flip(round: Round) -> None:
    """Turns the deck over. A new top card has no effect, but a wild one needs a colour."""
    turn_over(round)
    if round.color is None:
        round.ask(round.player, NAME_COLOR)
    else:
        round.next_turn()


def _draw_color(round: Round, seat: int, size: int, reason: Reason) -> None:
    """Draws until the colour in force turns up, and then `size - 1` more cards as a penalty."""
    cards = round.take_until(lambda card: card.color == round.color)
    round.give(seat, cards + round.take(size - 1), reason)


def _draw_in_turn(round: Round) -> None:
    if round.options.draw_until_playable:
        draw_until_playable(round)
    else:
        consider_drawn(round, round.take(1))


def _show_backs_left(round: Round) -> None:
    show_backs(round, round.player)


_NUMBERS: Final = tuple(map(number, range(1, 10)))
_FLIP: Final = Face(
    "F",
    "Flip",
    order=70,
    points=20,
    copies=2,
    words="Every hand and both piles are turned over, and play goes on with the other side.",
    glyph="M12 2v20M8 6 3 8v8l5 2zm8 0 5 2v8l-5 2z",
    effect=_flip,
)
SKIP_EVERYONE: Final = Face(
    "SE",
    "Skip Everyone",
    order=71,
    points=30,
    copies=2,
    words="Everyone else loses the turn, so its player goes again.",
    glyph="m3 6 5 6-5 6m7-12 5 6-5 6m10-12v12",
    effect=skip_everyone,
)

_LIGHT: Final = (
    *_NUMBERS,
    SKIP,
    REVERSE,
    replace(plus(1, order=15, words="The next player draws one and loses the turn."), points=10),
    _FLIP,
    replace(WILD, points=40),
    replace(
        PLUS_FOUR,
        rank="W+2",
        name="Wild +2",
        order=72,
        words="As Wild, and the next player draws two and loses the turn, or challenges.",
        threat=Threat(2, Reason("wild+2", " for the Wild +2")),
    ),
)
_DARK: Final = (
    *_NUMBERS,
    REVERSE,
    plus(5, order=17, words="The next player draws five and loses the turn."),
    _FLIP,
    SKIP_EVERYONE,
    replace(
        WILD,
        rank="WD",
        name="dark Wild",
        order=73,
        points=40,
        glyph="M20 14A8 8 0 1 1 10 4a7 7 0 0 0 10 10z",
        variant=None,
    ),
    replace(
        PLUS_FOUR,
        rank="WC",
        name="Wild Draw Color",
        order=74,
        points=60,
        words="As Wild, and the next player draws until that colour comes and loses the turn, or "
        "challenges.",
        threat=Threat(1, Reason("draw-color", " for the Draw Color"), _draw_color),
        variant=None,
    ),
)

FLIP: Final = Edition(
    (
        *(replace(face, when_laid=_show_backs_left) for face in _LIGHT),
        *(replace(face, when_laid=_show_backs_left, colors=DARK_COLORS, side=1) for face in _DARK),
    ),
    notes=(
        "Each card has a light face and a dark one, paired afresh for every round. Play starts on "
        "the light side.",
        "A player sees the backs of the others' cards and of the draw pile's top card, but not of "
        "their own.",
        "After a Flip, the card to match is the back of the oldest discard. If it is wild, the "
        "Flip's player names the colour.",
    ),
    draw=_draw_in_turn,
    after_draw=show_backs,
    set_secret=pair_sides,
    refuses={"seven_zero": "a player would be handed cards whose backs they have seen"},
)

PRESETS: Final = (
    Preset("flip", "Flip", "Two-sided cards, whose backs the other players see.", FLIP, since=3),
)
