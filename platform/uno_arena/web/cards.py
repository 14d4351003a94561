"""The cards' faces. Their look is in `cards.css`."""

from functools import cache

from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString

from arena.engine.cards import COLORS, Card
from arena.rules import Rules

#: Ranks that are drawn and not written, as paths in a square of 24.
_GLYPHS = {
    "S": "m5 5 6.5 7L5 19m8.5-14 6.5 7-6.5 7",
    "R": "M5 19h9.5a5.5 5.5 0 0 0 0-11H5m4.5-5L4.5 8l5 5",
    "D": "m5 4 7 6 7-6M5 13l7 6 7-6",
    "T": "M4 7h15m-4-4 4 4-4 4M20 17H5m4-4-4 4 4 4",
}

#: What the cards that aren't plain numbers do, by rank.
EFFECTS = {
    "S": "The next player loses the turn.",
    "R": "Play changes direction. With two players, the other also loses the turn.",
    "+2": "The next player draws two and loses the turn.",
    "W": "Its player names the colour.",
    "W+4": "As Wild, and the next player draws four and loses the turn, or challenges.",
    "H2": "The next player presses the launcher twice and loses the turn.",
    "D": "Its player also discards every other card of that colour.",
    "T": "Its player swaps hands with a chosen player.",
    "WA": "As Wild, and everyone else presses the launcher once.",
    "WF": "As Wild, and the next player presses until cards come, and loses the turn.",
    "WD1": "As Wild, and everyone else draws one.",
    "WD2": "As Wild, and everyone else draws two.",
    "WS": "As Wild, and its player may shed up to three red or yellow cards, with no effect.",
}


@cache
def draw_card(notation: str) -> SafeString:
    """One card, named for screen readers. One whose mark is not well known says it too."""
    card = Card(notation)
    if card.rank in _GLYPHS:
        mark = format_html('<svg viewBox="0 0 24 24"><path d="{}"/></svg>', _GLYPHS[card.rank])
    else:
        mark = format_html("{}", card.rank.removeprefix("W") or "W")
    if card.color:
        corner = format_html('{}<i class="pip"></i>', mark)
        emblem = format_html('<i class="pip"></i><b>{}</b>', mark)
    else:
        pips = format_html_join("", '<i class="pip suit-{}"></i>', COLORS)
        corner, emblem = mark, format_html('<span class="quarters">{}</span>', pips)
    plain = card in Rules().deck and card.rank not in _GLYPHS
    legend = "" if plain else card.name.partition(" ")[2]
    return format_html(
        '<span class="card suit-{suit}" data-card="{card}" role="img" title="{name}">'
        '<span class="corner">{corner}</span><span class="emblem">{emblem}</span>'
        '<span class="legend">{legend}</span></span>',
        suit=card.color or "W",
        card=card,
        name=card.name,
        corner=corner,
        emblem=emblem,
        legend=legend,
    )
