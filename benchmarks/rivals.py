"""Bots to measure `house:master` against, apart from today's house bots."""

import sys
import zipfile
from importlib import import_module
from pathlib import Path

from arena import Move, View
from arena.evaluation.bots import BotLike
from arena.house import counter

_RELEASED = Path(__file__).parents[1] / "tests/site/bots/released/house-0.2.0.zip"
_MOVE_HANDS = ("0", "7")


class Dodger(counter.Bot):
    """`counter` with one idea for `no-mercy`: a 0 or a 7 is worth the cards that its swap sheds."""

    def merit(self, view: View, move: Move) -> float:
        assert move.card
        rank, left = move.card.rank, len(view.hand) - 1
        if left and rank in _MOVE_HANDS:
            previous = (view.seat - view.direction) % view.players
            return 4 * (left - view.counts[previous if move.target is None else move.target]) - 4
        merit = super().merit(view, move)
        if rank == "D":
            merit += 3 * sum(card.color == move.card.color for card in view.hand)
        if rank == "WR4" and view.players == 2:
            merit -= 10
        return merit


def rivals(folder: Path) -> dict[str, BotLike]:
    """The bots by name. The older ones are unpacked into `folder`, and need it to stay."""
    package = folder / "released_master"
    with zipfile.ZipFile(_RELEASED) as bots, zipfile.ZipFile(bots.open("master.zip")) as master:
        master.extractall(package)
        bots.extract("counter.py", package)
    entry = package / "bot.py"
    entry.write_text(entry.read_text().replace("from arena.house import", "from . import"))
    sys.path.append(str(folder))
    return {
        "master 0.2.0": import_module("released_master.bot"),
        "counter 0.2.0": import_module("released_master.counter"),
        "dodger": Dodger,
    }
