"""Trains the networks of `house:master` from nothing, and writes them over the ones that it has."""

import argparse
import os
from pathlib import Path
from typing import NamedTuple

# With matrices this small, more threads only wait for each other. numpy reads this as it loads.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import numpy as np
from td import Array, Practice, learn

from arena.house.master.features import Features
from arena.house.master.networks import DRAWS_UP_TO, WEIGHTS
from arena.rules.reading import PRESETS, make_rules

HIDDEN = (128, 48)
# Tables with so many players, of whom so many are `counter`. Playing itself keeps a network hard
# to exploit, and playing `counter` shows it what an ordinary bot gives away.
SEATINGS = {
    "two": [(2, 0), (2, 0), (2, 1)],
    "many": [(3, 0), (4, 3), (4, 0), (6, 3), (10, 5)],
}


class Course(NamedTuple):
    millions: float
    """Of decisions."""
    start: str | None
    """The network that it starts as a copy of, which saves learning the basics again."""


# Two players need a network of their own, since there a Skip means another turn.
NETWORKS = {
    "classic-two": Course(24, None),
    "flip-two": Course(6, "classic-two"),
    "attack-two": Course(6, "classic-two"),
    "house-two": Course(2, "classic-two"),
    "no-mercy-two": Course(3, "house-two"),
    "classic-many": Course(12, "classic-two"),
    "house-many": Course(4, "classic-many"),
    "flip-many": Course(4, "classic-many"),
    "attack-many": Course(1.5, "house-many"),
    "no-mercy-many": Course(1.5, "house-many"),
}


def train(name: str, folder: Path, scale: float, seed: int) -> list[Array]:
    preset, _, size = name.rpartition("-")
    rules = make_rules({"preset": preset})
    tables = [
        Practice(
            Features(rules, players),
            f"{seed}/{name}/{place}",
            players,
            ["house:counter"] * rivals,
            DRAWS_UP_TO,
            {"preset": preset},
        )
        for place, (players, rivals) in enumerate(SEATINGS[size])
        if players <= PRESETS[preset].max_players
    ]
    millions, start = NETWORKS[name]
    layers = []
    if start:
        with np.load(folder / f"{start}.npz") as stored:
            layers = list(stored.values())
    return learn(tables, HIDDEN, int(1e6 * millions * scale), seed, layers)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--only",
        action="append",
        choices=NETWORKS,
        help="train just this network. The one that it starts from must be in the folder",
    )
    parser.add_argument("--scale", type=float, default=1, help="multiplies the decisions made")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--out", type=Path, default=WEIGHTS, help="a folder")
    args = parser.parse_args()
    args.out.mkdir(exist_ok=True)
    for name in args.only or NETWORKS:
        layers = train(name, args.out, args.scale, args.seed)
        path = args.out / f"{name}.npz"
        # Half precision halves the files, and is far finer than the network's own error.
        np.savez_compressed(path, *[layer.astype(np.float16) for layer in layers])
        print(f"Wrote {path}.")


if __name__ == "__main__":
    main()
