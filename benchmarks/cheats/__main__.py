"""How many planted cheats the flags find, how many honest bots they name, and what they cost.

The fields and their labels were written by a model. The thresholds were chosen on `tuning`, and
never on `held_out`.
"""

import argparse
from collections.abc import Iterator

from benchmarks.cheats.field import read_field, with_groups
from benchmarks.cheats.measuring import score_copies, score_thrown, specimens_of
from benchmarks.cheats.scale import cost
from benchmarks.harness.command import Result, new_parser, run

PARTS = ("copies", "groups", "thrown", "cost")


def measure(args: argparse.Namespace) -> Iterator[Result]:
    field, parts = read_field(args.field), args.part or PARTS
    if args.quick:
        field = read_field("tuning")[:4]
    specimens = specimens_of(field, args.seed) if {"copies", "cost"} & set(parts) else []
    if "copies" in parts:
        yield score_copies(field, specimens)
    if "groups" in parts and not args.quick:
        planted = with_groups(field, args.seed)
        yield score_copies(planted, specimens_of(planted, args.seed))
    if "thrown" in parts:
        yield score_thrown(field, args.seed, 1 if args.quick else args.matches)
    if "cost" in parts:
        for bots in (20,) if args.quick else (500, 2000):
            yield cost(specimens, bots)


if __name__ == "__main__":
    parser = new_parser(__doc__, sandbox=False)
    parser.add_argument("--field", choices=("held_out", "tuning"), default="held_out")
    parser.add_argument("--part", choices=PARTS, action="append", help="default: all")
    parser.add_argument("--matches", type=int, default=4, help="for each bot (default: 4)")
    parser.add_argument("--seed", default="manual", help="for the deals and the pairings")
    run(measure, parser)
