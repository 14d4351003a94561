"""How an upload is stored: as compressed pieces, each named by its hash and so kept only once.

A zip is cut where each large member begins and ends, so a file that is the same in the next
version costs nothing again. The bot's own files point at those same pieces wherever they can.
This is a stored format, and a migration uses it.
"""

import hashlib
import io
import struct
import zipfile
import zlib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import pairwise
from typing import TypedDict

from sandbox.bundle import Bundle

_LARGEST_PIECE = 2**20  # So that no row is large, and a backup needs little memory.
_SMALLEST_MEMBER = 1024  # For a smaller one, the rows would cost more than they save.
_LOCAL_HEADER = struct.Struct("<26xHH")  # It ends with the lengths of the two fields that follow.
_RAW_DEFLATE = -zlib.MAX_WBITS


class StoredFile(TypedDict):
    name: str
    pieces: list[str]
    deflated: bool  #: Its pieces hold it as the zip did.


class Layout(TypedDict, total=False):
    upload: list[str]
    files: list[StoredFile]  #: The entry comes first. A refused upload has none.


class Pieces:
    """An upload and its bundle, cut up. `stored` has each piece's compressed bytes, by hash."""

    def __init__(self, data: bytes, bundle: Bundle | None) -> None:
        self.stored: dict[str, bytes] = {}
        spans = dict(_large_members(data)) if bundle else {}
        cuts = sorted({0, len(data), *(at for span in spans.values() for at in span)})
        self.layout = Layout(
            upload=[key for start, end in pairwise(cuts) for key in self._add(data[start:end])],
            files=[],
        )
        files = {bundle.entry: b""} | dict(bundle.files) if bundle else {}
        for name, content in files.items():
            stream = data[slice(*spans.get((zlib.crc32(content), len(content)), (0, 0)))]
            deflated = _inflates_to(stream, content)
            pieces = self._add(stream if deflated else content)
            self.layout["files"].append(StoredFile(name=name, pieces=pieces, deflated=deflated))

    def _add(self, data: bytes) -> list[str]:
        keys = []
        for start in range(0, len(data), _LARGEST_PIECE):
            piece = data[start : start + _LARGEST_PIECE]
            keys.append(key := hashlib.sha256(piece).hexdigest())
            if key not in self.stored:
                self.stored[key] = zlib.compress(piece)
        return keys


def upload_from(layout: Layout, stored: Mapping[str, bytes]) -> bytes:
    return _joined(layout.get("upload", []), stored)


def bundle_from(layout: Layout, stored: Mapping[str, bytes]) -> Bundle | None:
    files = {}
    for file in layout.get("files", []):
        data = _joined(file["pieces"], stored)
        files[file["name"]] = zlib.decompress(data, _RAW_DEFLATE) if file["deflated"] else data
    return Bundle(files, entry=next(iter(files))) if files else None


def _joined(keys: Sequence[str], stored: Mapping[str, bytes]) -> bytes:
    return b"".join(zlib.decompress(stored[key]) for key in keys)


def _large_members(data: bytes) -> Iterator[tuple[tuple[int, int], tuple[int, int]]]:
    """Each one's checksum and size, with where its bytes lie. A wrong cut only saves less."""
    if not data.startswith(b"PK\x03\x04"):
        return
    with suppress(zipfile.BadZipFile, struct.error):
        for member in zipfile.ZipFile(io.BytesIO(data)).infolist():
            if member.compress_size >= _SMALLEST_MEMBER and member.header_offset >= 0:
                lengths = _LOCAL_HEADER.unpack_from(data, member.header_offset)
                start = member.header_offset + _LOCAL_HEADER.size + sum(lengths)
                if (end := start + member.compress_size) <= len(data):
                    yield (member.CRC, member.file_size), (start, end)


def _inflates_to(stream: bytes, content: bytes) -> bool:
    inflater = zlib.decompressobj(_RAW_DEFLATE)
    with suppress(zlib.error):
        return inflater.decompress(stream, len(content) + 1) == content and inflater.eof
    return False
