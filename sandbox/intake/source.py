"""Turns Python source, however it was saved or pasted, into UTF-8 with the same line numbers."""

import codecs
import io
import re
import textwrap
from contextlib import suppress

from sandbox.intake.errors import IntakeError, safe_name
from sandbox.text import decode_text, strip_code_fence

_SAVE_AS_TEXT = "Save the code as plain text in a .py file."
_USE_ZIP = "Upload a .zip, or a single .py file."
_OTHER_FORMATS = {
    rb"\x1f\x8b": f"a gzip or tar archive. {_USE_ZIP}",
    rb"BZh[1-9](1AY&SY|\x17rE8P)": f"a bzip2 or tar archive. {_USE_ZIP}",
    rb"\xfd7zXZ\0": f"an xz or tar archive. {_USE_ZIP}",
    rb"\x28\xb5\x2f\xfd": f"a Zstandard or tar archive. {_USE_ZIP}",
    # LZMA, lzip, LZ4, lzop and compress.
    rb"\x5d\0\0|LZIP\x01|\x04\x22\x4d\x18|\x89LZO|\x1f\x9d": (
        f"a compressed file or tar archive. {_USE_ZIP}"
    ),
    rb"(?s).{256}\0ustar": f"a tar archive. {_USE_ZIP}",
    rb"7z\xbc\xaf": f"a 7-Zip archive. {_USE_ZIP}",
    rb"Rar!": f"a RAR archive. {_USE_ZIP}",
    rb"%PDF-": f"a PDF. {_SAVE_AS_TEXT}",
    rb"\{\\rtf": f"rich text. {_SAVE_AS_TEXT}",
    rb"(?i)\s*<(!doctype html|html)": "a web page. Download the raw file, not the page showing it.",
}
_HEAD = 512  # Every signature lies this near the start.

# PEP 263: a comment on the first or second line may name the encoding.
_DECLARATION = r"\A(?:[ \t\f]*(?:#.*)?\n)??[ \t\f]*#.*?coding[:=][ \t]*([-\w.]+)"
# Python also takes codecs that are not character sets, and some of those run in quadratic time.
_CHARACTER_SETS = ("cp", "iso8859", "mac", "koi8", "shift_jis", "euc", "gb", "big5", "tis")

_NOTHING = re.compile(r"[\s\x1a\ufeff`]*+")
_LONGEST_PASTE = 2**18
_INDENT = re.compile("^[ \t\N{NO-BREAK SPACE}]+", re.MULTILINE)


def refuse_other_formats(data: bytes, filename: str) -> None:
    """Refuse a lone file that is plainly not Python, and say what it is instead."""
    name = safe_name(filename) or "The upload"
    for signature, description in _OTHER_FORMATS.items():
        if re.match(signature, data[:_HEAD]):
            raise IntakeError(f"{name} is {description}")
    if filename.lower().endswith(".zip"):
        raise IntakeError(
            f"{name} is {'damaged, or not a zip' if data else 'empty'}. "
            "Zip the bot's folder again, and upload the new file."
        )


def clean_source(data: bytes, name: str) -> bytes:
    text = _decode(data).removesuffix("\x1a")  # DOS tools end a file with Ctrl-Z.
    if _NOTHING.fullmatch(text):
        return b""
    if "\0" in text:
        raise IntakeError(f"{safe_name(name)} is not text. {_SAVE_AS_TEXT}")
    if len(text) <= _LONGEST_PASTE:
        text = _undo_pasting(text)
    if declared := re.match(_DECLARATION, text, re.ASCII):
        text = f"{text[: declared.start(1)]}utf-8{text[declared.end(1) :]}"
    return text.encode(errors="replace")


def _decode(data: bytes) -> str:
    """Read a source as Python would. One that Python would refuse is read like any other text."""
    if b"\0" not in data:
        with suppress(LookupError, UnicodeError):
            return io.TextIOWrapper(io.BytesIO(data), _declared_encoding(data)).read()
    return decode_text(data)


def _declared_encoding(data: bytes) -> str:
    """The character set that the coding line names, or else UTF-8 with or without its mark."""
    declared = re.match(_DECLARATION.encode(), b"\n".join(data[:_HEAD].splitlines()))
    encoding = codecs.lookup(declared[1].decode()).name if declared else ""
    return encoding if encoding.startswith(_CHARACTER_SETS) else "utf-8-sig"


def _undo_pasting(text: str) -> str:
    """Remove what chats and web pages add: a code fence, no-break spaces and a common indent."""
    text = strip_code_fence(text)
    if "\N{NO-BREAK SPACE}" in text:
        text = _INDENT.sub(lambda indent: indent[0].replace("\N{NO-BREAK SPACE}", " "), text)
    code = (line for line in text.split("\n") if line.strip() and line.lstrip()[0] != "#")
    return textwrap.dedent(text) if next(code, "").startswith((" ", "\t")) else text
