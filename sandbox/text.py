"""Reading text files the way people really save them."""

import codecs
import re

# The UTF-32 marks come first, because one of them begins with a UTF-16 mark.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_FENCED = re.compile(r"\A(\s*)```[\w ]*(\n.*\n)[ \t]*```\s*\Z", re.DOTALL)


def decode_text(data: bytes) -> str:
    """Decodes UTF-8, UTF-16, UTF-32 or Windows-1252, and ends every line with a line feed.

    It never raises: a byte that means nothing becomes U+FFFD.
    """
    if wide := wide_encoding(data):
        text = data.decode(wide, errors="replace")
    else:
        data = data.removeprefix(codecs.BOM_UTF8)
        try:
            text = data.decode("utf-8")
        except UnicodeDecodeError:
            text = data.decode("cp1252", errors="replace")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def unfenced(text: str) -> str:
    """Without the code fence that comes with text copied from a chat. Lines keep their numbers."""
    return _FENCED.sub(r"\1\2", text)


def wide_encoding(data: bytes) -> str | None:
    """The UTF-16 or UTF-32 codec that a file's first bytes call for, if any."""
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return encoding
    # Unmarked UTF-16 shows itself by a zero in every other byte of its ASCII.
    even, odd = data[0:256:2], data[1:256:2]
    if odd.count(0) * 2 > len(odd) and even.count(0) * 8 < len(even):
        return "utf-16-le"
    if even.count(0) * 2 > len(even) and odd.count(0) * 8 < len(odd):
        return "utf-16-be"
    return None
