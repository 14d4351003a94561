"""Enforces the limits on a bot's size while it is read, so nothing past them is held in memory."""

from typing import IO

from sandbox.intake.errors import TooLargeError, safe_name
from sandbox.limits import MIB, Limits

_CHUNK = 2**16


class SizeBudget:
    """Counts a bot's unpacked files and bytes, and raises `TooLargeError` past either limit."""

    def __init__(self, limits: Limits) -> None:
        self._limits = limits
        self._files = limits.files
        self._bytes = limits.unpacked_mib * MIB

    def read(self, name: str, stream: IO[bytes]) -> bytes:
        """Read one file and count it. The size that a header claims for it is not believed."""
        content = _read_just_past(self._bytes, stream)
        self.spend(name, len(content))
        return content

    def spend(self, name: str, size: int) -> None:
        self._files -= 1
        self._bytes -= size
        if self._files < 0:
            raise too_many_files(self._limits)
        if self._bytes < 0:
            raise TooLargeError(
                f"{safe_name(name)} takes the bot past the limit of {self._limits.unpacked_mib} "
                "MiB unpacked. Leave out what the bot doesn't need, or make its data smaller."
            )


def too_many_files(limits: Limits) -> TooLargeError:
    return TooLargeError(
        f"The bot has more than the limit of {limits.files} files. "
        "Leave out what it doesn't need, such as installed packages or version history."
    )


def read_upload_bytes(stream: IO[bytes], limits: Limits) -> bytes:
    data = _read_just_past(limits.upload_mib * MIB, stream)
    if len(data) > limits.upload_mib * MIB:
        raise TooLargeError(
            f"The upload is larger than the limit of {limits.upload_mib} MiB. "
            "Leave out what the bot doesn't need, or make its data smaller."
        )
    return data


def _read_just_past(size: int, stream: IO[bytes]) -> bytes:
    """Read all of the stream, or one byte more than `size` if it is longer."""
    content = bytearray()
    while len(content) <= size and (chunk := stream.read(min(_CHUNK, size + 1 - len(content)))):
        content += chunk
    return bytes(content)
