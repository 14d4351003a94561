"""Back ends that let a test see what the real ones hide."""

import os
import sys

from sandbox.backends import Backend, contents
from sandbox.backends.base import ENVIRONMENT
from sandbox.backends.process import ProcessSandbox

# The runner expects our code to be last on the path, and nowhere else.
_SERVE = """
import sys
code, packages = sys.argv[1:]
sys.path[:] = [*(folder for folder in sys.path if folder != code), code]
from sandbox.runner.bot_process import serve
serve(packages)
"""


class RecordingBackend(Backend):
    """Keeps a list of the sandboxes that another back end starts."""

    def __init__(self, backend):
        self.name = backend.name
        self.sandboxes = []
        self._backend = backend

    def start(self, capacity):
        self.sandboxes.append(self._backend.start(capacity))
        return self.sandboxes[-1]


class BareRunnerBackend(Backend):
    """Runs the bot's process alone, on the tests' own Python, where coverage can follow it."""

    name = "none"

    def __init__(self, new_folder):
        self._new_folder = new_folder

    def start(self, capacity):
        folders = (contents.SOURCE_ROOT, contents.numpy_folder().parent)
        command = [sys.executable, "-P", "-c", _SERVE, *map(str, folders)]
        environment = os.environ | ENVIRONMENT | {"TMPDIR": str(self._new_folder())}
        return ProcessSandbox(command, environment, capacity)
