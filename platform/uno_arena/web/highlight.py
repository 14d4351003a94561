"""Source code and diffs as HTML. Whatever a file holds, it stays text."""

from django.utils.html import format_html
from django.utils.safestring import SafeString, mark_safe
from pygments import highlight as paint
from pygments.formatters.html import HtmlFormatter
from pygments.lexers.diff import DiffLexer
from pygments.lexers.python import PythonLexer

#: Longer text is shown plain: the lexers take quadratic time on some inputs.
LONGEST_PAINTED = 60_000
LONGEST_PAINTED_LINE = 500


def highlight(text: str, filename: str, *, numbered: bool = True) -> SafeString:
    lexer = {"py": PythonLexer, "diff": DiffLexer}.get(filename.rpartition(".")[2].lower())
    if lexer is None or not _is_paintable(text):
        return format_html('<div class="code"><pre>{}</pre></div>', text)
    formatter = HtmlFormatter(cssclass="code", linenos="inline" if numbered else False)
    return mark_safe(paint(text, lexer(stripnl=False), formatter))


def _is_paintable(text: str) -> bool:
    return len(text) <= LONGEST_PAINTED and all(
        len(line) <= LONGEST_PAINTED_LINE for line in text.split("\n")
    )
