"""No files import each other in a circle, even inside a function or only for its types."""

from graphlib import CycleError, TopologicalSorter

import grimp
import pytest


def circle(package):
    """The modules of one circle of imports, or none."""
    graph = grimp.build_graph(package, cache_dir=None)
    imports = {module: graph.find_modules_directly_imported_by(module) for module in graph.modules}
    try:
        TopologicalSorter(imports).prepare()
    except CycleError as error:
        return set(error.args[1])
    return set()


@pytest.mark.parametrize(
    "package", ["arena", "sandbox", "uno_workbench", "uno_arena", "benchmarks"]
)
def test_no_files_import_each_other_in_a_circle(package):
    assert circle(package) == set()


def test_a_circle_is_found_through_a_package_a_function_and_a_type(tmp_path, monkeypatch):
    (tmp_path / "circular").mkdir()
    for name, source in {
        "__init__": "from circular.late import load",
        "late": "def load():\n    import circular.typed",
        "typed": "from typing import TYPE_CHECKING\nif TYPE_CHECKING:\n    import circular",
    }.items():
        (tmp_path / "circular" / f"{name}.py").write_text(source)
    monkeypatch.syspath_prepend(tmp_path)
    assert circle("circular") == {"circular", "circular.late", "circular.typed"}
