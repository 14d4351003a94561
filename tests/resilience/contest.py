"""The load under which each fault strikes, and what must be true when the dust has settled."""

import signal
from itertools import count

from tests.live_site import signal_family
from tests.resilience import probes
from tests.site.factories import SOURCE

BROKEN = "def play(view):\n    return view.moves[0\n"

_numbers = count(1)


class Contest:
    """A league of its own on a live site, with four entrants."""

    def __init__(self, site):
        self.site = site
        self.slug = f"contest{next(_numbers)}"
        self._tokens = site.call(probes.open_contest, self.slug, 4)
        self._expected = {}

    def start(self):
        """Two sound uploads, which are enough to keep two workers busy."""
        assert [self.upload().status_code for _ in range(2)] == [201, 201]
        return self

    def upload(self, source=SOURCE):
        """By the next entrant. If the site accepts it, the site must judge it."""
        response = self.site.upload(self._tokens[len(self._expected)], "bot", source, self.slug)
        if response.ok:
            self._expected[response.json()["id"]] = "rejected" if source == BROKEN else "active"
        return response

    def add_latecomers(self):
        assert [self.upload(source).ok for source in (SOURCE, BROKEN)] == [True, True]

    def matches(self, **where):
        return self.site.call(probes.matches, self.slug, **where)

    def running(self):
        return self.site.call(probes.running, self.slug)

    def freeze_in_mid_match(self):
        """Returns a worker's process id, and the match that it is sure not to have finished."""

        def caught():
            for match, pid in self.running().items():
                if not self.site.containers():
                    continue
                signal_family(pid, signal.SIGSTOP)
                if self.running().get(match) == pid:
                    return pid, match
                signal_family(pid, signal.SIGCONT)
            return None

        return self.site.wait_until(caught)

    def assert_nothing_is_lost(self):
        """Every upload is judged, every game is rated once, and no container is left."""
        self.site.wait_until(lambda: self.site.call(probes.is_settled, self.slug))
        assert self.site.call(probes.audit, self.slug) == self._expected
        self.site.wait_until(lambda: not self.site.containers())
