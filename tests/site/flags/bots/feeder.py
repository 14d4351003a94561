def play(view):
    ev = view.history[0] if view.history else view.events
    opp = [
        e
        for e in ev
        if e.seat is not None
        and e.seat != view.seat
        and (e.type == "play" or (e.type == "draw" and e.reason == "turn"))
    ][:3]
    if len(opp) == 3 and all(e.type == "draw" for e in opp):
        for w in ("draw", "pass"):
            if w in view.moves:
                return w
    ps = [m for m in view.moves if m.card and not m.bluff]
    return max(
        ps,
        key=lambda m: (
            sum(c.color == (m.color or m.card.color) for c in view.hand)
            - 20 * (m.card.color is None)
        ),
        default=view.moves[0],
    )
