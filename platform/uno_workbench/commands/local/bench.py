"""Measure our speed and RLCard's in turns, and print the medians, ranges and ratios.

All the cases take about twenty minutes, on a machine that is doing nothing else. The site
case runs a throwaway site of its own. RLCard comes with: pip install 'uno-arena[bench]'
The openspiel case runs only if it is named, and needs: pip install 'uno-arena[openspiel]'
"""

import argparse
import importlib.util
import json
import os
import platform
import sys
from dataclasses import asdict, replace

from arena.simulation.compiled import load_kernel
from sandbox.backends import open_backend
from uno_workbench.bench.cases import CASES, NEED_NO_SANDBOX, NEEDS, USUAL_CASES, Plan
from uno_workbench.bench.figures import Figure, Spread
from uno_workbench.commands import arguments
from uno_workbench.commands.outcome import CommandError, Status


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--case", action="append", choices=CASES, help="run only this case; repeat it for several"
    )
    parser.add_argument(
        "--pairs",
        type=arguments.positive,
        metavar="N",
        help=f"how many times to take each measurement (default: {Plan.pairs})",
    )
    arguments.add_benchmark_flags(parser)
    parser.epilog = "example: uno-arena bench --case play --case engine"


def run(args: argparse.Namespace) -> Status:
    cases = list(dict.fromkeys(args.case or USUAL_CASES))
    for module, extra in (NEEDS[case] for case in cases if case in NEEDS):
        if not importlib.util.find_spec(module):
            raise CommandError(f"{module} is not installed. Run: pip install 'uno-arena[{extra}]'")
    plan = Plan.quick(args.sandbox) if args.quick else Plan(args.sandbox)
    plan = replace(plan, pairs=args.pairs or plan.pairs)
    machine = f"{os.cpu_count()} cores, {platform.machine()}, Python {platform.python_version()}"
    engine = "compiled" if load_kernel() else "plain"
    print(f"Measuring on {machine}, with {plan.sandbox} and {engine} simulation.", file=sys.stderr)

    figures = []
    with arguments.plain_errors():
        if set(cases) - NEED_NO_SANDBOX:
            open_backend(plan.sandbox)  # Builds the image, which no measurement should pay for.
        for case in cases:
            for figure in CASES[case](plan):
                figures.append(replace(figure, target=None) if args.quick else figure)
                print(_describe(figures[-1]), file=sys.stderr if args.json else None, flush=True)
    if args.json:
        measured = [figure.as_dict() for figure in figures]
        setting = {"machine": machine, "engine": engine, "plan": asdict(plan)}
        print(json.dumps(setting | {"figures": measured}))
    return Status.OK


def _describe(figure: Figure) -> str:
    rows = {"measured": _spread(Spread.of(figure.values), f" {figure.unit}")}
    if figure.baseline and figure.ratio:
        rows[figure.baseline] = _spread(Spread.of(figure.baseline_values), f" {figure.unit}")
        rows["ratio"] = _spread(figure.ratio, "x")
    if target := figure.target:
        bound = f"under {target.under:,g}" if target.under else f"at least {target.at_least:,g}"
        unit = "x" if figure.baseline else f" {figure.unit}"
        rows["target"] = f"{bound}{unit}: {'met' if figure.met else 'MISSED'}"
    return "\n".join([f"\n{figure.name}", *(f"  {name:24}{text}" for name, text in rows.items())])


def _spread(spread: Spread, unit: str) -> str:
    median, low, high = (f"{value:,.0f}" if value >= 100 else f"{value:#.3g}" for value in spread)
    return f"{median}{unit}" if low == high else f"{median}{unit} ({low} to {high})"
