"""Saves a site's match logs in a folder. An interrupted download leaves no partial file."""

import time
from dataclasses import dataclass
from http import HTTPStatus
from pathlib import Path
from typing import Literal

from uno_workbench.remote.client import Client, RefusedError

_LONGEST_WAIT_SECONDS = 120


@dataclass(frozen=True)
class Fetched:
    path: Path
    result: Literal["downloaded", "kept", "expired", "secret"]


def fetch_log(client: Client, match_id: int, folder: Path) -> Fetched:
    """Download a log unless it is there already, waiting whenever the site asks for a pause."""
    path = folder / f"match-{match_id}.jsonl"
    if path.exists():
        return Fetched(path, "kept")
    draft = path.with_suffix(".part")
    while True:
        try:
            with draft.open("wb") as file:
                file.writelines(client.log(match_id))
            draft.replace(path)
            return Fetched(path, "downloaded")
        except RefusedError as refusal:
            if refusal.status == HTTPStatus.GONE:
                return Fetched(path, "expired")
            if refusal.status == HTTPStatus.FORBIDDEN:
                return Fetched(path, "secret")
            if refusal.retry_after is None or refusal.retry_after > _LONGEST_WAIT_SECONDS:
                raise
            time.sleep(refusal.retry_after)
        finally:
            draft.unlink(missing_ok=True)
