"""Puts what went wrong in a bot into words for its author: the place, the cause and the cure."""

# pathlib is slow to import, and every sandbox would pay for it.
# ruff: noqa: PTH118

import builtins
import os
import sys
from collections.abc import Iterable, Sequence
from types import FrameType, TracebackType

from arena.bot.player import BotFactory, NoBotError, Play
from arena.bot.view import View

_CURLY_QUOTES = "\u2018\u2019\u201a\u201c\u201d\u201e"
_EXPORTERS = {
    **dict.fromkeys(("torch", "stable_baselines3", "sb3_contrib"), "torch.onnx.export"),
    **dict.fromkeys(("jax", "flax"), "jax2onnx"),
    **dict.fromkeys(("tensorflow", "keras"), "tf2onnx"),
    **dict.fromkeys(("sklearn", "joblib"), "skl2onnx"),
    **dict.fromkeys(("xgboost", "lightgbm"), "onnxmltools"),
}


def explain(error: BaseException, folder: str, entry: str, packages: Sequence[str] = ()) -> str:
    """Explains an error in one line, with its place, then gives the bot's own traceback."""
    import traceback  # Slow to import, and most bots never need it.

    if isinstance(error, NoBotError):
        return f"{entry}: {error}"
    suggest_name(error)
    report = traceback.TracebackException.from_exception(error)
    report.stack[:] = [frame for frame in report.stack if frame.filename.startswith(folder)]
    if isinstance(error, SyntaxError) and str(error.filename).startswith(folder):
        where = f"{error.filename}, line {error.lineno}"
    elif report.stack:
        where = f"{report.stack[-1].filename}, line {report.stack[-1].lineno}"
    else:
        where = entry
    text = f"{where}: {_summary(error, folder, packages)}\n\n{''.join(report.format())}"
    return relative_paths(text, folder).rstrip()


def _summary(error: BaseException, folder: str, packages: Sequence[str]) -> str:
    line = f"{type(error).__name__}: {error}".partition("\n")[0][:300].removesuffix(": ")
    if _needs_a_notebook(error):
        return "this line works only in a notebook. Remove it, or write it in plain Python."
    match error:
        case ModuleNotFoundError(name=str(name)) if name.partition(".")[0] not in sys.modules:
            return explain_missing_module(name, packages)
        case SyntaxError() if _has_curly_quotes(error):
            return (
                "this line has curly quotes, as a phone or a word processor types them. "
                "Type them again as straight ones, \" or '."
            )
        case SyntaxError():
            return f"{type(error).__name__}: {error.msg}. Fix that line and try again."
        case SystemExit():
            return 'the bot exited. Put code that runs a script under `if __name__ == "__main__":`.'
        case EOFError() if "reading a line" in str(error):
            return "nobody can type into a sandbox. Remove the call to input()."
        case AttributeError() if "'__main__'" in line:
            return (
                f"{line}. A pickle needs the classes and functions of the script that made it. "
                "Define or import them in the bot's main file, above the line that loads it."
            )
    files = (os.path.join(place, name) for place, _, names in os.walk(folder) for name in names)
    own = (relative_paths(path, folder) for path in files)
    return explain_missing_file(relative_paths(line, folder), own) or line


def suggest_name(error: BaseException) -> None:
    """Adds the name that was probably meant to an error's message.

    Python suggests one only from 3.12 on, and never in the message itself.
    """
    if isinstance(error, AttributeError | NameError) and (advice := _advice_on_name(error)):
        # With no name, a newer Python adds no suggestion of its own.
        error.args, error.name = (f"{error}. {advice}",), None


def _advice_on_name(error: AttributeError | NameError) -> str | None:
    from difflib import get_close_matches

    if _needs_a_notebook(error):
        return None
    match error:
        case AttributeError(obj=None, name="color" | "colour" | "rank" | "points" | "name"):
            return "If that is move.card, test `if move.card:` first, since a draw has no card"
        case AttributeError(name=str(name)):
            known = dir(error.obj)
        case NameError(name=str(name), __traceback__=TracebackType() as place):
            while place.tb_next:
                place = place.tb_next
            known = [*place.tb_frame.f_locals, *place.tb_frame.f_globals, *dir(builtins)]
        case _:
            return None
    others = [each for each in map(str, known) if each != name and not each.startswith("_")]
    meant = get_close_matches(name, others, 1, cutoff=0.7)
    return f"Perhaps you meant '{meant[0]}'" if meant else None


def explain_missing_module(name: str, packages: Sequence[str]) -> str:
    """Says what a bot may import, and how to bring a model from a library that it may not."""
    allowed = ", ".join(("the standard library", "numpy", *packages))
    text = f'"{name}" is not available. Bots can import {allowed} and arena.'
    library = name.partition(".")[0]
    if library == "onnxruntime":
        return f"{text} A league must allow it, and on your own machine you must install it."
    if library not in _EXPORTERS:
        return text
    if "onnxruntime" in packages:
        cure = f"Export the model with {_EXPORTERS[library]}, and run it with onnxruntime."
    else:
        cure = "Save the model's weights with numpy.savez, and compute with numpy."
    return f'{text} {cure} See "Training with other libraries" in the manual.'


def _needs_a_notebook(error: BaseException) -> bool:
    match error:
        case NameError(name="get_ipython" | "display"):
            return True
        case ModuleNotFoundError(name="IPython" | "ipywidgets" | "google.colab"):
            return True
        case SyntaxError(text=str(text)):
            import re

            return bool(re.match(r"\s*([\w, ]+=\s*)?(!(?!=)|%%?[a-z])", text))
    return False


def _has_curly_quotes(error: SyntaxError) -> bool:
    # Inside a string they are harmless, unless one was meant to end it.
    blamed = error.text or "" if error.msg.startswith("unterminated") else error.msg
    return any(quote in blamed for quote in _CURLY_QUOTES)


def explain_missing_file(error: str, files: Iterable[str]) -> str | None:
    """If the last line of a traceback is about a missing file, says which was meant and why."""
    import re

    # The second wording is numpy's, and the third onnxruntime's.
    found = re.match(
        r"FileNotFoundError: (?:\[Errno 2\] .*?: ['\"](.*)['\"]|(.*) not found)"
        r"|[\w.]*NoSuchFile: .*? Load model from (.*?) failed",
        error,
    )
    if not found:
        return None
    # Python's wording doubles a backslash, and gives the tab in "data\table.txt" as it was typed.
    name = (found[1] or found[2] or found[3] or "").replace("\\\\", "\\")
    meant = name.replace("\\", "/")
    parts = [part for part in meant.split("/") if part not in ("", ".", "..")]
    missing = f'"{name}" is not among the bot\'s files'
    alike = [file for file in files if parts and file.lower().split("/")[-1] == parts[-1].lower()]
    if not alike:
        if any(part.startswith(".") for part in parts):
            return f"{missing}. Hidden files are left out, so take the dot off its name."
        return f"{missing}. Upload it with the bot, in a zip."
    path = "/".join(parts)
    there = min(alike, key=lambda file: not file.lower().endswith(path.lower()))
    if meant != name:
        cure = "Write / between folders: a backslash works only on Windows."
    elif there.lower().endswith(path.lower()) and not there.endswith(path):
        cure = "Here a capital letter counts, so spell it just so."
    else:
        cure = "Open it by a path from `Path(__file__).parent`."
    return f'{missing}, but "{there}" is. {cure}'


def relative_paths(text: str, folder: str) -> str:
    """Names the bot's files as their author does."""
    return text.replace(folder + os.sep, "")


def without_runner_frames(traceback: str) -> str:
    """Takes `ReturnFinder` out of a traceback, as it means nothing to the bot's author."""
    import re

    traceback = re.sub(rf'(?m)^  File "{re.escape(__file__)}".*\n(?:    .*\n)*', "", traceback)
    return re.sub(r"\ATraceback .*\n(?! )", "", traceback)


class ReturnFinder:
    """Knows the line at which `play` last returned, and suggests a name for a misspelt one.

    It slows every call, so only checks and trials use it.
    """

    def __init__(self) -> None:
        self._frame: FrameType | None = None

    def where(self) -> str:
        frame = self._frame
        return f"{frame.f_code.co_filename}, line {frame.f_lineno}: " if frame else ""

    def follow(self, bot: BotFactory) -> BotFactory:
        return lambda: self._following(bot())

    def _following(self, play: Play) -> Play:
        def followed(view: View) -> object:
            self._frame = None
            sys.setprofile(self._keep_frame)
            try:
                return play(view)
            except (AttributeError, NameError) as error:
                suggest_name(error)
                raise
            finally:
                sys.setprofile(None)

        return followed

    def _keep_frame(self, frame: FrameType, event: str, argument: object) -> None:
        # A frame that outlives its call stays at the last line that it ran.
        if event == "call":
            self._frame = frame
            sys.setprofile(None)
