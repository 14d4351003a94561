"""Sheds points: it plays its dearest card first, so that a lost round costs little."""

from arena import Move, View


def play(view: View) -> Move:
    plays = [move for move in view.moves if move.card and not move.bluff]
    if not plays:
        return view.moves[0]

    def merit(move: Move) -> tuple[int, int]:
        assert move.card
        # Of a wild card's colours, name the one in which most points are still to be shed.
        still_held = sum(c.points for c in view.hand if c.color == move.color) if move.color else 0
        return move.card.points, still_held

    return max(plays, key=merit)
