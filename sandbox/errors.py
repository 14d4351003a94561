"""The one error that is never a bot's doing."""


class HostError(Exception):
    """The machine is at fault. The message names the cause and the cure."""
