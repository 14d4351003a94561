"""Aims to go out: it stays in its longest colour, and keeps its wild cards for the end."""

from arena import Move, View

TURN_STEALERS = ("S", "+2", "H2")


def play(view: View) -> Move:
    plays = [move for move in view.moves if move.card and not move.bluff]
    if len(plays) < 2:
        return plays[0] if plays else view.moves[0]
    colors = [card.color for card in view.hand]

    def merit(move: Move) -> float:
        assert move.card
        score: float = colors.count(move.color or move.card.color)
        if move.card.color is None:
            score -= 20
        elif move.card.rank in TURN_STEALERS:
            score += 1.5
        if move.target is not None:
            score += 2 * (len(colors) - 1 - view.counts[move.target])
        return score

    return max(plays, key=merit)
