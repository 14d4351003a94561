"""Trains a small value network for two-player classic Uno by self-play, and zips it as a bot."""

import argparse
import os
import zipfile
from pathlib import Path

# With matrices this small, more threads only wait for each other. numpy reads this as it loads.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import numpy as np
from features import Array, features
from td import Practice, learn

HIDDEN_UNITS = 32


def save(layers: list[Array], path: Path) -> None:
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as bundle:
        for name in ("bot.py", "features.py"):
            bundle.write(Path(__file__).with_name(name), name)
        with bundle.open("weights.npz", "w") as file:
            np.savez(file, *layers)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--decisions", type=int, default=3_000_000)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--out", type=Path, default=Path("trained.zip"))
    args = parser.parse_args()
    table = Practice(features, str(args.seed))
    save(learn([table], [HIDDEN_UNITS], args.decisions, args.seed), args.out)
    print(f"Wrote {args.out}. Try it:\n  uno-arena play {args.out} house:counter")


if __name__ == "__main__":
    main()
