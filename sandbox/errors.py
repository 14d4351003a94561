"""The error for a fault of the machine, which is never a bot's doing and never rated."""


class HostError(Exception):
    """The machine is at fault. The message names the cause and the cure."""


class PackageError(HostError):
    """This machine can't give bots a package, and trying again won't help."""
