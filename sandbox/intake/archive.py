"""Reads a stranger's zip in bounded time and memory, and writes a plain one."""

import io
import stat
import struct
import zipfile
import zlib
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress

from sandbox.bundle import Bundle
from sandbox.intake import paths
from sandbox.intake.errors import IntakeError, safe_name
from sandbox.intake.paths import Found
from sandbox.intake.sizes import SizeBudget, too_many_files
from sandbox.limits import Limits

_ENCRYPTED_FLAG = 0x1
_UTF8_NAME_FLAG = 0x800
# `zipfile` inflates the other methods with no cap: 200 bytes of bzip2 can become gigabytes.
_BOUNDED_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
# Room in the table of contents for the clutter of a `.git` folder, and for each real file.
_CLUTTER_INDEX_BYTES = 2**20
_INDEX_BYTES_PER_FILE = 512
_DEEPEST_ENVIRONMENT = 10
_DAMAGE_ERRORS = (
    zipfile.BadZipFile,
    zlib.error,
    struct.error,
    EOFError,
    NotImplementedError,
    OverflowError,
    ValueError,
)


def is_zip(data: bytes, filename: str) -> bool:
    """Whether the upload is meant as a zip, even a damaged one."""
    return data.startswith((b"PK\x03\x04", b"PK\x05\x06")) or (
        filename.lower().endswith(".zip") and b"PK\x05\x06" in data
    )


def read_zip(data: bytes, limits: Limits) -> Found:
    """Unpack a zip's files. Clutter and virtual environments count towards no limit."""
    budget = SizeBudget(limits)
    files: Found = {}
    try:
        with zipfile.ZipFile(_IndexLimitedFile(data, limits)) as archive:
            members = _members(archive)
            if sum(member.compress_size for member in members.values()) > len(data):
                raise zipfile.BadZipFile("Members overlap, so the work would have no bound.")
            for name, member in members.items():
                if stat.S_ISLNK(member.external_attr >> 16):
                    files[name] = None
                    budget.spend(name, 0)
                    continue
                with archive.open(member) as stream:
                    files[name] = budget.read(name, stream)
    except IntakeError:
        raise
    except _DAMAGE_ERRORS as error:
        raise IntakeError(
            "The zip is damaged or cut short. Zip the bot's folder again, and upload the new file."
        ) from error
    return files


def write_zip(bundle: Bundle) -> bytes:
    """Make a zip that reads back as this bundle. It holds no dates, so equal bundles zip alike."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in bundle.files.items():
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


class _IndexLimitedFile(io.BytesIO):
    """Refuses a huge table of contents, which `zipfile` reads at once and parses without limit."""

    def __init__(self, data: bytes, limits: Limits) -> None:
        super().__init__(data)
        self._limits = limits
        self._longest = _CLUTTER_INDEX_BYTES + limits.files * _INDEX_BYTES_PER_FILE

    def read(self, size: int | None = -1, /) -> bytes:
        data = super().read(size)
        if len(data) > self._longest:
            raise too_many_files(self._limits)
        return data


def _members(archive: zipfile.ZipFile) -> dict[str, zipfile.ZipInfo]:
    members: dict[str, zipfile.ZipInfo] = {}
    named = [(paths.relative_path(_written_name(each)), each) for each in archive.infolist()]
    in_environment = _environment_paths([name for name, _ in named])
    for name, member in named:
        if not name or _is_folder(member) or paths.is_clutter(name) or name in in_environment:
            continue
        paths.check_name(name)
        _check_member(name, member)
        if members.setdefault(name, member) is not member:
            raise paths.stored_twice(name)
    return members


def _environment_paths(names: list[str]) -> set[str]:
    """The paths that lie in a virtual environment, whatever its folder is called."""
    contents: defaultdict[str, set[str]] = defaultdict(set)
    for name in names:
        for folder, part in _steps(name):
            contents[folder].add(part)
    left_out = {folder: paths.environment_parts(parts) for folder, parts in contents.items()}
    return {name for name in names if any(part in left_out[at] for at, part in _steps(name))}


def _steps(name: str) -> Iterator[tuple[str, str]]:
    """Each folder on a path with the name that follows it, as deep as an environment may be."""
    parts = name[: paths.LONGEST_PATH].split("/")[:_DEEPEST_ENVIRONMENT]
    return (("/".join(parts[:depth]), part) for depth, part in enumerate(parts))


def _written_name(member: zipfile.ZipInfo) -> str:
    """The member's name. macOS and Linux write it in UTF-8 without the flag that says so."""
    if not member.flag_bits & _UTF8_NAME_FLAG:
        with suppress(UnicodeError):
            return member.orig_filename.encode("cp437").decode()
    return member.orig_filename


def _is_folder(member: zipfile.ZipInfo) -> bool:
    return member.orig_filename.endswith(("/", "\\")) or stat.S_ISDIR(member.external_attr >> 16)


def _check_member(name: str, member: zipfile.ZipInfo) -> None:
    if member.flag_bits & _ENCRYPTED_FLAG:
        raise IntakeError("The zip is encrypted. Zip the bot's folder again, with no password.")
    if member.compress_type not in _BOUNDED_METHODS:
        raise IntakeError(
            f"{safe_name(name)} is compressed by an unusual method, such as bzip2 or LZMA. "
            "Zip the bot's folder again with the standard method, Deflate."
        )
