"""No Mercy: heavy drawing cards that stack, and a player who holds 25 is out of the round."""

from collections.abc import Callable
from dataclasses import replace
from typing import Final

from arena.editions.attack import DISCARD_ALL
from arena.editions.classic import NUMBERS, PLUS_TWO, REVERSE, SKIP, ZERO, plus
from arena.editions.flip import SKIP_EVERYONE
from arena.engine.cards import Card, Cards, in_order
from arena.engine.edition import Edition, Face, Preset
from arena.engine.events import NameColor, OwnCards, Reshuffle, Reverse
from arena.engine.journal import Announcement, Logged, Public, Reason
from arena.engine.moves import ACCEPT, Move, Moves
from arena.engine.play.effects import make_next_draw
from arena.engine.play.offers import offer_plays
from arena.engine.play.opening import offer_colors
from arena.engine.play.stacking import STACK
from arena.engine.play.turn import can_play, consider_drawn
from arena.engine.round import Phase, Round, Threat
from arena.engine.table import Table

_KNOCKOUT_CARDS: Final = 25


class Knockout(Logged):
    """A seat is out of the round. Its cards are set aside, face down."""

    type = "knockout"
    words = "{seat} is knocked out, with {count}."
    callout = "Knocked out"
    seat: Public[int]
    count: Public[int]
    cards: OwnCards

    def apply(self, table: Table) -> None:
        table.aside += self.count
        table.hands[self.seat], table.face_down[self.seat] = [], 0
        table.out |= {self.seat}


class Rejoin(Announcement):
    """The cards that were set aside go into the reshuffle, so the new pile could hold any card."""

    type = "rejoin"
    completes_event = True

    def apply(self, table: Table) -> None:
        table.aside, table.reshuffled = 0, ()


class Reveal(Logged):
    """A seat turns up cards for a Wild Roulette, and keeps them."""

    type = "reveal"
    words = "{seat} turns up and keeps {count}{cards}."
    callout = "Roulette!"
    seat: Public[int]
    count: Public[int]
    cards: Public[Cards]

    def apply(self, table: Table) -> None:
        table.add(self.seat, self.count, self.cards)


# Drawing, and being knocked out


def _take_until(round: Round, seat: int, enough: Callable[[list[Card]], bool]) -> list[Card]:
    """Takes cards until there are enough, or the seat is to be knocked out.

    They never run out, since six hands of 25 are less than the deck.
    """
    cards: list[Card] = []
    room = _KNOCKOUT_CARDS - len(round.hands[seat])
    while len(cards) < room and not (cards and enough(cards)):
        if not round.draw_pile and round.aside:
            _reshuffle_with_the_knocked_out(round)
        cards += round.take(1)
    return cards


def _reshuffle_with_the_knocked_out(round: Round) -> None:
    round.announce(Reshuffle())
    cards = round.reshuffled + round.cards_aside
    round.draw_pile, round.cards_aside = round.chance.shuffled("reshuffle", cards)[::-1], ()
    round.announce(Rejoin())


def _draw_penalty(round: Round, seat: int, size: int, reason: Reason) -> None:
    if seat not in round.out:
        cards = _take_until(round, seat, lambda cards: len(cards) == size) if size else []
        round.give(seat, cards, reason)


def _draw_in_turn(round: Round) -> None:
    consider_drawn(round, _take_until(round, round.seat, lambda cards: can_play(round, cards[-1])))


def _knock_out_if_full(round: Round, seat: int) -> None:
    if len(round.hands[seat]) >= _KNOCKOUT_CARDS:
        hand = tuple(in_order(round.hands[seat]))
        round.cards_aside += hand
        round.announce(Knockout(seat, len(hand), hand))


# Stacking


def _threaten_next(round: Round) -> None:
    round.threaten()
    round.ask(round.after(round.player), _STACK)


def _reverse_and_threaten(round: Round) -> None:
    """Reverses play and threatens the next player. With two, that is the card's own player."""
    round.announce(Reverse())
    round.threaten()
    round.ask(round.player if round.players_left == 2 else round.after(round.player), _STACK)


def _reverse_and_make_next_draw(round: Round) -> None:
    round.announce(Reverse())
    make_next_draw(round)


def _offer_answers(round: Round) -> Moves:
    """Any drawing card of equal or higher value, whatever its colour."""
    threats, least = round.rulebook.threats, round.threat.cards
    cards = {card for card in round.hands[round.seat] if threats[card].cards >= least}
    return offer_plays(round, cards, (ACCEPT,), forced=False)


_STACK: Final = replace(STACK, offer=_offer_answers)


# Wild Roulette


def _spin(round: Round, move: Move) -> None:
    seat, color = round.seat, move.color
    assert color
    round.announce(NameColor(seat, color))
    if seat not in round.out:
        cards = _take_until(round, seat, lambda cards: cards[-1].color == color)
        round.announce(Reveal(seat, len(cards), tuple(cards)))
        _knock_out_if_full(round, seat)
    round.skip(seat)


_ROULETTE: Final = Phase(
    "roulette",
    offer_colors,
    _spin,
    lambda round: _spin(round, round.moves[0]),
    "Name a colour. You will keep every card that turns up until it comes.",
)


def _wild_plus(cards: int, order: int, in_words: str) -> Face:
    return Face(
        f"W+{cards}",
        f"Wild +{cards}",
        order=order,
        points=50,
        copies=4,
        words=f"As Wild, and the next player draws {in_words} and loses the turn.",
        threat=Threat(cards, Reason(f"+{cards}", f" for the +{cards}")),
        effect=_threaten_next,
        as_last_card=make_next_draw,
    )


_PLUS_FOUR: Final = plus(4, order=16, words="The next player draws four and loses the turn.")
_ACTIONS: Final = (
    replace(SKIP, copies=3),
    replace(REVERSE, copies=3),
    replace(PLUS_TWO, copies=3, effect=_threaten_next, variant=None),
    replace(_PLUS_FOUR, effect=_threaten_next, variant=None),
    replace(DISCARD_ALL, copies=3, points=20),
    replace(SKIP_EVERYONE, points=20),
    Face(
        "WR4",
        "Wild Reverse +4",
        order=80,
        points=50,
        copies=8,
        words="As Wild. Play changes direction, and the next player draws four and loses the "
        "turn. With two players, that is its own player.",
        glyph=REVERSE.glyph,
        threat=_PLUS_FOUR.threat,
        effect=_reverse_and_threaten,
        as_last_card=_reverse_and_make_next_draw,
    ),
    _wild_plus(6, 81, "six"),
    _wild_plus(10, 82, "ten"),
    Face(
        "WRO",
        "Wild Roulette",
        order=83,
        points=50,
        copies=8,
        words="The next player names the colour, turns up cards until one of it comes, keeps them "
        "all and loses the turn.",
        glyph="M12 3a9 9 0 1 0 .01 0M12 12l5-5",
        colors=(),
        effect=lambda round: round.ask(round.after(round.player), _ROULETTE),
    ),
)

NO_MERCY: Final = Edition(
    (replace(ZERO, copies=2), *NUMBERS, *(replace(f, as_opening_card=None) for f in _ACTIONS)),
    notes=(
        "A player with a match must play. One with none draws until one comes, and plays it.",
        "A drawing card may be answered by one of equal or higher value, of any colour. Whoever "
        "doesn't answer draws the total.",
        "A player is out of the round at their 25th card, and the last player left wins it. The "
        "winner scores 250 for each player who is out.",
    ),
    draw=_draw_in_turn,
    draw_penalty=_draw_penalty,
    after_draw=_knock_out_if_full,
    set_secret=Round.deal_aside,
    phases=(_STACK, _ROULETTE),
    knockout_cards=_KNOCKOUT_CARDS,
    points_when_out=250,
    defaults={
        "target": 1000,
        "challenge": False,
        **dict.fromkeys(("stacking", "seven_zero", "draw_until_playable", "force_play"), True),
    },
    refuses={
        "challenge": "none of its cards is a bluff",
        "opening_wild": "only a number can open a round",
        "partners": "its players are knocked out one by one, and the last wins alone",
        **dict.fromkeys(
            ("stacking", "seven_zero", "draw_until_playable", "force_play"),
            "it is one of the edition's own rules",
        ),
    },
)

PRESETS: Final = (
    Preset(
        "no-mercy",
        "No Mercy",
        "Heavy drawing cards that stack. A player who holds 25 is out.",
        NO_MERCY,
        since=3,
        max_players=6,
    ),
)
