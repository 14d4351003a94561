"""Builds uploads as authors' tools make them."""

import io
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
