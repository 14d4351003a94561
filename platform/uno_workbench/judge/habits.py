"""The habits that a review looks for. Each is a rule exact enough for a program to follow.

None of them says to draw or pass rather than play. That can gain as one move, but a bot that does
it at every chance never goes out, and a test of single moves can't see that.
"""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Final, Literal

from arena import Move, View
from arena.engine.moves import ACCEPT, CHALLENGE, with_call
from uno_workbench.judge.bluffs import has_bluffed
from uno_workbench.judge.moves import colors_still_lacked

Kind = Literal["number", "action", "wild"]
Change = Callable[[View, Move], Move | None]


@dataclass(frozen=True)
class Habit:
    title: str
    does: str
    """What the bot does now, as the end of a sentence."""
    instead: str
    change: Change
    """Given a view and the bot's move, the move to make. None if the habit doesn't apply."""


def changes_to(view: View, played: Move) -> dict[str, Move]:
    """For each habit that this move shows, the move that its advice would make."""
    # Any change to a move with a wrong call also fixes the call, and would get the credit for it.
    names = HABITS if played in view.moves else ["call"]
    changes = {name: HABITS[name].change(view, played) for name in names}
    return {name: move for name, move in changes.items() if move and move != played}


def _kind(move: Move) -> Kind | None:
    if not move.card:
        return None
    if not move.card.color:
        return "wild"
    return "number" if move.card.rank.isdigit() else "action"


def _color(move: Move) -> str | None:
    return move.color or (move.card.color if move.card else None)


def _plays(view: View, *kinds: Kind | None) -> list[Move]:
    """The fair plays of these kinds of card."""
    return [move for move in view.moves if move.card and not move.bluff and _kind(move) in kinds]


def _in_longest_color(view: View, moves: Iterable[Move]) -> Move | None:
    """The first of these moves that leaves in force a colour of which the seat holds most."""
    colors: list[str | None] = [card.color for card in view.hand if card.color]
    return max(moves, key=lambda move: colors.count(_color(move)), default=None)


def _prefer(*better: Kind, to: Kind) -> Change:
    def change(view: View, played: Move) -> Move | None:
        return _in_longest_color(view, _plays(view, *better)) if _kind(played) == to else None

    return change


def _fix_the_call(view: View, played: Move) -> Move | None:
    return None if played in view.moves else with_call(played, not played.uno)


def _win_the_race(view: View, _played: Move) -> Move | None:
    return view.moves[0] if view.phase == "uno" else None


def _challenge_a_bluffer(view: View, played: Move) -> Move | None:
    is_offered = played == ACCEPT and CHALLENGE in view.moves
    return CHALLENGE if is_offered and has_bluffed(view) else None


def _trust_the_others(view: View, played: Move) -> Move | None:
    return ACCEPT if played == CHALLENGE and not has_bluffed(view) else None


def _play_a_card(view: View, played: Move) -> Move | None:
    if played.card or view.phase not in ("turn", "drawn"):
        return None
    return _in_longest_color(view, _plays(view, "number", "action") or _plays(view, "wild"))


def _name_longest_color(view: View, played: Move) -> Move | None:
    if not played.color or view.phase == "roulette":
        return None
    alike = [m for m in view.moves if (m.card, m.target) == (played.card, played.target)]
    return _in_longest_color(view, [played, *alike])


def _play_longest_color(view: View, played: Move) -> Move | None:
    if _kind(played) not in ("number", "action"):
        return None
    return _in_longest_color(view, [played, *_plays(view, _kind(played))])


def _play_highest_number(view: View, played: Move) -> Move | None:
    if _kind(played) != "number":
        return None
    alike = [move for move in _plays(view, "number") if _color(move) == _color(played)]
    return max([played, *alike], key=lambda move: int(move.card.rank) if move.card else 0)


def _play_lacked_color(view: View, played: Move) -> Move | None:
    alike = _plays(view, _kind(played))
    if len(alike) < 2:
        return None
    lacked = colors_still_lacked(view).get((view.seat + view.direction) % view.players)
    return next((move for move in [played, *alike] if _color(move) == lacked), None)


_OF_SEVERAL = "If there are several, take the colour that you hold most of."

HABITS: Final[Mapping[str, Habit]] = {
    "call": Habit(
        "Get the UNO call right",
        "you forget to call UNO, or call it too early",
        "Return one of the moves in `view.moves`. They call UNO at the right time.",
        _fix_the_call,
    ),
    "race": Habit(
        "Be quick when UNO is not called",
        "you pass when someone has forgotten to call UNO",
        "Return `view.moves[0]`. It catches them, or makes the call if it was you who forgot.",
        _win_the_race,
    ),
    "accept": Habit(
        "Challenge a known bluffer",
        "you take the cards from a player who has been seen to bluff in this game",
        "Challenge that player.",
        _challenge_a_bluffer,
    ),
    "challenge": Habit(
        "Stop challenging honest players",
        "you challenge a player who has not been seen to bluff in this game",
        "Take the cards.",
        _trust_the_others,
    ),
    "draw": Habit(
        "Play a card when you can",
        "you draw or pass although you could play a card",
        "Play a card of the colour that you hold most of. Use a wild card only if no other fits.",
        _play_a_card,
    ),
    "color": Habit(
        "Name the colour that you hold most of",
        "you name a colour although you hold more cards of another",
        "Count your cards of each colour, and name the colour with the most.",
        _name_longest_color,
    ),
    "early-wild": Habit(
        "Save your wild cards",
        "you play a wild card although another card fits",
        f"Play the other card. {_OF_SEVERAL}",
        _prefer("number", "action", to="wild"),
    ),
    "late-wild": Habit(
        "Use your wild cards in time",
        "you play a number although you could play a wild card without bluffing",
        "Play the wild card, and name the colour that you hold most of.",
        _prefer("wild", to="number"),
    ),
    "late-action": Habit(
        "Play action cards before numbers",
        "you play a number although an action card fits, such as a Skip, Reverse or Draw Two",
        f"Play the action card. {_OF_SEVERAL}",
        _prefer("action", to="number"),
    ),
    "early-action": Habit(
        "Save your action cards",
        "you play an action card, such as a Skip, Reverse or Draw Two, although a number fits",
        f"Play the number. {_OF_SEVERAL}",
        _prefer("number", to="action"),
    ),
    "suit": Habit(
        "Play the colour that you hold most of",
        "you choose between two numbers, or two action cards, and take the colour that you hold "
        "fewer of",
        "Play the one in the colour that you hold more of.",
        _play_longest_color,
    ),
    "low": Habit(
        "Get rid of high numbers first",
        "you play a number although a higher number of the same colour fits",
        "Play the highest number of that colour.",
        _play_highest_number,
    ),
    "lacked": Habit(
        "Choose a colour that the next player lacks",
        "you pass up the colour on which the next player last had to draw",
        "Play or name that colour, if you can with the same kind of card: number, action or wild.",
        _play_lacked_color,
    ),
}
