"""A bot that times `view.simulate` at its first decision of each game, and prints the result."""

import json
from pathlib import Path
from time import perf_counter

from arena import Move, View

DEALS = 500


class Bot:
    def __init__(self) -> None:
        self.measured = False

    def play(self, view: View) -> Move:
        if not self.measured:
            self.measured = True
            orders = json.loads(Path(__file__).with_name("orders.json").read_text())
            view.simulate(1)  # Imports and caches are not counted.
            rounds, start = 0, perf_counter()
            while (elapsed := perf_counter() - start) < orders["seconds"]:
                rounds += DEALS * len(view.simulate(DEALS, policy=orders["policy"]))
            print(rounds, elapsed)
        return view.moves[0]
