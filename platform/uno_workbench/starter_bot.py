"""An Uno bot. It gets a view of the table, and returns one of the moves on offer."""

from arena import Move, View


def play(view: View) -> Move:
    # A +4 is a bluff while you hold the colour in force, and may be challenged.
    plays = [move for move in view.moves if move.card and not move.bluff]
    if not plays:
        # The first move is always sensible: it draws, passes, accepts a +4 or wins a race.
        return view.moves[0]
    # Moves from view.moves already carry the UNO call when it is due.
    return max(plays, key=lambda move: merit(view, move))


def merit(view: View, move: Move) -> float:
    """How much this bot likes a play. Start here: view.counts and view.events tell you more."""
    assert move.card
    # Stay in the colour that you hold most of. A wild card has one move for each colour.
    color = move.color or move.card.color
    return sum(card.color == color for card in view.hand)
