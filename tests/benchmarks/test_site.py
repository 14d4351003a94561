"""Each benchmark runs, at a size that measures nothing."""

import json
import re
import subprocess
import sys
from pathlib import Path

import pytest


def run(*words):
    """In a process of its own, since most set Django up on a site of their own."""
    command = [sys.executable, "-m", *words, "--quick"]
    done = subprocess.run(command, cwd=Path(__file__).parents[2], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_bench_gives_every_figure_as_json_and_claims_no_target_when_quick():
    said = json.loads(run("uno_arena.cli", "bench", "--sandbox=bubblewrap", "--json"))
    figures = {figure["name"]: figure for figure in said["figures"]}
    assert figures.keys() >= {"play", "engine", "whole site", "stored size", "worker's peak"}
    assert figures["play"]["ratio"]["median"] > 0
    assert {figure["met"] for figure in figures.values()} == {None}


@pytest.mark.parametrize(
    ("words", "said"),
    [
        ("ladder", r"intervals hold \d"),
        ("ladder_order --sandbox=bubblewrap", r"tau \S+ once placed"),
        ("verdicts --sandbox=bubblewrap", r"a verdict takes \d"),
        ("pages", r"front page .*\d"),
        ("rush --sandbox=bubblewrap", "2 are active"),
        ("fleet --sandbox=bubblewrap", r"one league feeds \d"),
    ],
)
def test_it_runs(words, said):
    assert re.search(said, run(*f"benchmarks.{words}".split()))
