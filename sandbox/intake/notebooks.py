"""Finds the bot in a Jupyter notebook, or in a script that was exported from one."""

import json
import re
import textwrap
import warnings
from collections import defaultdict

from sandbox.intake import paths
from sandbox.intake.errors import IntakeError, safe_name, safe_names
from sandbox.intake.magics import without_magics
from sandbox.intake.paths import ENTRY

_HEADING = "# The code cells of a notebook.\n"
_CELL = "\n# Code cell {}\n"
_JSON = re.compile(r'\s*+\{\s*+"')
# Each value of a JSON file takes about 100 bytes of memory, however short its text is.
_MOST_VALUES = 500_000
_MOST_CELLS = 5000

_DEFINES_BOT = re.compile(r"^(?:def play|class Bot)\b|^(?:play|Bot) *+=", re.MULTILINE)
_CELL_MAGIC = re.compile(r"\s*+%%(\w++)(.*+)\n?")
# A cell that starts with any other holds another language, or is only there to be measured.
_HOLD_PYTHON = ("time", "capture", "prun")
_WRITE_A_FILE = ("writefile", "file")
_COLAB_CELL = re.compile(r"(?m)^#\sCommented\sout\sIPython.*+\n(#\s%%.*+(?:\n#.*+)*+)")
_NBCONVERT_CELL = re.compile(
    r"""(?m)^get_ipython\(\)\.run_cell_magic\('(\w++)', '([^'\n]*+)', ['"](.*)['"]\)[ \t]*+$"""
)


def is_notebook(name: str) -> bool:
    return name.lower().endswith(".ipynb")


def unpack(text: str, name: str) -> dict[str, str]:
    """The files of the bot whose main file has this text. An ordinary source stays as it is.

    The bot is `bot.py`, unless it is the only file and still has the given name.
    """
    cells = _Cells()
    if is_notebook(name) or (_JSON.match(text) and ('"cells"' in text or '"nbformat"' in text)):
        code = [cells.run(cell) for cell in _code_cells(text, name)]
        if not any(map(str.strip, code)) and not cells.written:
            raise IntakeError(
                f"{safe_name(name)} has no code. Put a play(view) function in a code cell, "
                "and save the notebook."
            )
        numbered = (_CELL.format(number) + cell for number, cell in enumerate(code, 1))
        return cells.files(_HEADING + "".join(numbered))

    text = _NBCONVERT_CELL.sub(lambda call: cells.run(_from_nbconvert(call)), text, _MOST_CELLS)
    if not _DEFINES_BOT.search(text):  # Otherwise it plays as it is, and comments stay comments.
        text = _COLAB_CELL.sub(lambda cell: cells.run(_from_colab(cell)), text, _MOST_CELLS)
    return cells.files(text) if cells.written else {name: without_magics(text)}


def place_in_notebook(source: bytes, line: int) -> str | None:
    """Which cell a line of a bot's main file came from, or None if that was no notebook."""
    if not source.startswith(_HEADING.encode()):
        return None
    above = b"\n".join(source.split(b"\n", line)[:line]).decode(errors="replace")
    marks = list(re.finditer(_CELL.format(r"(\d{1,9})"), above))
    if not marks:
        return ""
    within = above.count("\n", marks[-1].end()) + 1
    return f"line {within} of code cell {marks[-1][1]}"


class _Cells:
    """Follows a notebook's cells in order, and keeps the files that `%%writefile` would write."""

    def __init__(self) -> None:
        self.written: defaultdict[str, list[str]] = defaultdict(list)

    def run(self, cell: str) -> str:
        """Return the Python that the cell would run, with each line in its place."""
        cell = cell if cell.endswith("\n") else f"{cell}\n"
        if not (magic := _CELL_MAGIC.match(cell)):
            return textwrap.dedent(cell)
        body = cell[magic.end() :]
        if magic[1] in _WRITE_A_FILE:
            self._write(magic[2], body)
        return "\n" * magic[0].count("\n") + body if magic[1] in _HOLD_PYTHON else ""

    def files(self, script: str) -> dict[str, str]:
        """The written files, and the script too unless one of them is the bot."""
        files = {name: "".join(parts) for name, parts in self.written.items()}
        if ENTRY in files:
            return files
        bots = [name for name in files if name.endswith(".py") and _DEFINES_BOT.search(files[name])]
        if _DEFINES_BOT.search(script) or not bots:
            return files | {ENTRY: without_magics(script)}
        if len(bots) > 1:
            raise IntakeError(
                f"The notebook writes several files that could be the bot: {safe_names(bots)}. "
                f"Name the one to upload {ENTRY}."
            )
        return {ENTRY if name == bots[0] else name: text for name, text in files.items()}

    def _write(self, arguments: str, body: str) -> None:
        flag, _, rest = arguments.strip().partition(" ")
        appends = flag in ("-a", "--append")
        path = (rest if appends else arguments).strip().strip("'\"").replace("\\", "/")
        try:
            name = paths.relative_path(path)
        except IntakeError:  # A path such as /content/bot.py is only on its author's machine.
            name = path.rpartition("/")[2]
        if name and not paths.is_clutter(name):
            paths.check_name(name)
            if not appends:
                self.written[name].clear()
            self.written[name].append(body)


def _code_cells(text: str, name: str) -> list[str]:
    if sum(map(text.count, ",[{")) > _MOST_VALUES or text.count('"cell_type"') > _MOST_CELLS:
        raise IntakeError(
            f"{safe_name(name)} has too many cells or outputs to read. "
            "Clear its outputs, and remove the cells that the bot doesn't need."
        )
    try:
        cells = json.loads(text)["cells"]
        sources = ["".join(cell["source"]) for cell in cells if cell["cell_type"] == "code"]
    except (ValueError, LookupError, TypeError, RecursionError):
        raise IntakeError(
            f"{safe_name(name)} is a notebook that is damaged, cut short or very old. "
            "Open it in Jupyter or Colab, and save or download it again."
        ) from None
    return [re.sub(r"\r\n?", "\n", source) for source in sources]


def _from_colab(cell: re.Match[str]) -> str:
    return re.sub(r"(?m)^#[ \N{NO-BREAK SPACE}]?", "", cell[1])


def _from_nbconvert(call: re.Match[str]) -> str:
    """nbconvert writes the cell's body as a Python string, with backslash escapes."""
    with warnings.catch_warnings(action="ignore"):
        body = call[3].encode("latin-1", "backslashreplace").decode("unicode_escape", "replace")
    return f"%%{call[1]} {call[2]}\n{body}"
