"""A course's handout: helpers that everyone is given. Students write play()."""

from collections import Counter


def colour_counts(view):
    return Counter(card.color for card in view.hand if card.color is not None)


def next_seat(view):
    return (view.seat + view.direction + view.players) % view.players


def danger(view):
    fewest = min(n for seat, n in enumerate(view.counts) if seat != view.seat)
    return 1.0 / (fewest + 0.5) + (view.pending > 0) * 0.25


def unseen_share(view, colour):
    left = [card for card in view.unseen if card.color == colour or card.color is None]
    return len(left) / max(len(view.unseen), 1)


def recent_draws(view, seat):
    total = 0
    for event in reversed(view.events[-12:]):
        if event.type == "draw" and event.seat == seat and event.reason == "turn":
            total += event.count or 1
    return total


def features(view, move):
    colour = move.color or move.card.color
    twins = sum(other.rank == move.card.rank for other in view.hand) - 1
    return {
        "length": colour_counts(view)[colour] / len(view.hand),
        "wild": float(move.card.color is None),
        "points": move.card.points / 50,
        "attack": (move.card.rank in ("S", "R", "+2", "W+4")) * danger(view),
        "scarce": 1 - unseen_share(view, colour),
        "twins": twins * 0.5,
        "stay": (colour == view.color) * recent_draws(view, next_seat(view)),
    }


def fair_plays(view):
    return [move for move in view.moves if move.card and not move.bluff]
