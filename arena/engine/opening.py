"""How a round starts: the cut, the deal and the opening card."""

from typing import TYPE_CHECKING, Final

from arena.engine.cards import Card
from arena.engine.chance import Chance
from arena.engine.events import secret
from arena.engine.moves import NAMINGS, Move
from arena.engine.round import Phase, Round

if TYPE_CHECKING:
    from arena.engine.playbook import Playbook


def cut_for_deal(playbook: "Playbook", chance: Chance) -> int:
    """The highest number deals. Symbols count zero, and those tied cut again."""
    seats = list(range(playbook.players))
    while len(seats) > 1:
        cards = chance.shuffled("cut", playbook.deck)[: len(seats)]
        cuts = [int(card.rank) if card.rank.isdigit() else 0 for card in cards]
        seats = [seat for seat, cut in zip(seats, cuts, strict=True) if cut == max(cuts)]
    return seats[0]


def deal(playbook: "Playbook", chance: Chance) -> tuple[list[list[Card]], list[Card]]:
    """The hands, and a draw pile that holds a card fit to open with."""
    size = playbook.rules.hand_size
    dealt = size * playbook.players
    while True:
        cards = chance.shuffled("deal", playbook.deck)
        draw_pile = cards[: dealt - 1 : -1]
        if not playbook.openers.isdisjoint(draw_pile):
            return [cards[start : start + size] for start in range(0, dealt, size)], draw_pile


def open_round(round: Round, number: int, dealer: int) -> None:
    """Turns the opening card, which acts as if the dealer had played it."""
    round.journal.append(f"round {number} {dealer};")
    for seat, hand in enumerate(round.hands):
        round.journal.append(f"deal {seat} {len(hand)} {secret(seat, hand)};")
    while (card := round.draw_pile.pop()) not in round.playbook.openers:
        round.draw_pile.insert(0, card)
    round.discards.append(card)
    round.color = card.color
    round.player = dealer
    round.journal.append(f"flip {card};")
    if card.color:
        round.playbook.faces[card].as_opening_card(round)
    else:
        round.ask(round.after(dealer), NAME_COLOR)


def _name_color(round: Round, move: Move) -> None:
    round.color = move.color
    round.journal.append(f"color {round.seat} {move.color};")
    round.start_turn(round.seat)


NAME_COLOR: Final = Phase(
    "color", lambda round: NAMINGS, _name_color, lambda round: _name_color(round, NAMINGS[0])
)
