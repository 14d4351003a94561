"""The process that holds a bot, seen from the host."""

import pytest

from tests.sandbox.duel import PLAY, bundle, report_on


@pytest.mark.parametrize(
    ("source", "failure"),
    [
        ("raise MemoryError", "memory"),
        ("def play(view):\n    raise MemoryError", "memory"),
        ("raise KeyboardInterrupt", "load-error"),
        ("def play(view):\n    raise KeyboardInterrupt", "crash"),
    ],
)
def test_a_failure_is_named_for_what_it_was_and_when_it_came(bare_runner, source, failure):
    report = report_on(bare_runner, source)
    assert report.failure == failure
    assert f"bot.py, line {len(source.splitlines())}: {source.split()[-1]}\n" in report.cause


def test_a_forked_child_can_print_but_not_reach_the_channel(bare_runner):
    source = """
    import os
    CHANNEL = 4
    if os.fork() == 0:
        os.write(CHANNEL, b"not a frame")
        print("from a child")
        os._exit(0)
    os.wait()
    def play(view): return view.moves[0]
    """
    report = report_on(bare_runner, source)
    assert (report.failure, report.output) == (None, 2 * "from a child\n")


def test_a_bot_that_uses_the_real_streams_leaves_the_channel_alone(bare_runner):
    report = report_on(bare_runner, "import os\nos.write(1, b'read %r' % os.read(0, 9))" + PLAY)
    assert (report.failure, report.output) == (None, 2 * "read b''")


def test_files_arrive_whole_whether_empty_or_in_many_chunks(bare_runner):
    files = {"empty": b"", "deep/er/large": b"0123456789" * 100_000}
    source = """
    assert open("empty", "rb").read() == b""
    assert open("deep/er/large", "rb").read() == b"0123456789" * 100_000
    def play(view): return view.moves[0]
    """
    report = report_on(bare_runner, bundle(source, files=files))
    assert report.failure is None, report.cause


def test_a_fault_names_the_bots_files_without_the_folder_that_they_are_in(bare_runner):
    fault = report_on(bare_runner, "def play(view):\n    1 / 0").notes[0]
    assert fault.kind == "exception"
    assert 'File "bot.py", line 2' in fault.text


@pytest.mark.parametrize("backend", ["docker", "bubblewrap"], indirect=True)
def test_a_start_does_not_pay_for_slow_imports(backend):
    slow = {"pathlib", "traceback", "socket", "numpy"}
    source = f"import sys\nprint(sys.modules.keys() & {slow})" + PLAY
    assert report_on(backend, source).output == 2 * "set()\n"
