"""A turn: play a card, or draw one and perhaps play that."""

from typing import Final

from arena.engine.calling import judge_call
from arena.engine.cards import Card
from arena.engine.moves import DRAW, PASS, Move
from arena.engine.offers import offer_plays
from arena.engine.round import Moves, Phase, Round

_DRAW: Final = (DRAW,)


def offer_turn(round: Round) -> Moves:
    playbook = round.playbook
    cards = playbook.matching[round.color][round.discards[-1]].intersection(round.hands[round.seat])
    return offer_plays(round, cards, _DRAW, playbook.rules.force_play) if cards else _DRAW


def play(round: Round, move: Move) -> None:
    """Lays the move's card, and lets it take effect. The only move with no card is `draw`."""
    card = move.card
    if card is None:
        round.playbook.draw_in_turn(round)
        return
    round.lay(move, card)
    if round.cards_left > 1 and not move.uno:
        round.playbook.effects[card](round)
    else:
        judge_call(round, move)


def draw_one(round: Round) -> None:
    if not round.draw_pile:
        _consider_drawn(round, round.take(1))
    elif _can_play(round, round.draw_top_card()):
        round.ask(round.seat, DRAWN)
    else:
        pass_turn(round)


def draw_until_playable(round: Round) -> None:
    cards: list[Card] = []
    while round.can_draw and not (cards and _can_play(round, cards[-1])):
        cards += round.take(1)
    _consider_drawn(round, cards)


def _consider_drawn(round: Round, cards: list[Card]) -> None:
    round.give(round.seat, cards, "turn")
    if cards and _can_play(round, cards[-1]):
        round.ask(round.seat, DRAWN)
    else:
        pass_turn(round, bool(cards))


def _can_play(round: Round, card: Card) -> bool:
    playbook = round.playbook
    if card not in playbook.matching[round.color][round.discards[-1]]:
        return False
    # With no challenges, a +4 that would be a bluff can't be played.
    return playbook.rules.challenge or bool(offer_plays(round, (card,), (), forced=False))


def _offer_drawn(round: Round) -> Moves:
    return offer_plays(
        round, round.hands[round.seat][-1:], (PASS,), round.playbook.rules.force_play
    )


def _settle_drawn(round: Round, move: Move) -> None:
    if move.card:
        play(round, move)
    else:
        pass_turn(round)


def pass_turn(round: Round, had_a_card: bool = True) -> None:
    round.journal.append(f"pass {round.seat};")
    end_turn(round, had_a_card)


def end_turn(round: Round, had_a_card: bool) -> None:
    """Ends a turn with no play. If nobody can play or draw, the round ends too."""
    round.idle_turns = 0 if had_a_card else round.idle_turns + 1
    if round.idle_turns >= round.players:
        round.end(None)
    else:
        round.start_turn((round.seat + round.direction) % round.players)


def _waive_turn(round: Round) -> None:
    end_turn(round, round.can_draw)


TURN: Final = Phase("turn", offer_turn, play, _waive_turn)
DRAWN: Final = Phase("drawn", _offer_drawn, _settle_drawn, pass_turn, follows_on=True)
