"""A notebook, or a script that was exported from one, gives the bot that ran in it."""

import json
from pathlib import Path
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sandbox.intake import IntakeError
from tests.sandbox.intake.test_properties import judge, seeded
from tests.sandbox.intake.uploads import BOT, SOURCE, notebook, upload, upload_zip

EXPORTS = sorted(Path(__file__).with_name("exports").iterdir())


def names_in(bundle):
    names = {"__name__": "bot"}
    exec(bundle.files[bundle.entry], names)
    return names


def plays(bundle):
    return names_in(bundle)["play"](SimpleNamespace(moves=["R5"])) == "R5"


@pytest.mark.parametrize("path", EXPORTS, ids=lambda path: path.name)
@pytest.mark.parametrize("ending", [b"\n", b"\r\n", b"  \n"], ids=ascii)
def test_what_colab_and_nbconvert_export_plays(path, ending):
    assert plays(upload(path.read_bytes().replace(b"\n", ending), path.name))


@pytest.mark.parametrize("filename", ["mine.ipynb", "Mine (1).IPYNB", "mine.ipynb.json", "mine.py"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_the_code_cells_run_in_order_under_any_name(filename, encoding):
    saved = notebook("word = 'café'", SOURCE, "word += '!'").decode().encode(encoding)
    bundle = upload(saved, filename)
    assert (list(bundle.files), names_in(bundle)["word"]) == (["bot.py"], "café!")
    assert plays(bundle)


@pytest.mark.parametrize(
    "cell",
    [
        "!pip install numpy\nx = 1",
        "! pip install \\\n  numpy\nx = 1",
        "%matplotlib inline\n%load_ext autoreload\nx = 1",
        "!echo it's (open\n%cd ..\nx = 1",
        "if True:\n    !ls\nx = 1",
        "len?\n??len\nx = 1",
        "%time x = 1",
        "%%time\nx = 1",
        "\n%%capture\n!pip install numpy\nx = 1",
        "  x = 1\r\n  x *= 1",
    ],
)
def test_a_notebooks_own_lines_are_skipped_and_the_code_among_them_runs(cell):
    assert names_in(upload(notebook(cell, "%%bash\nrm x"), "mine.ipynb"))["x"] == 1


@pytest.mark.parametrize(
    "source",
    [
        "x = (7\n%len('ab'))",
        "x = 7 \\\n%len('ab')",
        "x = [7\n!= 3]",
        "x = '''\n!pip install it\n%time \\'''\nwhy?\n'''",
        'x = "a\\\n!b"',
        "# Why?\nx = ')'\ny = (x\n%x)",
        "try:\n    get_ipython().system('ls')\nexcept NameError:\n    pass",
        f"# Commented out IPython magic.\n# %%writefile bot.py\n# old = 1\n\n{SOURCE}",
    ],
)
def test_plain_python_that_looks_like_them_is_unchanged(source):
    assert upload(source.encode()).files == {"bot.py": source.encode()}


def test_the_files_that_a_notebook_writes_are_the_bot():
    cells = (
        "%%writefile /content/mine.py\nold = 1",
        f"%%writefile /content/mine.py\n{SOURCE}",
        "%%writefile data/odds.txt\n1",
        "%%writefile -a data/odds.txt\n2",
        "%%writefile .env\nTOKEN=1",
        "import torch\nfrom mine import play",
    )
    files = upload(notebook(*cells), "mine.ipynb").files
    assert files == {"bot.py": BOT, "data/odds.txt": b"1\n2\n"}


def test_a_bot_in_the_cells_keeps_the_helpers_that_they_write():
    bundle = upload(notebook("%%writefile odds.py\nONE = 1", SOURCE), "mine.ipynb")
    assert (plays(bundle), bundle.files["odds.py"]) == (True, b"ONE = 1\n")


def test_nbconverts_form_of_a_written_file_is_read_too():
    body = SOURCE + "x = '\\n李'\n"
    script = f"get_ipython().run_cell_magic('writefile', 'bot.py', {body!r})\nimport torch\n"
    assert upload(script.encode(), "mine.py").files == {"bot.py": body.encode()}


def test_a_zipped_notebook_keeps_its_data_and_helpers():
    bundle = upload_zip({"a/mine.ipynb": notebook(SOURCE), "a/odds.py": "x = 1", "a/table": "1"})
    assert (plays(bundle), list(bundle.files)) == (True, ["bot.py", "odds.py", "table"])


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_a_notebook_beside_a_bot_is_only_data(encoding):
    bundle = upload_zip({"bot.ipynb": notebook(SOURCE), "mine.py": SOURCE.encode(encoding)})
    assert bundle.entry == "mine.py"


def test_among_several_notebooks_the_bot_must_be_named():
    files = {"a.ipynb": notebook("x = 1"), "b.ipynb": notebook("x = 2")}
    with pytest.raises(IntakeError, match=r"a\.ipynb, b\.ipynb\. Name the one .* bot\.ipynb"):
        upload_zip(files)
    assert plays(upload_zip(files | {"bot.ipynb": notebook(SOURCE)}))


REFUSED = {
    "cut short": (notebook(SOURCE)[:-90], "damaged, cut short or very old"),
    "old": (b'{"worksheets": [], "nbformat": 3}', "damaged, cut short or very old"),
    "deep": (b'{"cells": ' + b"[" * 100_000, "damaged"),
    "huge": (b'{"cells": [' + b"[]," * 300_000, "too many cells or outputs"),
    "many files": (notebook(*(f"%%writefile {n}\n" for n in range(501))), "limit of 500 files"),
    "two bots": (
        notebook(f"%%writefile a.py\n{SOURCE}", f"%%writefile b.py\n{SOURCE}"),
        r"could be the bot: a\.py, b\.py",
    ),
}


@pytest.mark.parametrize("case", REFUSED)
def test_a_notebook_that_cannot_be_used_is_refused_with_the_cause(case):
    data, message = REFUSED[case]
    with pytest.raises(IntakeError, match=message):
        upload(data, "mine.ipynb")


PARTS = ["%%writefile ", "-a ", "bot.py", "a.py", "../", "/", "\n", "!", "(", "'''", "\0", "\ud800"]
texts = st.lists(st.sampled_from([*PARTS, SOURCE]), max_size=6).map("".join)
cells = st.fixed_dictionaries({"cell_type": st.just("code"), "source": texts | st.none()})


@seeded
@given(st.lists(cells, max_size=3))
def test_any_cells_give_a_sound_bundle_or_a_refusal(cells):
    judge(json.dumps({"cells": cells}).encode(), "mine.ipynb")
