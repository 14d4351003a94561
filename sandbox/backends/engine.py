"""Turns the many ways in which a call to the Docker engine can fail into one `HostError`."""

from docker.errors import APIError, DockerException
from urllib3.exceptions import HTTPError

from sandbox.errors import HostError

# The SDK lets those of `requests`, which are OSErrors, and of urllib3 through.
ENGINE_ERRORS = (DockerException, OSError, HTTPError)


def engine_fault(error: Exception) -> HostError:
    if isinstance(error, APIError):
        message = f"The Docker engine refused: {error.explanation}. Run: uno-arena doctor"
    elif "PermissionError" in str(error):
        message = (
            "This user may not use the Docker engine. "
            "Run `sudo usermod -aG docker $USER`, then sign in again."
        )
    else:
        message = f"The Docker engine can't be reached. Start it, or check DOCKER_HOST. ({error})"
    fault = HostError(message)
    fault.__cause__ = error
    return fault
