def play(view):
    mine = [
        e
        for e in view.events
        if e.seat == view.seat
        and e.type in ("play", "draw")
        and (e.type == "play" or e.reason == "turn")
    ]
    if view.round == 0 and len(mine) < 3:
        for w in ("draw", "pass"):
            if w in view.moves:
                return w
    return view.moves[0]
