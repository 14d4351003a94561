"""The cards' faces. Their look is in `cards.css`. A new edition's cards need nothing added."""

from functools import cache

from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString

from arena.cards import COLORS, Card
from arena.rules import Rules

#: Ranks that are drawn and not written, as paths in a square of 24.
_GLYPHS = {
    "S": "M3 19C4 4 17 3 20 16m-5.5-3 5.5 4.5 3-6.5M11.5 19h.1",
    "R": "M5 19h9.5a5.5 5.5 0 0 0 0-11H5m4.5-5L4.5 8l5 5",
    "D": "m5 4 7 6 7-6M5 13l7 6 7-6",
    "T": "M4 7h15m-4-4 4 4-4 4M20 17H5m4-4-4 4 4 4",
}


@cache
def draw_card(notation: str) -> SafeString:
    """One card, named for screen readers. One that a classic deck lacks is named on its face."""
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
    legend = "" if card in Rules().deck else card.name.partition(" ")[2]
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
