"""The tags and filters that templates get from `{% load pages %}`."""

import re
from datetime import UTC, datetime
from html import unescape
from typing import Any

from django import template
from django.core.paginator import Page
from django.template.loader import render_to_string
from django.utils import timezone
from django.utils.html import escape, format_html, strip_tags
from django.utils.safestring import SafeString, mark_safe
from django.utils.text import Truncator

from arena.rules.reading import PRESETS
from uno_arena.bots.models import Bot, Version
from uno_arena.entrants.access import WrongTimeError
from uno_arena.ladder.skill import Skill
from uno_arena.ladder.yardstick import chance_against
from uno_arena.web.cards import draw_card
from uno_arena.web.manual import sections
from uno_arena.web.markdown import render_markdown

_NOTE_HEADINGS = {
    "print": "Printed",
    "exception": "Raised an exception",
    "illegal-move": "Gave an answer that was not on offer",
    "missed-call": "Didn't call UNO",
    "false-call": "Called UNO too early",
}

register = template.Library()
register.simple_tag(draw_card, name="card")
register.filter("markdown", render_markdown)


@register.simple_tag
def when(moment: datetime | None, relative: bool = False) -> str:
    """A time in UTC, which the browser rewrites in its reader's zone."""
    if moment is None:
        return ""
    moment = moment.astimezone(UTC)
    return format_html(
        '<time datetime="{}"{}>{}</time>',
        moment.isoformat(timespec="seconds"),
        " data-relative" if relative else "",
        f"{moment.day} {moment:%b %Y, %H:%M} UTC",
    )


@register.simple_tag
def ago(moment: datetime | None) -> str:
    return when(moment, relative=True)


@register.simple_tag
def countdown(moment: datetime) -> str:
    """A place for the browser to count down to a moment in, if that is still to come."""
    if moment < timezone.now():
        return ""
    return format_html('<span class="badge info" data-countdown="{}"></span>', moment.isoformat())


@register.simple_tag(takes_context=True)
def author(context: template.RequestContext, bot: Bot) -> str:
    """The bot's team or its author, as far as the reader may know."""
    unnamed = "staff" if bot.by_staff else "anonymous"
    return bot.entrant.team_name or context["reader"].owner_of(bot) or unnamed


@register.filter
def in_local_time(refusal: Exception) -> str:
    if isinstance(refusal, WrongTimeError):
        return format_html(refusal.wording, when(refusal.moment))
    return str(refusal)


@register.filter
def markdown_opening(text: str) -> str:
    """The first words of some Markdown, with no markup, as a link's text may hold no link."""
    return Truncator(unescape(strip_tags(render_markdown(text)))).chars(160)


@register.filter
def percent(share: object, digits: int = 0) -> str:
    return f"{share:.{digits}%}" if isinstance(share, int | float) else "\N{EN DASH}"


@register.filter
def as_chance(chance: float | None) -> str:
    """Give a percentage that never claims certainty."""
    if chance is None:
        return ""
    return "<1%" if chance < 0.01 else ">99%" if chance > 0.99 else f"{chance:.0%}"


@register.filter
def against(skill: Skill, yardstick: Version) -> float:
    return chance_against(yardstick, skill)


@register.filter
def in_ten(chance: float) -> str:
    """A chance as "6 in 10". It never claims certainty."""
    count = round(10 * chance)
    return {0: "under 1 in 10", 10: "over 9 in 10"}.get(count, f"{count} in 10")


@register.filter
def how_often(chance: float) -> str:
    """A chance as the end of a sentence, such as "about 6 times in 10"."""
    count = round(10 * chance)
    words = {0: "hardly ever", 1: "about once in 10 games", 10: "almost every time"}
    return words.get(count, f"about {count} times in 10")


@register.filter
def thousands(number: object) -> str:
    return f"{number:,}" if isinstance(number, int | float) else "\N{EN DASH}"


@register.filter
def duration(seconds: float) -> str:
    """A length of time, in the largest unit of which it has at least two."""
    for unit, length in (("days", 86_400), ("hours", 3600), ("minutes", 60)):
        if seconds >= 2 * length:
            return f"{seconds / length:,.0f} {unit}"
    return f"{seconds:.0f} s"


@register.filter
def magnitude(number: int) -> int:
    return abs(number)


@register.filter
def signed(number: float, digits: int = 2) -> str:
    return f"{number:+z.{digits}f}".replace("-", "\N{MINUS SIGN}")


@register.filter
def note_heading(kind: str) -> str:
    return _NOTE_HEADINGS.get(kind, kind)


@register.filter
def with_code(message: str) -> SafeString:
    """Set what a message has between backticks as code."""
    return mark_safe(re.sub(r"`([^`]+)`", r"<code>\1</code>", escape(message)))


@register.simple_tag
def manual(page: str, anchor: str = "") -> SafeString:
    """Quote a section of the manual without its heading: by default, the page's opening."""
    opening, *rest = sections(page)
    return {"": opening, **{each.anchor: each for each in rest}}[anchor].html


@register.simple_tag(takes_context=True)
def pager(context: template.RequestContext, page: "Page[Any]") -> SafeString:
    return render_to_string("parts/pager.html", {"page": page}, context.request)


@register.inclusion_tag("parts/interval.html")
def interval(
    value: float,
    low: float,
    high: float,
    floor: float = 0,
    ceiling: float = 1,
    mark: float | None = None,
) -> dict[str, str | None]:
    """A dot and its interval on a scale from `floor` to `ceiling`, with a tick at `mark`."""

    def place(number: float) -> str:
        share = (number - floor) / (ceiling - floor) if ceiling > floor else 0.5
        return f"{min(max(share, 0), 1):.1%}"

    return {
        "value": place(value),
        "low": place(low),
        "high": place(high),
        "mark": None if mark is None else place(mark),
    }


@register.filter
def preset_title(preset: str) -> str:
    return PRESETS[preset].title


@register.filter
def field_name(name: str) -> str:
    return name.capitalize().replace("_id", " ID")
