"""How a round starts: the cut, the deal and the opening card."""

from functools import cache
from typing import Final

from arena.engine.cards import Card
from arena.engine.chance import Chance
from arena.engine.events import Deal, NameColor, NewRound, OpeningCard, TurnLimit
from arena.engine.moves import Move, Moves, naming
from arena.engine.round import Phase, Round, Rulebook

_new_round: Final = cache(NewRound)


def cut_for_deal(rulebook: Rulebook, chance: Chance) -> int:
    """The highest number deals. Symbols count zero, and those tied cut again."""
    seats = list(range(rulebook.players))
    while len(seats) > 1:
        cards = chance.shuffled("cut", rulebook.deck)[: len(seats)]
        cuts = [int(card.rank) if card.rank.isdigit() else 0 for card in cards]
        seats = [seat for seat, cut in zip(seats, cuts, strict=True) if cut == max(cuts)]
    return seats[0]


def deal(rulebook: Rulebook, chance: Chance) -> tuple[list[list[Card]], list[Card]]:
    """Deals the hands, and a draw pile that has at least one valid opening card."""
    size = rulebook.options.hand_size
    dealt = size * rulebook.players
    while True:
        cards = chance.shuffled("deal", rulebook.deck)
        draw_pile = cards[: dealt - 1 : -1]
        if not rulebook.opening_effects.keys().isdisjoint(draw_pile):
            return [cards[start : start + size] for start in range(0, dealt, size)], draw_pile


def open_round(round: Round, number: int, dealer: int, turns_left: int | None) -> None:
    """Deals, and turns the opening card, which acts as if the dealer had played it."""
    rulebook = round.rulebook
    round.announce(_new_round(number, dealer))
    if turns_left is not None and turns_left < round.max_turns:
        round.announce(TurnLimit(turns_left))
    hands, round.draw_pile = rulebook.deal(rulebook, round.chance)
    for seat, hand in enumerate(hands):
        round.announce(Deal(seat, len(hand), tuple(hand)))
    rulebook.set_secret(round)
    while (card := round.draw_pile.pop()) not in rulebook.opening_effects:
        round.draw_pile.insert(0, card)
    round.announce(OpeningCard(card))
    for seat in range(round.players):
        rulebook.after_draw(round, seat)
    rulebook.opening_effects[card](round)


def ask_for_color(round: Round) -> None:
    """An opening Wild stays, and the first player names the colour."""
    round.ask(round.after(round.player), NAME_COLOR)


def offer_colors(round: Round) -> Moves:
    return tuple(map(naming, round.rulebook.sides[round.side].colors))


def _name_color(round: Round, move: Move) -> None:
    assert move.color
    round.announce(NameColor(round.seat, move.color))
    round.next_turn()


NAME_COLOR: Final = Phase(
    "color",
    offer_colors,
    _name_color,
    lambda round: _name_color(round, round.moves[0]),
    "Name the colour.",
)
