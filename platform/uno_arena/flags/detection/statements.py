"""Reads Python as statements, with all that is easy to change in a copy taken out.

That is comments, docstrings, layout, annotations, imports, and the author's names and numbers.
A hostile source can exhaust Python's own parser, so this is one pass of a regular expression
that never goes back, and takes any text at all.
"""

import builtins
import keyword
import random
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Final

from arena import Card, Event, Move, Sample, View
from sandbox.bundle import Bundle
from sandbox.limits import MIB

#: How much of a bot is read. The tokens are about 2,000 lines of code.
MOST_BYTES: Final = 2 * MIB
MOST_TOKENS: Final = 20_000
#: Marks a name that the author chose.
OWN_NAME: Final = "$"

_LONGEST_TEXT: Final = 12
_TOKEN: Final = re.compile(
    r"""
    (?P<layout>(?:[ \t\f\r]|\\\r?\n|\#[^\n]*+)++)
    | (?P<newline>\n(?:\s|\#[^\n]*+)*+)
    | (?P<text>[A-Za-z]{0,2}(?P<quote>'''|\"\"\")(?:\\.|(?!(?P=quote)).)*+(?P=quote)?
        | [A-Za-z]{0,2}(?P<mark>['"])(?:\\.|(?!(?P=mark))[^\n])*+(?P=mark)?)
    | (?P<number>\.?\d(?:[eE][-+]|[\w.])*+)
    | (?P<name>\w++)
    | (?P<sign>[-+*/%&|^<>=!:]=|\*\*|//|.)
    """,
    re.VERBOSE | re.DOTALL,
)
_BLOCKS: Final = frozenset(
    ("if", "elif", "else", "for", "while", "try", "except", "finally", "with", "def", "class")
)
_IGNORED: Final = frozenset(("import", "from", "def", "class", "assert", "pass", "print", "@"))
_BUILT_IN: Final = frozenset(dir(builtins))
_ATTRIBUTES: Final = frozenset(
    name
    for kind in (View, Sample, Move, Card, Event, list, set, Counter, random.Random)
    for name in (*dir(kind), *getattr(kind, "__annotations__", ()))
)


@dataclass(frozen=True, slots=True)
class Statement:
    """A simple statement, or the heading of a block. Lines count from 1."""

    file: str
    first_line: int
    last_line: int
    tokens: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class _Token:
    file: str
    line: int
    kind: str
    text: str


def read_statements(bundle: Bundle) -> Iterator[Statement]:
    """Yield the statements of a bot's Python files, the entry's first."""
    for tokens in _split(islice(_tokens(bundle), MOST_TOKENS)):
        only_text = all(token.kind == "text" for token in tokens)
        if not only_text and tokens[0].text not in _IGNORED:
            first, last = tokens[0], tokens[-1]
            yield Statement(first.file, first.line, last.line, _plain(_unannotated(tokens)))


def _tokens(bundle: Bundle) -> Iterator[_Token]:
    room = MOST_BYTES
    for file in sorted(bundle.files, key=lambda name: name != bundle.entry):
        if not file.endswith(".py"):
            continue
        content = bundle.files[file][:room]
        room -= len(content)
        line = 1
        for found in _TOKEN.finditer(content.decode(errors="replace")):
            if found.lastgroup != "layout":
                yield _Token(file, line, found.lastgroup or "", found[0])
            line += found[0].count("\n")
        yield _Token(file, line, "end", "")


def _split(tokens: Iterator[_Token]) -> Iterator[list[_Token]]:
    """Group tokens by statement, however the statements are laid out in lines."""
    statement: list[_Token] = []
    depth = 0
    for token in tokens:
        heading_ends = token.text == ":" and bool(statement) and statement[0].text in _BLOCKS
        ends = token.kind == "newline" or token.text == ";" or heading_ends
        if token.kind == "end" or (ends and not depth):
            if statement:
                yield statement
            statement, depth = [], 0
        elif token.kind != "newline":
            if token.text in ("(", "[", "{"):
                depth += 1
            elif token.text in (")", "]", "}") and depth:
                depth -= 1
                if statement[-1].text == ",":
                    statement.pop()
            statement.append(token)
    if statement:
        yield statement


def _unannotated(tokens: list[_Token]) -> list[_Token]:
    """Turn `name: type = value` and `self.name: type = value` into plain assignments."""
    words = [token.text for token in tokens]
    colon = 3 if words[1:2] == ["."] else 1
    if words[colon : colon + 1] == [":"] and "=" in words[colon:]:
        return tokens[:colon] + tokens[words.index("=", colon) :]
    return tokens


def _plain(tokens: list[_Token]) -> tuple[str, ...]:
    words = ["", "", *(token.text for token in tokens), ""]
    plain = []
    for at, token in enumerate(tokens, start=2):
        word = token.text
        if token.kind == "number":
            word = "0"
        elif token.kind == "text":
            # A short string may be a card or a phase. A long one is a message, free to change.
            word = '"' + word.strip("'\"") * (len(word) <= _LONGEST_TEXT)
        elif token.kind == "name" and not keyword.iskeyword(word):
            if words[at - 1] == ".":
                fixed = word in _ATTRIBUTES and words[at - 2] != "self"
            else:
                fixed = word in _BUILT_IN and words[at + 1] == "("
            word = word if fixed else OWN_NAME + word
        plain.append(word)
    return tuple(plain)
