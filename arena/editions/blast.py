"""Blast: drawn cards go into a blaster, which sooner or later fires them all at someone."""

from dataclasses import replace
from typing import Final

from arena.editions.attack import DISCARD_ALL
from arena.editions.classic import NUMBERS, REVERSE, SKIP, WILD, plus
from arena.engine.edition import Device, Edition, Face, Preset
from arena.engine.events import ON_TURN
from arena.engine.journal import Announcement, Logged, Public, Reason
from arena.engine.play.effects import skip, then
from arena.engine.play.turn import pass_turn
from arena.engine.round import Round
from arena.engine.table import Table

_SLOTS: Final = 4
_FOR_WILD_BLAST: Final = Reason("blast", " for the Wild Blast")


class Feed(Logged):
    """A card goes from the draw pile into the blaster, and nobody sees it."""

    type = "feed"
    words = "{seat} feeds the blaster{reason}."
    callout = "Feeds"
    seat: Public[int]
    reason: Public[Reason]

    def apply(self, table: Table) -> None:
        table.aside += 1


class Blast(Logged):
    """The blaster fires. The cards that it fires are in the next `draw` event."""

    type = "blast"
    words = "The blaster fires at {seat}."
    callout = "Blast!"
    seat: Public[int]


class Unload(Announcement):
    """The blaster is empty again."""

    type = "unload"

    def apply(self, table: Table) -> None:
        table.aside = 0


def _load(round: Round) -> None:
    """Picks the empty slot that will fire. Its number, from 1, is the edition's secret."""
    round.deal_aside()
    [roll] = round.chance.numbers("blaster", 1)
    round.edition_secret = round.aside + 1 + roll % (_SLOTS - round.aside)


def _feed_one(round: Round, seat: int, reason: Reason) -> bool:
    """Returns whether the blaster fired."""
    round.cards_aside += tuple(round.take(1))
    round.announce(Feed(seat, reason))
    if round.aside != round.edition_secret:
        return False
    round.announce(Blast(seat))
    round.announce(Unload())
    round.give(seat, round.cards_aside, reason)
    _load(round)
    return True


def _feed(round: Round, seat: int, feeds: int, reason: Reason) -> None:
    for _ in range(feeds):
        if round.can_draw:
            _feed_one(round, seat, reason)


def _feed_in_turn(round: Round) -> None:
    had_a_card = round.can_draw
    _feed(round, round.seat, 1, ON_TURN)
    pass_turn(round, had_a_card)


def _feed_until_it_fires(round: Round) -> None:
    fired = False
    while round.can_draw and not fired:
        fired = _feed_one(round, round.after(round.player), _FOR_WILD_BLAST)


_WILD_BLAST: Final = Face(
    "WB",
    "Wild Blast",
    order=51,
    points=50,
    copies=6,
    words="As Wild, and the next player feeds the blaster until it fires, and loses the turn.",
    effect=then(_feed_until_it_fires, skip),
    as_last_card=_feed_until_it_fires,
)
_ACTIONS: Final = (
    SKIP,
    REVERSE,
    plus(1, order=15, words="The next player feeds one card and loses the turn."),
    replace(DISCARD_ALL, rank="DC", name="Discard Color", order=50, points=20),
    WILD,
    _WILD_BLAST,
)

BLAST: Final = Edition(
    (*NUMBERS, *(replace(face, as_opening_card=None) for face in _ACTIONS)),
    notes=(
        "To draw is to feed a card, unseen, into the blaster. If it fires, the player takes every "
        "card inside. Either way the turn ends.",
        "One of its four slots is live, and is chosen anew after each blast.",
        "Every penalty counts feeds instead of cards.",
    ),
    device=Device("Blaster", "M12 2v4m0 12v4M2 12h4m12 0h4M12 7a5 5 0 1 0 .01 0", _SLOTS),
    draw=_feed_in_turn,
    draw_penalty=_feed,
    set_secret=_load,
    refuses={
        "opening_wild": "only a number can open a round",
        "draw_until_playable": "feeding the blaster ends the turn",
    },
)

PRESETS: Final = (
    Preset(
        "blast",
        "Blast",
        "Drawn cards go into a blaster, which fires them all at someone.",
        BLAST,
        since=3,
        max_players=6,
    ),
)
