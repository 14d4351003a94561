"""Deals with the many ways in which a call to the Docker engine can fail."""

from contextlib import suppress

from docker import APIClient
from docker.errors import APIError, DockerException
from urllib3.exceptions import HTTPError

from sandbox.errors import HostError

# The SDK lets those of `requests`, which are OSErrors, and of urllib3 through.
ENGINE_ERRORS = (DockerException, OSError, HTTPError)


def engine_fault(error: Exception) -> HostError:
    """The `HostError` that explains one of `ENGINE_ERRORS`, with the cure."""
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


def remove_container(api: APIClient, container: str) -> bool:
    """Kills and removes a container. Returns False if it is already gone, or on its way."""
    with suppress(APIError):
        api.remove_container(container, force=True)
        return True
    return False
