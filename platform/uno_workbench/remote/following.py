"""Follows an uploaded version through its check and onto the ladder."""

import time
from collections.abc import Iterator

from uno_workbench.remote.client import Client, SiteError
from uno_workbench.remote.replies import Standing, Version

_POLL_SECONDS = 1.0
_RETRIES = 10  # In a row: enough to ride out a restart of the site.


class Follower:
    """Polls the site about one upload. `version` and `standing` hold its latest answers."""

    def __init__(self, client: Client, league: str, version: Version) -> None:
        self.version = version
        self.standing: Standing | None = None
        self._client = client
        self._league = league
        self._page = f"{client.url}/versions/{version.id}/"
        self._failures = 0

    def updates(self, seconds: float) -> Iterator[str]:
        """Yield a line for each change, until the version is placed or out, or time is up."""
        yield f"Uploaded {self.version.name}, version {self.version.version}."
        deadline = time.monotonic() + seconds
        reported: set[str] = set()
        while True:
            yield from (line for line in self._describe() if line not in reported)
            reported.update(self._describe())
            if self._is_settled():
                return
            if not time.monotonic() < deadline:
                yield f"It is not placed yet. Follow it at {self._page}"
                return
            time.sleep(_POLL_SECONDS)
            self._refresh()

    def _describe(self) -> Iterator[str]:
        version, standing = self.version, self.standing
        if version.status == "checking":
            yield "Waiting for the check."
            return
        verdict = "Passed" if version.status == "active" else version.status.title()
        yield f"{verdict}. {version.message}"
        yield from (f"Warning. {warning}" for warning in version.warnings)
        if version.secret:
            yield f"It is a secret staff bot, so has no rank until you publish it: {self._page}"
        if standing and standing.games:
            rank = f"rank {standing.rank} of {standing.of} after {standing.games:,} games"
            yield (
                f"Provisional {rank}." if standing.provisional else f"Placed: {rank}. {self._page}"
            )

    def _is_settled(self) -> bool:
        if self.version.status == "active" and not self.version.secret:
            return self.standing is not None and not self.standing.provisional
        return self.version.status != "checking"

    def _refresh(self) -> None:
        try:
            self.version = self._client.version(self.version.id)
            active = self.version.status == "active"
            self.standing = self._client.standing(self._league, self.version.id) if active else None
        except SiteError as error:
            self._failures += 1
            if self._failures > _RETRIES:
                raise SiteError(f"{error} The upload itself arrived: see {self._page}") from error
        else:
            self._failures = 0
