"""Trains the networks of `house:master` from nothing, and writes them over the ones that it has."""

import argparse
import os
from pathlib import Path

# With matrices this small, more threads only wait for each other. numpy reads this as it loads.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import numpy as np
from td import Practice, learn

from arena import Rules
from arena.house.master.evaluator import DRAWS_UP_TO, WEIGHTS
from arena.house.master.features import Features

HIDDEN = (96, 48)
# Two players need a network of their own, since there a Skip means another turn. Each network has
# a number of decisions, and tables with so many players, of whom so many are `offensive`. Playing
# itself keeps it hard to exploit, and playing `offensive` shows it what an ordinary bot gives away.
NETWORKS = {
    "two": (14_000_000, [(2, 0), (2, 1)]),
    "many": (7_000_000, [(3, 0), (4, 2), (6, 2)]),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=NETWORKS, help="train just this network")
    parser.add_argument("--scale", type=float, default=1, help="multiplies the decisions made")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--out", type=Path, default=WEIGHTS, help="a folder")
    args = parser.parse_args()
    args.out.mkdir(exist_ok=True)
    for name in [args.only] if args.only else NETWORKS:
        decisions, seatings = NETWORKS[name]
        tables = [
            Practice(
                Features(Rules(), players),
                f"{args.seed}/{players}/{rivals}",
                players,
                ["house:offensive"] * rivals,
                DRAWS_UP_TO,
            )
            for players, rivals in seatings
        ]
        path = args.out / f"{name}.npz"
        np.savez(path, *learn(tables, HIDDEN, int(decisions * args.scale), args.seed))
        print(f"Wrote {path}.")


if __name__ == "__main__":
    main()
