"""A bot's files as one immutable value, and the form in which the site stores them."""

import hashlib
import struct
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from types import MappingProxyType
from typing import Self

_MAGIC = b"UNOB\x01"
_FILE_HEADER = struct.Struct("<HI")  # The lengths of the name and the content that follow.


class BundleError(ValueError):
    """The files, or the bytes, are not a bundle."""


def is_plain_path(name: str) -> bool:
    """Whether a path is relative, leads only downwards, and can be both written and shown."""
    return not {"", ".", ".."} & set(name.split("/")) and not any(
        char < " " or char == "\\" or "\x7f" <= char <= "\x9f" or "\ud800" <= char <= "\udfff"
        for char in name
    )


@dataclass(frozen=True)
class Bundle:
    """Files by relative path, none of which can lead out of the folder they are written to.

    Python sources are UTF-8. `entry` is the one that holds the bot. `house` marks one of
    our own bots. It is no part of the packed form, so nothing that is handed in can set it.
    """

    files: Mapping[str, bytes] = field(repr=False)
    entry: str
    house: bool = field(default=False, compare=False)

    def __post_init__(self) -> None:
        for name in self.files:
            if not is_plain_path(name):
                raise BundleError(f"{name!r} is not a plain relative path.")
        if self.entry not in self.files:
            raise BundleError(f"The entry {self.entry!r} is not one of the files.")
        object.__setattr__(self, "files", MappingProxyType(dict(sorted(self.files.items()))))

    def __hash__(self) -> int:
        return hash(self.digest)

    @cached_property
    def digest(self) -> str:
        """The SHA-256 of the packed form: equal for equal bundles, however they were handed in."""
        return hashlib.sha256(self.pack()).hexdigest()

    def pack(self) -> bytes:
        """The entry, then the other files in order of name."""
        parts = [_MAGIC]
        for name in sorted(self.files, key=lambda name: name != self.entry):
            path, content = name.encode(), self.files[name]
            parts += (_FILE_HEADER.pack(len(path), len(content)), path, content)
        return b"".join(parts)

    @classmethod
    def unpack(cls, data: bytes) -> Self:
        """The inverse of `pack`. Bytes that aren't a bundle raise `BundleError`."""
        if not data.startswith(_MAGIC):
            raise BundleError("These bytes are not a packed bundle.")
        files: dict[str, bytes] = {}
        offset = len(_MAGIC)
        try:
            while offset < len(data):
                name_length, size = _FILE_HEADER.unpack_from(data, offset)
                name_start = offset + _FILE_HEADER.size
                start = name_start + name_length
                offset = start + size
                files[data[name_start:start].decode()] = data[start:offset]
        except (struct.error, UnicodeDecodeError) as error:
            raise BundleError("The packed bundle is damaged.") from error
        if offset > len(data) or not files:
            raise BundleError("The packed bundle is cut short.")
        return cls(files, entry=next(iter(files)))
