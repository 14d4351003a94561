"""Turns the bytes of a user's file into text, whichever program saved it."""

import codecs
import re

_ENCODINGS = ("utf-8", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")
_FENCED = re.compile(r"\A(\s*)```[\w ]*(\n.*\n)[ \t]*```\s*\Z", re.DOTALL)


def decode_text(data: bytes) -> str:
    """Decode a whole file, and end each of its lines with a line feed.

    It never raises: a byte that can't be decoded becomes U+FFFD.
    """
    import chardet  # It is slow to import, and most commands never need it.

    data = data.removeprefix(codecs.BOM_UTF8)
    found = chardet.detect(data, max_bytes=len(data) + 1, include_encodings=_ENCODINGS)
    text = data.decode(found["encoding"] or "cp1252", errors="replace")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def strip_code_fence(text: str) -> str:
    """Remove the code fence that comes with text copied from a chat. Lines keep their numbers."""
    return _FENCED.sub(r"\1\2", text)
