"""The broker of a site with no Redis: kombu's filesystem transport, in the data folder."""

import contextlib
import os
import secrets
import time
import uuid
from pathlib import Path
from queue import Empty
from typing import Any

from kombu.transport import filesystem
from kombu.utils.json import dumps

from uno_arena import environment
from uno_arena.data_folder import file_lock, make_folder

_LONGEST_WAIT_SECONDS = 600


def folder() -> Path:
    return environment.read_environment().data_folder / "broker"


def identity() -> str:
    """A random name for this folder, by which a worker can tell whether it is the site's."""
    path = make_folder(make_folder(folder().parent) / "broker") / "identity"
    if not path.exists():
        path.write_text(secrets.token_hex(8))
    return path.read_text()


def delete_old_messages() -> None:
    """Delete what nobody will read, such as the events that are addressed to a killed worker."""
    for path in folder().glob("*.msg*"):
        with contextlib.suppress(FileNotFoundError):
            if path.stat().st_mtime < time.time() - _LONGEST_WAIT_SECONDS:
                path.unlink()


class Channel(filesystem.Channel):
    def _put(self, queue: str, payload: object, **_: object) -> None:  # type: ignore[override]
        """Publish by a rename. kombu writes in place, and half a message would stop its reader."""
        name = f"{time.time_ns()}_{uuid.uuid4()}.{queue}.msg"
        draft = self.control_folder / f"{name}.draft"
        draft.write_text(dumps(payload))
        draft.rename(self.control_folder / name)

    def _get(self, queue: str, timeout: float | None = None) -> Any:
        try:
            return super()._get(queue)
        except ValueError:  # A power cut left the file empty. If it was a job's, it is sent again.
            raise Empty from None

    def _queue_bind(self, exchange: str, *binding: Any) -> None:
        """Workers that start together take turns, and replace a table that a crash left empty."""
        with file_lock(self.control_folder / "lock"):
            if not self.get_table(exchange):
                (self.control_folder / f"{exchange}.exchange").unlink(missing_ok=True)
            super()._queue_bind(exchange, *binding)

    def get_table(self, exchange: str) -> list[Any]:
        with contextlib.suppress(ValueError):
            return super().get_table(exchange)
        return []


class Transport(filesystem.Transport):
    """Polls from the worker's event loop, so that the pool works just as it does under Redis.

    Without the event loop, the pool's children share one lock, and a killed child can keep it.
    """

    Channel = Channel
    implements = filesystem.Transport.implements.extend(asynchronous=True)
    polling_interval = 0.05

    def __init__(self, client: Any, **options: Any) -> None:
        names = ("data_folder_in", "data_folder_out", "control_folder")
        self._folder = str(folder())
        client.transport_options = client.transport_options | dict.fromkeys(names, self._folder)
        super().__init__(client, **options)

    def register_with_event_loop(self, connection: object, loop: Any) -> None:
        loop.call_repeatedly(self.polling_interval, self._deliver_all)

    def _deliver_all(self) -> None:
        with contextlib.suppress(Empty):
            # One listing is cheaper than asking each queue, and there is usually nothing.
            while self.cycle and any(name.endswith(".msg") for name in os.listdir(self._folder)):  # noqa: PTH208
                self.cycle.get(self._deliver)
