"""Building a view by hand, to test a bot without playing a game."""

from collections.abc import Iterable, Mapping, Sequence

from arena.bot.event import Event
from arena.bot.knowledge import Knowledge
from arena.bot.sampling import guess_round
from arena.bot.view import NOMINAL_SECONDS, View
from arena.engine.cards import Card, Color, parse_cards
from arena.engine.events import OpeningCard
from arena.rules import Rules, rulebook_for
from arena.rules.reading import as_rules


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
    rules = as_rules(rules)
    cards = parse_cards(hand)
    counts = [len(cards), 7] if counts is None else list(counts)
    rulebook = rulebook_for(rules, len(counts))
    if seat not in range(len(counts)) or counts[seat] != len(cards):
        raise ValueError(f"counts go by seat, so counts[{seat}] must be {len(cards)}.")
    if phase not in rulebook.phases:
        raise ValueError(
            f"There is no phase {phase!r}. The phases are {', '.join(rulebook.phases)}."
        )
    name, _, named = top.partition(":")
    top_card = Card(name)
    pile = [*parse_cards(discards), top_card]
    if strangers := set(cards + pile) - set(rules.deck):
        raise ValueError(f"The {rules.preset} deck has no {min(strangers)}.")

    knowledge = Knowledge(rules, len(counts), seat)
    knowledge.events.append(Event(OpeningCard.type, card=pile[0]))
    table = knowledge.table
    table.face_down, table.discards = counts.copy(), pile
    table.hands[seat], table.face_down[seat] = cards, 0
    table.color = top_card.color or color or next((c for c in rulebook.colors if c == named), None)
    table.previous_color = previous_color
    table.direction = direction
    table.scores = table.scores if scores is None else tuple(scores)
    table.player = seat if phase == "shed" else (seat - direction) % len(counts)
    table.cards_left = counts[table.player]
    # Only the move's target is ever read, by a swap that is still to come.
    table.played = rulebook.plays[table.player][-1][top_card][0]
    if phase in ("challenge", "stack"):
        table.pending = rulebook.threats[top_card].cards if pending is None else pending
    if table.color is None and phase != "color":
        raise ValueError(f'Name the colour in force, as in "{top_card}:G".')
    if table.cards_to_draw < 0:
        raise ValueError(f"That is more than the deck's {len(rules.deck)} cards.")

    view = View(knowledge, 0, seed, lambda: time_left)
    view.phase = phase
    view.moves = guess_round(knowledge, phase, {}, view.rng).moves
    return view
