"""Building a view by hand, to test a bot without playing a game."""

from collections.abc import Iterable, Mapping, Sequence

from arena.bot.sampling import resume
from arena.bot.view import NOMINAL_SECONDS, View
from arena.engine.cards import COLORS, Card, Color, parse_cards
from arena.engine.events import Event
from arena.engine.playbook import playbook_for
from arena.engine.table import Table
from arena.rules import Rules
from arena.rules.reading import make_rules


def make_view(
    hand: str | Iterable[str],
    top: str,
    counts: Sequence[int] | None = None,
    *,
    color: Color | None = None,
    previous_color: Color | None = None,
    phase: str = "turn",
    seat: int = 0,
    direction: int = 1,
    pending: int | None = None,
    discards: str | Iterable[str] = (),
    scores: Sequence[int] | None = None,
    rules: Rules | Mapping[str, object] | str = "classic",
    time_left: float = NOMINAL_SECONDS,
    seed: str = "",
) -> View:
    """A view with the moves that the engine would offer: `make_view("R5 G2 W", "R9", [3, 1])`.

    `counts` go by seat and default to one opponent with seven cards. A wild `top` takes its colour
    as in "W:G". `discards` lie under it, and the seat before this one is taken to have played it.
    In the "drawn" phase, the last card of `hand` is the one just drawn.
    """
    if not isinstance(rules, Rules):
        rules = make_rules({"preset": rules} if isinstance(rules, str) else rules)
    cards = parse_cards(hand)
    counts = [len(cards), 7] if counts is None else list(counts)
    rules.check_players(len(counts))
    if seat not in range(len(counts)) or counts[seat] != len(cards):
        raise ValueError(f"counts go by seat, so counts[{seat}] must be {len(cards)}.")

    table = Table(len(counts), len(rules.deck))
    name, _, named = top.partition(":")
    top_card = Card(name)
    table.known[seat], table.counts = cards, counts
    table.discards = [*parse_cards(discards), top_card]
    table.events = [Event("flip", card=table.discards[0])]
    table.color = top_card.color or color or next((c for c in COLORS if c == named), None)
    table.previous_color = previous_color
    table.direction = direction
    table.scores = table.scores if scores is None else tuple(scores)
    table.player = seat if phase == "shed" else (seat - direction) % len(counts)
    if phase in ("challenge", "stack"):
        table.pending = (2 if top_card.color else 4) if pending is None else pending
    if phase not in (phases := playbook_for(rules, len(counts)).phases):
        raise ValueError(f"There is no phase {phase!r}. The phases are {', '.join(phases)}.")
    if table.color is None and phase != "color":
        raise ValueError(f'Name the colour in force, as in "{top_card}:G".')
    if strangers := set(cards + table.discards) - set(rules.deck):
        raise ValueError(f"The {rules.preset} deck has no {min(strangers)}.")
    if table.draw_pile < 0:
        raise ValueError(f"That is more than the deck's {len(rules.deck)} cards.")

    view = View(rules, seat, 0, table, seed, lambda: time_left)
    view.phase = phase
    view.moves = resume(view, {}).moves
    return view
