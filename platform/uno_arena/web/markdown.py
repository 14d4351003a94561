"""Render what organisers write in Markdown. None of it can become markup of their choosing."""

from functools import lru_cache

from django.utils.safestring import SafeString, mark_safe
from markdown_it import MarkdownIt

# This preset escapes HTML and refuses links to scripts. The pages' policy would block an image.
_markdown = MarkdownIt("js-default", {"breaks": True}).disable("image")
_markdown.add_render_rule("table_open", lambda *_: '<div class="scroll"><table class="table">')
_markdown.add_render_rule("table_close", lambda *_: "</table></div>")


@lru_cache(maxsize=256)
def render_markdown(text: str) -> SafeString:
    tokens = _markdown.parse(text)
    for token in tokens:
        token.attrs.pop("style", None)  # A column's alignment, which the policy forbids too.
        if token.type in ("heading_open", "heading_close"):
            token.tag = f"h{min(int(token.tag[1]) + 1, 6)}"  # The page has its own h1.
    html: str = _markdown.renderer.render(tokens, _markdown.options, {})
    return mark_safe(html)
