"""Whatever a bot passes to the kernel, it gets an answer or an exception, and never a crash."""

import shutil
import subprocess

from tests.commands import ROOT, python


def test_no_argument_crashes_the_kernel(kernel):
    answers, refusals = map(int, python("-m", "tests.simulation.bad_arguments").split())
    assert min(answers, refusals) > 1000


def test_nothing_is_out_of_bounds_under_the_sanitizers(tmp_path):
    shutil.copytree(ROOT / "arena", tmp_path / "arena")
    python("-m", "arena.simulation.build", "--checked", cwd=tmp_path)
    sanitized = {
        "LD_PRELOAD": subprocess.getoutput("gcc -print-file-name=libasan.so"),
        # Python never frees some of its memory, and its own allocator would hide overruns.
        "ASAN_OPTIONS": "detect_leaks=0",
        "PYTHONMALLOC": "malloc",
        "PYTHONPATH": str(ROOT),
    }
    where = "from arena.simulation.compiled import load_kernel; print(load_kernel().__file__)"
    assert python("-c", where, cwd=tmp_path, **sanitized).startswith(str(tmp_path))
    assert python("-m", "tests.simulation.bad_arguments", cwd=tmp_path, **sanitized)
