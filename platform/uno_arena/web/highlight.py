"""Source code and diffs as HTML. Whatever a file holds, it stays text."""

from django.utils.html import format_html
from django.utils.safestring import SafeString, mark_safe
from pygments import highlight as to_html
from pygments.formatters.html import HtmlFormatter
from pygments.lexers import get_lexer_by_name
from pygments.lexers.diff import DiffLexer
from pygments.lexers.python import PythonLexer

#: Longer text is shown plain: the lexers take quadratic time on some inputs.
LONGEST_HIGHLIGHTED = 60_000
LONGEST_HIGHLIGHTED_LINE = 500


def highlight(text: str, filename: str, *, numbered: bool = True) -> SafeString:
    lexer = {"py": PythonLexer, "diff": DiffLexer}.get(filename.rpartition(".")[2].lower())
    if lexer is None or not _is_short_enough(text):
        return format_html('<div class="code"><pre>{}</pre></div>', text)
    formatter = HtmlFormatter(cssclass="code", linenos="inline" if numbered else False)
    return mark_safe(to_html(text, lexer(stripnl=False), formatter))


def highlight_example(code: str, language: str) -> SafeString:
    """Highlight a block of the manual, which may be in any language that Pygments knows."""
    lexer = get_lexer_by_name(language or "text")
    return mark_safe(to_html(code, lexer, HtmlFormatter(cssclass="code")))


def _is_short_enough(text: str) -> bool:
    return len(text) <= LONGEST_HIGHLIGHTED and all(
        len(line) <= LONGEST_HIGHLIGHTED_LINE for line in text.split("\n")
    )
