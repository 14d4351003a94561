"""The folder that holds a site's SQLite database, its generated secret and its locks."""

import contextlib
import fcntl
import os
import secrets
import tempfile
from collections.abc import Iterator
from pathlib import Path

from uno_arena.environment import SettingError


def make_folder(folder: Path) -> Path:
    """Make the folder if need be, for its owner alone: it holds passwords, sources and seeds."""
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise _unusable(folder, error) from None
    return folder


def stored_secret(folder: Path) -> str:
    """Read or make the site's secret. Processes that start at once all get the same one."""
    path = make_folder(folder) / "secret_key"
    try:
        if not path.exists():
            with tempfile.NamedTemporaryFile("w", dir=folder) as draft:
                draft.write(secrets.token_urlsafe(48))
                draft.flush()
                os.fsync(draft.fileno())
                with contextlib.suppress(FileExistsError):
                    os.link(draft.name, path)
        secret = path.read_text(errors="replace").strip()
    except OSError as error:
        raise _unusable(folder, error) from None
    if not secret:
        raise SettingError(f"{path} is empty. Delete it, and the site makes a new secret.")
    return secret


@contextlib.contextmanager
def file_lock(path: Path, *, shared: bool = False, wait: bool = True) -> Iterator[None]:
    """Hold a lock that ends with the process. Told not to wait, it raises BlockingIOError."""
    try:
        file = path.open("a+")  # NFS locks only a file that is open for the same kind of use.
    except OSError as error:
        raise _unusable(path.parent, error) from None
    with file:
        kind = fcntl.LOCK_SH if shared else fcntl.LOCK_EX
        fcntl.flock(file, kind if wait else kind | fcntl.LOCK_NB)
        yield


def _unusable(folder: Path, error: OSError) -> SettingError:
    return SettingError(
        f"The data folder {folder} can't be used: {error.strerror}. "
        f"Name a writable folder with --data or UNO_ARENA_DATA."
    )
