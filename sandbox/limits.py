"""What a bot may use, and the range within which a league may change it."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, fields
from typing import Any, NamedTuple, Self

from sandbox.packages import tidy_names

KIB = 1024
MIB = 1024 * KIB


class LimitsError(ValueError):
    """A limit is unknown or out of range. `limit` names it."""

    def __init__(self, limit: str, message: str) -> None:
        super().__init__(message)
        self.limit = limit


class Bound(NamedTuple):
    """How a form presents and checks one limit."""

    label: str
    kind: type[int] | type[float]
    low: float
    high: float
    help: str


BOUNDS: Mapping[str, Bound] = {
    "cpu_seconds": Bound(
        "CPU time (s)", float, 0.1, 600, "On a bot's clock when a leg starts; loading uses it too."
    ),
    "cpu_ms_per_decision": Bound(
        "CPU time per decision (ms)", float, 0, 5000, "Added to the clock for each decision asked."
    ),
    "silence_seconds": Bound(
        "Silence (s)", float, 0.5, 600, "The longest a bot may go without finishing a decision."
    ),
    "waiting_factor": Bound(
        "Waiting factor", float, 1, 20, "A leg waits this many times the CPU time granted."
    ),
    "memory_mib": Bound(
        "Memory (MiB)", int, 64, 16384, "For all of a bot's processes and temporary files."
    ),
    "processes": Bound("Processes and threads", int, 8, 256, "How many may exist at once."),
    "scratch_mib": Bound(
        "Scratch space (MiB)", int, 1, 1024, "For temporary files; at most half the memory."
    ),
    "output_kib": Bound(
        "Printed output (KiB)", int, 1, 1024, "How much is kept of what a bot prints in a leg."
    ),
    "upload_mib": Bound("Upload (MiB)", int, 1, 100, "The size of the file handed in."),
    "unpacked_mib": Bound("Unpacked size (MiB)", int, 1, 400, "The size of all a bot's files."),
    "files": Bound("Files", int, 1, 5000, "How many files a bot may have."),
}


@dataclass(frozen=True)
class Limits:
    """A set of limits that is known to be within `BOUNDS`."""

    cpu_seconds: float = 5.0
    cpu_ms_per_decision: float = 5.0
    silence_seconds: float = 10.0
    waiting_factor: float = 3.0
    memory_mib: int = 256
    processes: int = 16
    scratch_mib: int = 16
    output_kib: int = 64
    upload_mib: int = 10
    unpacked_mib: int = 40
    files: int = 500
    kernel: bool = True  # Whether entrants' sandboxes hold the compiled simulation kernel.
    packages: tuple[str, ...] = ()  # What bots may import, besides numpy.

    def __post_init__(self) -> None:
        for name, bound in BOUNDS.items():
            value = getattr(self, name)
            if type(value) not in (int, bound.kind) or not bound.low <= value <= bound.high:
                kind = "a whole number" if bound.kind is int else "a number"
                raise LimitsError(
                    name, f"{name} must be {kind} from {bound.low} to {bound.high}, not {value!r}."
                )
        if type(self.kernel) is not bool:
            raise LimitsError("kernel", f"kernel must be true or false, not {self.kernel!r}.")
        try:
            if not isinstance(self.packages, list | tuple):
                raise ValueError("Give a list of names.")
            object.__setattr__(self, "packages", tidy_names(self.packages))
        except ValueError as error:
            raise LimitsError("packages", f"packages is wrong. {error}") from None
        # Temporary files live in memory, and a full disk must fail a write, not end the bot.
        if 2 * self.scratch_mib > self.memory_mib:
            raise LimitsError(
                "scratch_mib",
                f"scratch_mib can be at most half of memory_mib, so {self.memory_mib // 2}.",
            )

    def cpu_granted(self, decisions: int) -> float:
        """Seconds of CPU that a bot has been given once it has been asked this many decisions."""
        return self.cpu_seconds + decisions * self.cpu_ms_per_decision / 1000

    def as_dict(self) -> dict[str, Any]:
        return asdict(self) | {"packages": list(self.packages)}

    @classmethod
    def from_dict(cls, values: Mapping[str, Any]) -> Self:
        """Reads `as_dict()` back. Limits that are left out keep their defaults."""
        known = [field.name for field in fields(cls)]
        for name in values:
            if name not in known:
                raise LimitsError(name, f"There is no limit {name!r}. Use {', '.join(known)}.")
        return cls(**values)
