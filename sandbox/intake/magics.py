"""Takes out the lines that only a notebook understands, such as `!pip install` or `%time`."""

import re

# Strings and comments are matched whole, so that nothing inside them is taken for such a line.
_TOKEN = re.compile(
    r"""
    (?<!\\\n)^(?P<magic>
        [ \t]*+(?:!(?!=)|%[a-z]|\?{1,2}\w|[\w.]++\?{1,2}[ \t]*+$)
        | get_ipython(?=\(\)\.(?:system|magic|run_line_magic)\(.*\)[ \t]*+$)
    )
    | (?P<long>"{3}|'{3})(?:\\[\s\S]|(?!(?P=long))[\s\S])*+(?P=long)?
    | (?P<short>["'])(?:\\[\s\S]|(?!(?P=short)).)*+(?P=short)?
    | \#.*+
    | (?P<opening>[(\[{])
    | (?P<closing>[)\]}])
    """,
    re.MULTILINE | re.VERBOSE,
)
_REST_OF_LINE = re.compile(r"(?:\\\n|.)*+")
_MAY_HAVE_ONE = re.compile(r"^[ \t]*+[!%?]|\?[ \t]*+$|^get_ipython", re.MULTILINE)
_TIMED = re.compile(r"%time[ \t]+")
# These run other code, which the bot may need. They stay, and its author is told of them.
_RUNS_CODE = re.compile(r"(%|get_ipython\(\)\.\w+\(')(run|store|time')(?!\w)")
_MOST_TOKENS = 200_000


def without_magics(code: str) -> str:
    """Turn each such line into a comment. Valid Python is unchanged, and so are line numbers."""
    if not _MAY_HAVE_ONE.search(code):
        return code
    parts: list[str] = []
    copied = depth = position = 0
    for _ in range(_MOST_TOKENS):
        if not (token := _TOKEN.search(code, position)):
            break
        position = token.end()
        depth = max(depth + bool(token["opening"]) - bool(token["closing"]), 0)
        # Inside brackets, a line may start with the operator `%`.
        if token["magic"] and not depth and (line := _REST_OF_LINE.match(code, token.start())):
            parts += code[copied : line.start()], _as_python(line[0])
            copied = position = line.end()
    return "".join((*parts, code[copied:]))


def _as_python(line: str) -> str:
    words = line.lstrip()
    indent = line.removesuffix(words)
    if timed := _TIMED.match(words):
        return indent + words[timed.end() :]
    if _RUNS_CODE.match(words):
        return line
    comment = "# " + words.replace("\n", "\n# ")
    return f"{indent}pass  {comment}" if indent else comment
