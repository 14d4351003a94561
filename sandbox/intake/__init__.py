"""Turns an author's upload into a bundle, for the form, the API and the command line alike.

The intake reads files and settles which one is the bot. It neither imports nor parses them:
a hostile source can exhaust Python's own parser, so even syntax is judged in the sandbox.
"""

import io
from dataclasses import replace
from pathlib import Path
from typing import BinaryIO

from arena.house import HOUSE_BOTS
from sandbox.bundle import Bundle
from sandbox.intake.archive import is_zip, read_zip, write_zip
from sandbox.intake.errors import IntakeError, TooLargeError, UnreadableError, safe_name
from sandbox.intake.folder import read_folder
from sandbox.intake.layout import make_bundle, single_file_name
from sandbox.intake.sizes import read_upload_bytes
from sandbox.intake.source import refuse_other_formats
from sandbox.limits import MIB, Limits

__all__ = [
    "IntakeError",
    "TooLargeError",
    "UnreadableError",
    "as_house",
    "house_bundle",
    "read_path",
    "read_upload",
    "write_zip",
]

_INSTALLED_COUNTER = b"from arena.house import counter\n"


def read_upload(stream: BinaryIO, filename: str, limits: Limits) -> Bundle:
    """Read the bot in a source, a notebook or a zip. The content decides which it is, not the name.

    Whatever the bytes, this returns a bundle or raises `IntakeError`, in time and memory that
    the limits bound.
    """
    data = read_upload_bytes(stream, limits)
    if is_zip(data, filename):
        return make_bundle(read_zip(data, limits), limits)
    refuse_other_formats(data, filename)
    return make_bundle({single_file_name(filename): data}, limits)


def read_path(path: Path | str, limits: Limits) -> Bundle:
    """Read the bot in a file, a zip or a folder, with the same checks as its upload."""
    path = Path(path)
    try:
        if not path.is_dir():
            with path.open("rb") as stream:
                return read_upload(stream, path.name, limits)
        bundle = make_bundle(read_folder(path, limits), limits, path.resolve().name)
    except FileNotFoundError as error:
        raise UnreadableError(
            f"{safe_name(str(path))} does not exist. Give a .py file, a zip or a folder."
        ) from error
    except OSError as error:
        raise UnreadableError(
            f"{safe_name(str(error.filename or path))} can't be read: {error.strerror}."
        ) from error
    # A folder is uploaded as a zip. Only one that is near the limit is worth compressing to see.
    if sum(map(len, bundle.files.values())) > limits.upload_mib * MIB // 2:
        read_upload_bytes(io.BytesIO(write_zip(bundle)), limits)
    return bundle


def house_bundle(name: str) -> Bundle:
    """Read one of the bots that come with the site."""
    if name not in HOUSE_BOTS:
        raise UnreadableError(
            f'There is no house bot called "{safe_name(name)}". '
            f"Choose from {', '.join(HOUSE_BOTS)}."
        )
    return as_house(_with_its_own_counter(read_path(HOUSE_BOTS[name], Limits())))


def as_house(bundle: Bundle) -> Bundle:
    """Mark a bundle as a house bot's. Go by where it came from, never by its name or content."""
    return replace(bundle, house=True)


def _with_its_own_counter(bundle: Bundle) -> Bundle:
    """A stored house bot must choose as it did, even after a release has changed `counter`."""
    source = bundle.files[bundle.entry]
    if _INSTALLED_COUNTER not in source:
        return bundle
    own = {
        bundle.entry: source.replace(_INSTALLED_COUNTER, b"from . import counter\n"),
        "counter.py": HOUSE_BOTS["counter"].read_bytes(),
    }
    return replace(bundle, files=dict(bundle.files) | own)
