"""Render the manual's Markdown as HTML, so that the site and `docs/` say the same thing."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from pathlib import Path

from django.urls import reverse
from django.utils.safestring import SafeString, mark_safe
from django.utils.text import slugify
from markdown_it import MarkdownIt
from markdown_it.token import Token

from uno_arena.web.highlight import highlight_example

_IN_WHEEL = Path(__file__).parent / "docs"
_FOLDER = _IN_WHEEL if _IN_WHEEL.is_dir() else Path(__file__).parents[3] / "docs"

#: The folders that the site serves, with their headings in its list of pages.
_READERS = {
    "authors": "For bot authors",
    "organisers": "For organisers",
    "operators": "For operators",
    ".": "For everyone",
}
#: The pages that a newcomer reads first. The others follow them, in the order of their titles.
_FIRST = ("first-bot", "tutorial", "rules", "bots", "contests", "classes", "deploying")

#: Each page's file, by the name in its address.
PAGES = {path.stem: path for folder in _READERS for path in sorted((_FOLDER / folder).glob("*.md"))}

_markdown = MarkdownIt("js-default", {"typographer": True}).disable("replacements")
_markdown.add_render_rule("table_open", lambda *_: '<div class="scroll"><table class="table">')
_markdown.add_render_rule("table_close", lambda *_: "</table></div>")
_markdown.add_render_rule(
    "fence", lambda _, tokens, at, *__: highlight_example(tokens[at].content, tokens[at].info)
)


@dataclass(frozen=True)
class Section:
    """A page's opening, or one of its second-level headings, with the text under it."""

    title: str
    anchor: str
    html: SafeString


@cache
def sections(page: str) -> list[Section]:
    """Render one of `PAGES`. Headings get the anchors that GitHub gives them."""
    tokens = _markdown.parse(PAGES[page].read_text("utf-8"))
    for before, token in pairwise(tokens):
        if before.type == "heading_open":
            before.attrSet("id", slugify(token.content))
        _point_links_at_site(token.children or [], page)
    starts = [at for at, t in enumerate(tokens) if t.tag in ("h1", "h2") and t.nesting == 1]
    return [_section(*tokens[start:end]) for start, end in pairwise([*starts, len(tokens)])]


def contents() -> dict[str, dict[str, str]]:
    """For each reader's heading, the titles of their pages by name, in reading order."""
    titles = {page: sections(page)[0].title for page in PAGES}
    order = [*_FIRST, *sorted(PAGES.keys() - _FIRST, key=titles.__getitem__)]
    return {
        heading: {page: titles[page] for page in order if PAGES[page].parent == _FOLDER / folder}
        for folder, heading in _READERS.items()
    }


def _section(opening: Token, title: Token, _closing: Token, *body: Token) -> Section:
    return Section(
        "".join(word.content for word in title.children or []),
        str(opening.attrs["id"]),
        mark_safe(_markdown.renderer.render(body, _markdown.options, {})),
    )


def _point_links_at_site(tokens: Sequence[Token], page: str) -> None:
    """A link to a file that only the repository has, such as a source, keeps just its words."""
    for opening, closing in pairwise(token for token in tokens if token.tag == "a"):
        href = str(opening.attrs.get("href", ""))
        if not href or href.startswith("https://"):
            continue
        file, _, anchor = href.partition("#")
        target = Path(file).name.removesuffix(".md") or page
        if target in PAGES:
            opening.attrSet("href", reverse("manual", args=[target], fragment=anchor or None))
        else:
            opening.hidden = closing.hidden = True
