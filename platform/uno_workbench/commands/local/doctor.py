"""Test that the sandbox's limits hold on this machine, and say how to fix those that don't.

The first run also builds the image that bots run in. The exit status is 3 if a check fails.
"""

import argparse
import json
import os
from dataclasses import asdict

from sandbox.backends import BACKENDS
from sandbox.host.selftest import SelfTest, open_and_test
from uno_workbench.commands import arguments
from uno_workbench.commands.outcome import CommandError, Status, printable
from uno_workbench.commands.terms import offered_packages


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "example: uno-arena doctor --sandbox bubblewrap"
    parser.add_argument(
        "--sandbox",
        choices=BACKENDS,
        default=os.environ.get("UNO_ARENA_SANDBOX") or "auto",
        help="the sandbox to test (default: UNO_ARENA_SANDBOX, or the first that works)",
    )
    parser.add_argument(
        "--runtime",
        default=os.environ.get("UNO_ARENA_RUNTIME") or None,
        help="a container runtime such as crun (default: UNO_ARENA_RUNTIME)",
    )
    arguments.add_json(parser)


def run(args: argparse.Namespace) -> Status:
    if args.sandbox not in BACKENDS:
        raise CommandError(f"UNO_ARENA_SANDBOX must be one of: {', '.join(BACKENDS)}.")
    with arguments.plain_errors():
        backend, result = open_and_test(
            args.sandbox,
            runtime=args.runtime,
            allow_none=args.sandbox == "none",
            packages=offered_packages(),
        )

    if args.json:
        summary = {"ok": result.ok, "sandbox": backend.name, "kernel": result.kernel}
        print(json.dumps(summary | asdict(result)))
    else:
        print(printable(_describe(backend.name, result)))
    return Status.OK if result.ok else Status.HOST_FAULT


def _describe(sandbox: str, result: SelfTest) -> str:
    lines = [f"Sandbox: {sandbox}", ""]
    for check in result.checks:
        lines.append(f"{'ok' if check.ok else 'FAILED':8}{check.name:18}{check.detail}")
    for name, version in result.packages.items():
        lines.append(f"{'ok':8}{name:17} A bot can import version {version}, if its league allows.")
    lines += (f"{'missing':8}{name:17} {why}" for name, why in result.why_no_package.items())
    if result.kernel:
        lines.append(f"{'ok':8}{'kernel':18}A bot has the compiled simulation kernel.")
    elif result.why_no_kernel:
        lines.append(f"{'missing':8}{'kernel':18}{result.why_no_kernel}")
        lines.append(
            "\nWithout the kernel `view.simulate` is far slower, so a worker here plays no rated "
            "match while another worker has it."
        )
    lines.append("")
    if result.ok:
        lines.append("Every limit holds. This machine can run uploaded bots.")
    else:
        lines.append("Workers will take no uploaded bots here. To fix it:")
        lines += dict.fromkeys(f"  {check.cure}" for check in result.checks if not check.ok)
    return "\n".join(lines)
