"""Turns the bytes of a user's file into text, whichever program saved it."""

import codecs
import re

# Often several encodings fit. Left to itself, the library would then read "€5" in UTF-8 as
# Windows-1252, and "José" in Windows-1252 as two Chinese characters, so the likelier one wins.
# Latin-1 stands for Windows-1252 with one of the five bytes that it leaves undefined.
_PREFERENCE = {
    "utf_8": 0,
    "utf_16": 0,
    "utf_32": 0,
    "cp1252": 1,
    "latin_1": 1,
    "utf_16_le": 2,
    "utf_16_be": 2,
}
# On the library's scale of how garbled a reading is, UTF-16 taken for single bytes scores 4.
# Code that is full of symbols can pass 1.
_MOST_GARBLED = 2.5
_FENCED = re.compile(r"\A(\s*)```[\w ]*(\n.*\n)[ \t]*```\s*\Z", re.DOTALL)


def detect_encoding(data: bytes) -> str:
    """Name the codec to read the bytes with: UTF-8, UTF-16, UTF-32 or Windows-1252."""
    from charset_normalizer import from_bytes  # Slow to import, and most commands never need it.

    matches = from_bytes(
        data, cp_isolation=list(_PREFERENCE), threshold=_MOST_GARBLED, preemptive_behaviour=False
    )
    fitting = (name for match in matches for name in match.could_be_from_charset)
    return min(fitting, key=_PREFERENCE.__getitem__, default="cp1252").replace("latin_1", "cp1252")


def decode_text(data: bytes) -> str:
    """Decode a whole file, and end each of its lines with a line feed.

    It never raises: a byte that means nothing becomes U+FFFD.
    """
    data = data.removeprefix(codecs.BOM_UTF8)
    text = data.decode(detect_encoding(data), errors="replace")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def strip_code_fence(text: str) -> str:
    """Remove the code fence that comes with text copied from a chat. Lines keep their numbers."""
    return _FENCED.sub(r"\1\2", text)
