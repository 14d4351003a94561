"""The bots that a Python caller may name: a function, a class, a file or `house:NAME`."""

import hashlib
import os
import pkgutil
import sys
from collections.abc import Callable
from importlib import import_module
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from types import ModuleType
from typing import Any, Final

from arena.bot.player import NoBotError, Play, find_bot

BotLike = Callable[..., Any] | ModuleType | str | os.PathLike[str]

_HOUSE_PREFIX: Final = "house:"


class LoadedBot:
    """A bot that is ready to play in this process, with no sandbox."""

    def __init__(self, given: BotLike) -> None:
        """Raises ValueError or TypeError if `given` is no bot, and OSError if it can't be read."""
        self.house = isinstance(given, str) and given.lower().startswith(_HOUSE_PREFIX)
        if self.house:
            self.name = str(given).lower().removeprefix(_HOUSE_PREFIX)
            module = _house_module(self.name)
        elif isinstance(given, str | os.PathLike):
            self.name, given = Path(given).stem, Path(given).absolute()
            module = _file_module(given)
        elif isinstance(given, ModuleType):
            self.name, module = given.__name__.rpartition(".")[2], given
        elif callable(given):
            self.name = getattr(given, "__name__", type(given).__name__)
            module = ModuleType(self.name)
            setattr(module, "Bot" if isinstance(given, type) else "play", given)
        else:
            raise TypeError(
                "A bot is a function, a class, the path of a .py file or house:NAME, "
                f"not a value of type {type(given).__name__}."
            )
        self.given = given
        """The bot as it was named."""
        try:
            self._factory = find_bot(module)
        except NoBotError as error:
            raise ValueError(f"{self.name}: {error}") from None

    def start(self) -> Play:
        """Returns the function to call for each decision of one new game."""
        return self._factory()

    def __reduce__(self) -> tuple[type["LoadedBot"], tuple[BotLike]]:
        return LoadedBot, (self.given,)


def _house_module(name: str) -> ModuleType:
    # They are imported by name, since the house bots depend on everything else in `arena`.
    names = [each.name for each in pkgutil.iter_modules(import_module("arena.house").__path__)]
    if name not in names:
        raise ValueError(f"There is no house bot called {name!r}. Choose from {', '.join(names)}.")
    return import_module(f"arena.house.{name}")


def _file_module(path: Path) -> ModuleType:
    """Imports a file. It is imported again whenever its contents have changed."""
    if path.suffix != ".py":
        raise ValueError(
            f"{path} is not a .py file. For a bot of several files, import it and pass its "
            "function or class. For a house bot, write house:NAME."
        )
    source = path.read_bytes()
    name = f"_arena_bot_{hashlib.sha256(os.fsencode(path) + source).hexdigest()[:16]}"
    if name not in sys.modules:
        spec = spec_from_file_location(name, path)
        assert spec
        # Dataclasses and pickle look a class's module up by its name.
        sys.modules[name] = module = module_from_spec(spec)
        try:
            exec(compile(source, path, "exec"), vars(module))
        except BaseException:
            del sys.modules[name]
            raise
    return sys.modules[name]
