"""Building a view by hand, to test a bot without playing a game."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import chain

from arena.bot.event import Event
from arena.bot.knowledge import Knowledge
from arena.bot.sampling import guess_round
from arena.bot.view import NOMINAL_SECONDS, View
from arena.engine.cards import Card, Color, in_order, parse_cards
from arena.engine.events import OpeningCard
from arena.engine.journal import redact
from arena.engine.play.opening import offer_colors
from arena.engine.table import Table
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
    backs: Mapping[int, str | Iterable[str]] | None = None,
    draw_back: str | None = None,
    aside: int = 0,
    out: Iterable[int] = (),
) -> View:
    """A view with the moves that the engine would offer: `make_view("R5 G2 W", "R9", [3, 1])`.

    `counts` go by seat and default to one opponent with seven cards. A wild `top` takes its colour
    as in "W:G". `discards` lie under it, and the seat before this one is taken to have played it.
    In the "drawn" phase, the last card of `hand` is the one just drawn. Of two-sided cards, any
    backs that aren't given are dealt by `seed`.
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
    sides = rulebook.sides
    side = next((number for number, each in enumerate(sides) if top_card in each.copies), 0)
    if strangers := set(cards + pile) - sides[side].copies.keys():
        where = f" on the same side as {top_card}" if min(strangers) in rulebook.points else ""
        raise ValueError(f"The {rules.preset} deck has no {min(strangers)}{where}.")

    knowledge = Knowledge(rules, len(counts), seat)
    knowledge.events.append(Event(OpeningCard.type, card=pile[0]))
    table = knowledge.table
    table.face_down, table.discards = counts.copy(), pile
    table.hands[seat], table.face_down[seat] = cards, 0
    table.side, colors = side, sides[side].colors
    table.color = top_card.color or next((c for c in colors if c == (color or named)), None)
    _set_aside(table, rules, aside, frozenset(out), seat)
    if backs or draw_back:
        _show_backs(table, rules, backs or {}, draw_back, seat)
    table.previous_color = previous_color
    table.direction = direction
    table.scores = table.scores if scores is None else tuple(scores)
    # The next seat names the colour for an opening card. Later, the card's own player does.
    own_play = phase == "shed" or (phase == "color" and len(pile) > 1)
    table.player = seat if own_play else table.others(seat)[-1]
    table.cards_left = counts[table.player]
    # Any play of the card will do. Only its target is read, by a swap that hasn't happened yet.
    table.played = rulebook.plays[table.player][-1][top_card][0]
    if rulebook.phases[phase].answers_threat:
        table.pending = rulebook.threats[top_card].cards if pending is None else pending
    if table.color is None and rulebook.phases[phase].offer is not offer_colors:
        raise ValueError(f'Name the colour in force, as in "{top_card}:{colors[2]}".')
    if table.cards_to_draw < 0:
        raise ValueError(f"That is more than the deck's {len(rules.deck)} cards.")

    view = View(knowledge, 0, seed, lambda: time_left)
    view.phase = phase
    round = guess_round(knowledge, phase, {}, view.rng)
    view.moves = round.moves
    knowledge.news.append(redact("".join(round.journal), seat))
    return view


def _set_aside(table: Table, rules: Rules, aside: int, out: frozenset[int], seat: int) -> None:
    edition = rules.edition
    if out and not edition.knockout_cards:
        raise ValueError(f"Nobody is ever knocked out in {rules.preset}.")
    empty_handed = {other for other, count in enumerate(table.counts) if not count} - {seat}
    if not out <= empty_handed or len(out) > table.players - 2:
        raise ValueError("Only other seats with no cards can be out, and two must be left.")
    slots = edition.device.slots if edition.device else 0
    most = len(rules.deck) if out else max(slots - 1, 0)
    if not 0 <= aside <= most:
        raise ValueError(f"aside must be from 0 to {most} here, not {aside}.")
    table.aside, table.out = aside, out


def _show_backs(
    table: Table,
    rules: Rules,
    backs: Mapping[int, str | Iterable[str]],
    draw_back: str | None,
    seat: int,
) -> None:
    if len(rules.edition.sides) == 1:
        raise ValueError(f"The cards of {rules.preset} have only one side.")
    if not backs.keys() <= set(table.others(seat)):
        raise ValueError(f"backs go by seat, and only those of {table.others(seat)} can be seen.")
    shown = [in_order(parse_cards(backs.get(holder, ()))) for holder in range(table.players)]
    table.draw_back = Card(draw_back) if draw_back else None
    for holder, (cards, count) in enumerate(zip(shown, table.counts, strict=True)):
        if len(cards) > count:
            raise ValueError(f"Seat {holder} holds {count} cards, so it can't show {len(cards)}.")
    other_side = rules.edition.sides[1 - table.side].copies
    for card in filter(None, chain(*shown, [table.draw_back])):
        if card not in other_side:
            raise ValueError(f"{card} is not on the other side from {table.discards[-1]}.")
    table.backs = tuple(tuple(cards) or None for cards in shown)
