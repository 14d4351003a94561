"""Runs Python in a process of its own, for code that changes or ends the one that it is in."""

import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[2]


def start_python(script, *arguments, **options):
    """Starts a script that can import the tests' modules. Its output is piped."""
    options = {"cwd": ROOT, "stdout": subprocess.PIPE} | options
    return subprocess.Popen([sys.executable, "-c", script, *map(str, arguments)], **options)


def python_output(script, *arguments):
    """What a script prints. It must succeed."""
    with start_python(script, *arguments, stderr=subprocess.PIPE, text=True) as process:
        output, errors = process.communicate()
    assert process.returncode == 0, errors
    return output
