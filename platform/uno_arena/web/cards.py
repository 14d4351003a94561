"""The cards' faces. Their look is in `cards.css`."""

import re
from functools import cache

from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString

from arena.editions import FACES
from arena.engine.cards import COLORS, Card


@cache
def draw_card(notation: str) -> SafeString:
    """One card, named for screen readers. One whose mark is not well known says it too."""
    card = Card(notation)
    face = FACES[card]
    if face.glyph:
        mark = format_html('<svg viewBox="0 0 24 24"><path d="{}"/></svg>', face.glyph)
    else:
        mark = format_html("{}", card.rank.removeprefix("W") or "W")
    if card.color:
        corner = format_html('{}<i class="pip"></i>', mark)
        emblem = format_html('<i class="pip"></i><b>{}</b>', mark)
    else:
        pips = format_html_join("", '<i class="pip suit-{}"></i>', face.colors or COLORS)
        corner, emblem = mark, format_html('<span class="quarters">{}</span>', pips)
    plain = not face.glyph and re.fullmatch(r"W|W?\+?\d+", card.rank)
    legend = "" if plain else card.name.partition(" ")[2]
    return format_html(
        '<span class="card suit-{suit}{dark}" data-card="{card}" role="img" title="{name}">'
        '<span class="corner">{corner}</span><span class="emblem">{emblem}</span>'
        '<span class="legend">{legend}</span></span>',
        suit=card.color or "W",
        dark=" dark" * face.side,
        card=card,
        name=card.name,
        corner=corner,
        emblem=emblem,
        legend=legend,
    )
