"""The Docker back end, which gives each bot a container."""

from sandbox.backends.docker.backend import DockerBackend

__all__ = ["DockerBackend"]
