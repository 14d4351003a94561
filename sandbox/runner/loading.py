"""Imports a bot from its folder so that it behaves as it does on its author's machine."""

# pathlib is slow to import, and every sandbox would pay for it.
# ruff: noqa: PTH110, PTH118, PTH122, PTH208

import builtins
import os
import sys
from collections.abc import Mapping, Sequence
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from types import ModuleType

from arena.bot.player import BotFactory, NoBotError, find_bot

# The bot's folder as a package, whose modules can't be mistaken for the standard library's.
_PACKAGE = "_bot"
_PROVIDED = frozenset((*sys.stdlib_module_names, "arena", "numpy"))


def load_bot(folder: str, entry: str) -> BotFactory:
    """Runs `entry` from `folder`, which becomes the working directory. Use it once a process.

    Whatever the bot's code raises passes through, and `explain` puts it into words.
    """
    os.chdir(folder)
    path = os.path.join(folder, entry)
    stem = os.path.splitext(entry)[0]
    sys.argv[:] = [path]
    # Last, so that the standard library and numpy never import a bot's file by mistake.
    sys.path.append(folder)
    sys.modules[_PACKAGE] = package = ModuleType(_PACKAGE)
    package.__path__ = [folder]
    if shadowing := _shadowing_modules(folder, entry):
        _prefer_own_modules(folder, shadowing)

    name = f"{_PACKAGE}.{stem.replace('.', '_')}"
    loader = SourceFileLoader(name, path)
    sys.modules[name] = module = ModuleType(name)
    module.__spec__ = ModuleSpec(name, loader, origin=path)
    module.__file__, module.__package__, module.__loader__ = path, _PACKAGE, loader
    if stem not in _PROVIDED and stem not in sys.modules:
        sys.modules[stem] = module  # For a helper that imports the bot back.
    loader.exec_module(module)
    return find_bot(module)


def _shadowing_modules(folder: str, entry: str) -> frozenset[str]:
    """The helper modules and packages that are named like a standard module."""
    names = {
        name.removesuffix(".py")
        for name in os.listdir(folder)
        if name != entry
        and (name.endswith(".py") or os.path.exists(os.path.join(folder, name, "__init__.py")))
    }
    return sys.stdlib_module_names & names


def _prefer_own_modules(folder: str, shadowing: frozenset[str]) -> None:
    """Gives the bot its own `queue.py`. That file itself, and all others, get the standard one."""
    plain_import = builtins.__import__

    def bot_import(
        name: str,
        globals: Mapping[str, object] | None = None,
        locals: Mapping[str, object] | None = None,
        fromlist: Sequence[str] | None = (),
        level: int = 0,
    ) -> ModuleType:
        top = name.partition(".")[0]
        if level == 0 and top in shadowing and globals:
            importer = str(globals.get("__file__"))
            if importer.startswith(folder + os.sep) and importer != f"{folder}{os.sep}{top}.py":
                module = plain_import(f"{_PACKAGE}.{name}", globals, locals, fromlist)
                return module if fromlist else sys.modules[f"{_PACKAGE}.{top}"]
        return plain_import(name, globals, locals, fromlist, level)

    builtins.__import__ = bot_import


class NumpyFinder:
    """Finds numpy in a folder of packages, and leaves its neighbours out of reach."""

    def __init__(self, packages: str) -> None:
        self._packages = packages

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        return PathFinder.find_spec(name, [self._packages]) if name == "numpy" else None


def explain(error: BaseException, folder: str, entry: str) -> str:
    """Explains an error in one line, with its place, then gives the bot's own traceback."""
    import traceback  # Slow to import, and most bots never need it.

    if isinstance(error, NoBotError):
        return f"{entry}: {error}"
    report = traceback.TracebackException.from_exception(error)
    report.stack[:] = [frame for frame in report.stack if frame.filename.startswith(folder)]
    if isinstance(error, SyntaxError) and str(error.filename).startswith(folder):
        where = f"{error.filename}, line {error.lineno}"
    elif report.stack:
        where = f"{report.stack[-1].filename}, line {report.stack[-1].lineno}"
    else:
        where = entry
    return relative_paths(
        f"{where}: {_summary(error)}\n\n{''.join(report.format())}", folder
    ).rstrip()


def _summary(error: BaseException) -> str:
    match error:
        case ModuleNotFoundError(name=str(name)) if name.partition(".")[0] not in sys.modules:
            return (
                f'"{name}" is not available. Bots can import the standard library, numpy and arena.'
            )
        case SyntaxError():
            return f"{type(error).__name__}: {error.msg}. Mend that line and try again."
        case SystemExit():
            return 'the bot exited. Put code that runs a script under `if __name__ == "__main__":`.'
        case EOFError() if "reading a line" in str(error):
            return "nobody can type into a sandbox. Remove the call to input()."
        case FileNotFoundError(filename=str(name)):
            return f'"{name}" is not among the bot\'s files. Hand it in with the bot, in a zip.'
    first_line = str(error).partition("\n")[0][:300]
    return f"{type(error).__name__}: {first_line}".removesuffix(": ")


def relative_paths(text: str, folder: str) -> str:
    """Names the bot's files as their author does."""
    return text.replace(folder + os.sep, "")
