"""Builds uploads as authors' tools make them."""

import io
import json
import warnings
import zipfile

from sandbox.intake import read_upload
from sandbox.limits import Limits

SOURCE = (
    "# Señor Uno\N{RIGHT SINGLE QUOTATION MARK}s bot\ndef play(view):\n    return view.moves[0]\n"
)
BOT = SOURCE.encode()


def upload(data, filename="bot.py", **limits):
    return read_upload(io.BytesIO(data), filename, Limits(**limits))


def zipped(files, method=zipfile.ZIP_DEFLATED):
    """`files` is a mapping, or pairs when a name is repeated or is a `ZipInfo`."""
    buffer = io.BytesIO()
    with warnings.catch_warnings(action="ignore"), zipfile.ZipFile(buffer, "w") as archive:
        for name, content in files.items() if isinstance(files, dict) else files:
            member = zipfile.ZipInfo(name) if isinstance(name, str) else name
            archive.writestr(member, content, method)
    return buffer.getvalue()


def upload_zip(files, /, **limits):
    return upload(zipped(files), "bot.zip", **limits)


def with_index_field(data, offset, value):
    """The zip with some bytes changed in the last record of its table of contents."""
    at = data.rindex(b"PK\x01\x02") + offset
    return data[:at] + value + data[at + len(value) :]


def notebook(*cells):
    """As Jupyter saves one: a cell of text, and then these code cells with their outputs."""
    shown = {"output_type": "stream", "name": "stdout", "text": ["def play(view): pass\n"]}
    code = [
        {"cell_type": "code", "metadata": {}, "outputs": [shown], "source": cell.splitlines(True)}
        for cell in cells
    ]
    text = {"cell_type": "markdown", "metadata": {}, "source": ["My bot\n", "It's good."]}
    whole = {"cells": [text, *code], "metadata": {}, "nbformat": 4, "nbformat_minor": 4}
    return json.dumps(whole, indent=1, ensure_ascii=False).encode()
