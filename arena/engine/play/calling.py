"""Calling UNO: false calls, and the race after a missed one."""

from typing import Final

from arena.engine.events import FALSE_CALL, MISSED_CALL, Catch, LateCall
from arena.engine.moves import CATCH, PASS, UNO, Move, Moves
from arena.engine.play.opening import ask_for_color
from arena.engine.round import Phase, Round
from arena.engine.scoring import side


def judge_call(round: Round, move: Move) -> None:
    """Judges the UNO call on the card just played. The card takes effect after that."""
    held = len(round.hands[round.player])
    if held == 0:
        round.rulebook.last_effects[round.discards[-1]](round)
        round.end(round.player)
    elif held == 1 and not move.uno:
        round.racers = draw_racers(round)
        _ask_next_racer(round)
    else:
        if held > 1 and move.uno:
            _punish_false_call(round)
        _take_effect(round)


def _punish_false_call(round: Round) -> None:
    """Penalises a false call, up to a limit. Otherwise a player could draw the whole deck."""
    limit = round.options.false_uno_limit
    if limit is None or round.false_calls[round.player] < limit:
        round.penalize(round.player, round.options.false_uno_penalty, FALSE_CALL)


def draw_racers(round: Round) -> tuple[int, ...]:
    """The offender and the opponents, in the order in which they are asked."""
    left_out = round.out.union(side(round.options, round.player)[1:])
    order = round.chance.shuffled("race", range(round.players))
    return tuple(seat for seat in order if seat not in left_out)


def _ask_next_racer(round: Round) -> None:
    if round.racers:
        seat, round.racers = round.racers[0], round.racers[1:]
        round.ask(seat, RACE)
    else:
        _take_effect(round)


def _offer_race(round: Round) -> Moves:
    return (UNO if round.seat == round.player else CATCH, PASS)


def _settle_race(round: Round, move: Move) -> None:
    """The first seat to call or to catch ends the race."""
    if move is PASS:
        _ask_next_racer(round)
        return
    if move is CATCH:
        round.announce(Catch(round.seat, round.player))
        round.penalize(round.player, round.options.uno_penalty, MISSED_CALL)
    else:
        round.announce(LateCall(round.seat))
    _take_effect(round)


def _waive_race(round: Round) -> None:
    """The offender's own fault ends the race."""
    if round.seat == round.player:
        _take_effect(round)
    else:
        _ask_next_racer(round)


def _take_effect(round: Round) -> None:
    if round.player in round.out:
        cancel_play(round)
    else:
        round.rulebook.effects[round.discards[-1]](round)


def cancel_play(round: Round) -> None:
    """A penalty has knocked the card's player out, so the card only sets the colour."""
    round.lift_threat()
    if round.color is None and round.players_left > 1:
        ask_for_color(round)
    else:
        round.next_turn()


RACE: Final = Phase("uno", _offer_race, _settle_race, _waive_race, "UNO was not called. Be quick!")
