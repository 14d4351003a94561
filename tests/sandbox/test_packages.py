"""A bot can import the packages that its league allows, and no others."""

from importlib.metadata import version
from pathlib import Path

import pytest

from arena.rules import Rules
from sandbox.backends import HostError, contents, package_files
from sandbox.host.check import check_bot
from sandbox.host.selftest import self_test
from sandbox.limits import BOUNDS, Limits
from sandbox.packages import read_setting, version_of
from tests.sandbox.duel import PLAY, bundle, report_on

needs_onnxruntime = pytest.mark.skipif(
    not version_of("onnxruntime"), reason="It has no wheel for this Python."
)
# It is small, it has a dependency, and it is imported by another name.
SMALL = "markdown-it-py"
MODEL_BOT = """
import numpy, onnxruntime, os
session = onnxruntime.InferenceSession("model.onnx")
print(int(session.run(None, {"X": numpy.ones((3, 2), "f")})[0].sum()), onnxruntime.__version__)
"""


@needs_onnxruntime
@pytest.mark.parametrize("backend", ["docker", "bubblewrap", "plain"], indirect=True)
def test_a_model_runs_quietly_with_the_fewest_processes_that_a_league_can_give(backend):
    from onnxruntime.datasets import get_example

    bot = bundle(
        MODEL_BOT + PLAY, files={"model.onnx": Path(get_example("mul_1.onnx")).read_bytes()}
    )
    limits = {"memory_mib": 128, "processes": BOUNDS["processes"].low}
    report = report_on(backend, bot, packages=["onnxruntime"], **limits)
    assert (report.cause, report.output) == ("", 2 * f"21 {version('onnxruntime')}\n")


@needs_onnxruntime
def test_a_model_that_was_left_out_of_the_upload_is_named(bubblewrap):
    report = report_on(bubblewrap, MODEL_BOT + PLAY, packages=["onnxruntime"])
    assert report.cause.startswith('bot.py, line 3: "model.onnx" is not among the bot\'s files.')


@pytest.mark.parametrize("backend", ["bubblewrap", "plain"], indirect=True)
def test_a_package_comes_with_its_dependencies_and_no_neighbours(backend):
    source = f"""
        import importlib.metadata, importlib.util, markdown_it, mdurl
        print(importlib.metadata.version("{SMALL}"), importlib.util.find_spec("rich"))
        def play(view): return view.moves[0]
    """
    assert report_on(backend, source, packages=[SMALL]).output == 2 * f"{version(SMALL)} None\n"


@pytest.mark.parametrize("backend", ["docker", "bubblewrap"], indirect=True)
def test_a_league_without_a_package_has_none_of_its_files(backend):
    source = f"import os\nprint(os.listdir({contents.EXTRAS!r}))" + PLAY
    assert "python" in report_on(backend, source, packages=[SMALL]).output
    assert report_on(backend, source).output == 2 * "[]\n"


def test_a_bots_own_module_comes_before_a_package(bubblewrap):
    bot = bundle("from mdurl import OWN" + PLAY, files={"mdurl.py": "OWN = 1"})
    assert report_on(bubblewrap, bot, packages=[SMALL]).failure is None


@pytest.mark.parametrize("backend", ["docker", "bubblewrap", "plain"], indirect=True)
def test_a_package_that_the_machine_lacks_is_the_hosts_fault(backend):
    with pytest.raises(HostError, match="absent is not installed here"):
        report_on(backend, PLAY, packages=["absent"])


@needs_onnxruntime
@pytest.mark.parametrize("source", ["import torch.nn", "def play(view):\n import torch.nn"])
@pytest.mark.parametrize(
    ("packages", "advice"),
    [
        ([], "numpy and arena. Save the model's weights with numpy.savez"),
        (["onnxruntime"], "numpy, onnxruntime and arena. Export the model with torch.onnx.export"),
    ],
)
def test_a_rejected_import_says_what_is_allowed_and_how_to_export(
    bubblewrap, source, packages, advice
):
    limits = Limits(packages=packages)
    assert advice in check_bot(bundle(source), bubblewrap, Rules(target=1), 2, limits).message


def test_the_self_test_offers_only_what_loads_in_a_sandbox(bubblewrap, tmp_path, monkeypatch):
    (tmp_path / "broken.py").write_text("import a_library_of_the_hosts")
    (about := tmp_path / "broken-1.dist-info").mkdir()
    (about / "METADATA").write_text("Name: broken\nVersion: 1\n")
    (about / "RECORD").write_text("broken.py,,\n")
    monkeypatch.syspath_prepend(tmp_path)
    result = self_test(bubblewrap, [SMALL, "absent", "broken"])
    assert (result.ok, result.packages) == (True, {SMALL: version(SMALL)})
    assert "pip install absent" in result.why_no_package["absent"]
    assert "a_library_of_the_hosts" in result.why_no_package["broken"]


def test_no_choice_of_packages_brings_in_the_rest_of_our_own_code():
    assert package_files.pins(("uno-arena",)) == []


@pytest.mark.parametrize(
    ("text", "names"),
    [(" Scikit_Learn, onnxruntime numpy,", ("onnxruntime", "scikit-learn")), ("None", ())],
)
def test_the_setting_takes_any_spelling_that_pip_does(text, names):
    assert read_setting(text) == names
