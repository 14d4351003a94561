"""A turn: play a card, or draw one and perhaps play that."""

from typing import Final

from arena.engine.cards import Card
from arena.engine.events import ON_TURN, Pass, TurnCount
from arena.engine.moves import DRAW, PASS, Move, Moves
from arena.engine.options import MAX_PLAYERS
from arena.engine.play.calling import judge_call
from arena.engine.play.offers import offer_plays
from arena.engine.round import Phase, Round

_DRAW: Final = (DRAW,)
_PASSES: Final = [Pass(seat) for seat in range(MAX_PLAYERS)]


def offer_turn(round: Round) -> Moves:
    """Offers the cards that match, and `draw` unless `force_play` forbids it."""
    rulebook, hand = round.rulebook, round.hands[round.seat]
    cards = rulebook.matching[round.color][round.discards[-1]].intersection(hand)
    if not cards:
        return _DRAW
    common = rulebook.common_offers[len(hand) == 2]
    if moves := common.get(cards):
        return moves
    moves = offer_plays(round, cards, _DRAW, round.options.force_play)
    # Most offers depend on only a few cards. There are a few thousand such sets, so cache them.
    if len(cards) <= 3 and cards.isdisjoint(rulebook.special_cards):
        common[cards] = moves
    return moves


def play(round: Round, move: Move) -> None:
    """Lays the move's card, and lets it take effect. The only move with no card is `draw`."""
    rulebook, card = round.rulebook, move.card
    if card is None:
        rulebook.draw_in_turn(round)
        return
    played = rulebook.play_events[round.seat][move]
    round.journal.append(played.text)
    played.apply(round)
    if card in rulebook.when_laid:
        rulebook.when_laid[card](round)
        judge_call(round, move)
    elif round.cards_left > 1 and not move.uno:
        rulebook.effects[card](round)
    else:
        judge_call(round, move)


def play_out_of_turn(round: Round, move: Move) -> None:
    """Plays a card that answers another, and so takes no turn."""
    round.announce(TurnCount(round.turns - 1, 0))
    play(round, move)


def draw_one(round: Round) -> None:
    if not round.draw_pile:
        consider_drawn(round, round.take(1))
        return
    # This is the most common draw, so its events are made in advance.
    card = round.draw_pile.pop()
    drawn = round.rulebook.draw_events[round.seat][card]
    round.journal.append(drawn.text)
    drawn.apply(round)
    if can_play(round, card):
        round.ask(round.seat, DRAWN)
    else:
        pass_turn(round)


def draw_until_playable(round: Round) -> None:
    consider_drawn(round, round.take_until(lambda card: can_play(round, card)))


def consider_drawn(round: Round, cards: list[Card]) -> None:
    """Gives the seat the cards taken for its turn, and the chance to play the last."""
    round.give(round.seat, cards, ON_TURN)
    if round.seat in round.out:
        _waive_turn(round)
    elif cards and can_play(round, cards[-1]):
        round.ask(round.seat, DRAWN)
    else:
        pass_turn(round, bool(cards))


def can_play(round: Round, card: Card) -> bool:
    if card not in round.rulebook.matching[round.color][round.discards[-1]]:
        return False
    # With no challenges, a +4 that would be a bluff can't be played.
    return round.options.challenge or bool(offer_plays(round, (card,), (), forced=False))


def _offer_drawn(round: Round) -> Moves:
    return offer_plays(round, round.hands[round.seat][-1:], (PASS,), round.options.force_play)


def _settle_drawn(round: Round, move: Move) -> None:
    if move.card:
        play(round, move)
    else:
        pass_turn(round)


def pass_turn(round: Round, had_a_card: bool = True) -> None:
    """Ends a turn with a draw, or the attempt at one, and no play."""
    idle_turns, passed = round.idle_turns, _PASSES[round.seat]
    round.journal.append(passed.text)
    passed.apply(round)
    if had_a_card:
        round.start_turn((round.seat + round.direction) % round.players)
    else:
        _end_turn(round, round.turns, idle_turns + 1)


def _waive_turn(round: Round) -> None:
    _end_turn(round, round.turns + 1, 0 if round.can_draw else round.idle_turns + 1)


def _end_turn(round: Round, turns: int, idle_turns: int) -> None:
    """If every player in turn has neither played nor had a card to draw, the round ends."""
    round.announce(TurnCount(turns, idle_turns))
    if idle_turns >= round.players_left > 1:
        round.end(None)
    else:
        round.start_turn(round.after(round.seat))


TURN: Final = Phase("turn", offer_turn, play, _waive_turn, "Play a card, or draw.")
DRAWN: Final = Phase(
    "drawn", _offer_drawn, _settle_drawn, pass_turn, "Play the card that you drew?", follows_on=True
)
