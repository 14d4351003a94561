import hashlib
import random

import pytest

from tests.sandbox.duel import PLAY, bundle, duel, report_on

EVERYWHERE = pytest.mark.parametrize(
    "backend", ["docker", "remote_docker", "bubblewrap", "plain", "bare_runner"], indirect=True
)

LAPTOP_BOT = bundle(
    """
    from __future__ import annotations

    import multiprocessing
    import pickle
    import queue
    import random
    from concurrent.futures import ThreadPoolExecutor
    from dataclasses import dataclass
    from pathlib import Path

    import numpy

    import sandbox
    from tactics.opening import NAME
    from . import sandbox as beside

    @dataclass
    class Memo:
        text: str

    def double(number):
        return 2 * number

    def play(view):
        return view.moves[0]

    with ThreadPoolExecutor(2) as threads:
        print("threads", *threads.map(double, [1, 2]))
    with multiprocessing.get_context("fork").Pool(2) as pool:
        print("processes", *pool.map(double, [3, 4]))
    print("modules", random.Random(1).randrange(1), queue.OWN, sandbox.OWN, beside.OWN, NAME)
    print("data", open("data/a.txt").read(), (Path(__file__).parent / "data/a.txt").read_text())
    print("pickle", pickle.loads(pickle.dumps(Memo("kept"))).text)
    print("numpy", int(numpy.ones((200, 200)).dot(numpy.ones(200)).sum()))

    if __name__ == "__main__":
        raise SystemExit("run as a script")
    """,
    "random.py",
    {
        "queue.py": "from queue import Queue\nOWN = 'queue'",
        "sandbox.py": "OWN = 'sandbox'",
        "tactics/__init__.py": "",
        "tactics/opening.py": "NAME = 'tactics'",
        "data/a.txt": "café",
    },
)


@EVERYWHERE
def test_what_works_on_a_laptop_works_in_a_sandbox(backend):
    report = report_on(backend, LAPTOP_BOT)
    assert report.failure is None, report.cause
    assert report.output.splitlines() == 2 * [
        "threads 2 4",
        "processes 6 8",
        "modules 0 queue sandbox sandbox tactics",
        "data café café",
        "pickle kept",
        "numpy 40000",
    ]


@pytest.mark.parametrize("backend", ["docker", "bubblewrap", "plain"], indirect=True)
def test_only_the_standard_library_numpy_and_arena_can_be_imported(backend):
    source = """
    from importlib.util import find_spec
    names = "arena numpy sqlite3 sandbox uno_arena tests django docker pip pytest".split()
    print(*filter(find_spec, names))
    def play(view): return view.moves[0]
    """
    assert report_on(backend, source).output == 2 * "arena numpy sqlite3\n"


@pytest.mark.parametrize("backend", ["docker", "remote_docker", "bubblewrap"], indirect=True)
def test_the_largest_bundle_costs_neither_scratch_space_nor_memory(backend):
    weights = random.Random(1).randbytes(40 * 2**20 - 1000)
    source = """
    import hashlib
    with open("weights.bin", "rb") as file:
        print(hashlib.file_digest(file, "sha256").hexdigest())
    with open("/tmp/scratch", "wb", buffering=0) as file:
        print(sum(file.write(bytes(2**20)) for _ in range(16)) / 2**20)
    def play(view): return view.moves[0]
    """
    report = report_on(backend, bundle(source, files={"weights.bin": weights}), memory_mib=64)
    assert report.failure is None, report.cause
    assert report.output == 2 * f"{hashlib.sha256(weights).hexdigest()}\n16.0\n"


@pytest.mark.parametrize("entry", ["bot.py", "Bot.py", "My Bot v1.2.py", "arena.py", "żółw.py"])
def test_the_entry_may_have_any_name(bubblewrap, entry):
    report = report_on(bubblewrap, bundle("from arena import View" + PLAY, entry))
    assert report.failure is None, report.cause


@pytest.mark.parametrize("backend", ["bubblewrap", "bare_runner"], indirect=True)
def test_a_helper_that_imports_the_bot_gets_the_same_module(backend):
    bot = bundle("print('run')\nSIZE = 7\nimport aide" + PLAY, files={"aide.py": "import bot"})
    assert report_on(backend, bot).output == 2 * "run\n"


@pytest.mark.parametrize(
    ("source", "message"),
    [
        (
            "\n\nimport torch.nn",
            'bot.py, line 3: "torch" is not available. '
            "Bots can import the standard library, numpy and arena.",
        ),
        ("import aide", "aide.py, line 2: ZeroDivisionError: division by zero"),
        ("x = 1\ndef play(view)\n", "bot.py, line 2: SyntaxError: expected ':'."),
        ("import broken", "broken.py, line 1: IndentationError: unexpected indent."),
        ("x = 1", 'bot.py: There is no "play".'),
        ("exit()", "bot.py, line 1: the bot exited."),
        ("input()", "bot.py, line 1: nobody can type into a sandbox."),
        ("open('w.npy')", 'bot.py, line 1: "w.npy" is not among the bot\'s files.'),
        ("import json\njson.loads('')", "bot.py, line 2: JSONDecodeError: Expecting value"),
        ("raise ValueError('x' * 10**6)", "bot.py, line 1: ValueError: xxx"),
    ],
)
@pytest.mark.parametrize("backend", ["bubblewrap", "bare_runner"], indirect=True)
def test_a_load_error_names_the_file_the_line_and_the_cause(backend, source, message):
    files = {"aide.py": "x = 0\n1 / x", "broken.py": b" x = 1"}
    outcome = duel(backend, bundle(source, files=files))
    report = outcome.reports[0]
    assert report.failure == "load-error"
    assert report.cause.startswith(message)
    assert "/dev/shm" not in report.cause
    assert "runner" not in report.cause
    assert outcome.record.totals()[0].forfeits == 2
