"""Running Python, or another program, in a process of its own."""

import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[1]


def run(*words, cwd=ROOT, **environment):
    """Returns what it printed. If it fails, so does the test, with the end of its output."""
    done = subprocess.run(
        words,
        cwd=cwd,
        env=os.environ | environment,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stdout[-4000:] + done.stderr[-4000:]
    return done.stdout


def python(*words, **options):
    return run(sys.executable, *words, **options)
