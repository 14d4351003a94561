"""Imports a bot from its folder so that it behaves as it does on its author's machine."""

# pathlib is slow to import, and every sandbox would pay for it.
# ruff: noqa: PTH102, PTH110, PTH118, PTH119, PTH122, PTH208, PTH211

import builtins
import os
import sys
from collections.abc import Mapping, Sequence
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from itertools import takewhile
from types import ModuleType

from arena.bot.player import BotFactory, find_bot

# The bot's folder as a package, whose modules can't be mistaken for the standard library's.
_PACKAGE = "_bot"
_LINKS = ".links"  # No file of a bot is hidden, so the name is free.
_PROVIDED = frozenset((*sys.stdlib_module_names, "arena", "numpy"))


def load_bot(root: str, entry: str, extras: str | None = None) -> BotFactory:
    """Runs `entry`, which is a path from the folder `root`. Use it once a process.

    Whatever the bot's code raises passes through, and `explain` puts it into words.
    """
    *parts, filename = entry.split("/")
    # From the entry's own folder upwards. Its author may have run it from any of them.
    folders = [os.path.join(root, *parts[:depth]) for depth in range(len(parts), -1, -1)]
    path = os.path.join(folders[0], filename)
    os.chdir(_working_folder(folders))
    sys.argv[:] = [path]
    # Last, so that the standard library and numpy never import a bot's file by mistake.
    sys.path += [*folders, os.path.join(root, "src")]
    if extras:  # The league's packages come after the bot's own files, as on its author's machine.
        sys.path.append(extras)
    _add_package(_PACKAGE, folders[0])
    if shadowing := _shadowing_modules(folders[0], filename):
        _prefer_own_modules(folders[0], shadowing)

    packages = _packages_around(folders)
    stem = os.path.splitext(filename)[0]
    name = f"{packages[-1].__name__}.{stem.replace('.', '_')}"
    _share_with_main(name)
    broken_init = None if stem == "__init__" else _run_inits(packages)
    try:
        return find_bot(sys.modules.get(name) or _run_entry(name, path, alias=stem))
    except ImportError as error:
        raise broken_init or error from None


def _working_folder(folders: list[str]) -> str:
    """A folder from which a relative path works if it does from any of `folders`."""
    if len(folders) == 1:
        return folders[0]
    # Beside the entry's folder, so that ".." leads to the same place from both.
    links = os.path.join(folders[1], _LINKS)
    targets = {name: folder for folder in reversed(folders) for name in os.listdir(folder)}
    os.mkdir(links)
    for name, folder in targets.items():
        os.symlink(os.path.join(folder, name), os.path.join(links, name))
    return links


def _add_package(name: str, folder: str) -> ModuleType:
    """Makes a package without running its `__init__.py`."""
    sys.modules[name] = package = ModuleType(name)
    package.__path__, package.__package__ = [folder], name
    package.__file__ = init = os.path.join(folder, "__init__.py")
    package.__spec__ = ModuleSpec(name, SourceFileLoader(name, init), origin=init)
    package.__spec__.submodule_search_locations = [folder]
    parent, _, child = name.rpartition(".")
    if parent:
        setattr(sys.modules[parent], child, package)
    return package


def _packages_around(folders: list[str]) -> list[ModuleType]:
    """The packages that hold the entry, outermost first, under their own names if they can be."""
    named = list(takewhile(_is_package, folders[:-1]))[::-1]
    names = [os.path.basename(folder) for folder in named]
    if not named or names[0] in _PROVIDED:
        return [sys.modules[_PACKAGE]]
    return [_add_package(".".join(names[: n + 1]), folder) for n, folder in enumerate(named)]


def _is_package(folder: str) -> bool:
    has_init = os.path.exists(os.path.join(folder, "__init__.py"))
    return has_init and os.path.basename(folder).isidentifier()


def _run_inits(packages: list[ModuleType]) -> Exception | None:
    """Runs each `__init__.py`, and returns the error if one raises.

    `python bot.py` would not have run them, so an error matters only if the entry then fails.
    """
    for package in packages:
        if os.path.exists(path := str(package.__file__)):
            try:
                SourceFileLoader(package.__name__, path).exec_module(package)
            except Exception as error:
                return error
    return None


def _run_entry(name: str, path: str, alias: str) -> ModuleType:
    loader = SourceFileLoader(name, path)
    sys.modules[name] = module = ModuleType(name)
    module.__spec__ = ModuleSpec(name, loader, origin=path)
    module.__file__, module.__package__, module.__loader__ = path, module.__spec__.parent, loader
    if alias not in _PROVIDED and alias not in sys.modules:
        sys.modules[alias] = module  # For a helper that imports the bot back.
    loader.exec_module(module)
    return module


def _share_with_main(entry: str) -> None:
    """Lets a pickle that `python bot.py` made find its classes, which it seeks in `__main__`."""

    def from_entry(name: str) -> object:
        names = vars(sys.modules[entry]) if entry in sys.modules else {}
        if name.startswith("__") or name not in names:
            raise AttributeError(f"module '__main__' has no attribute {name!r}")
        return names[name]

    vars(sys.modules["__main__"])["__getattr__"] = from_entry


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
