"""A site of release 0.2.0 that was stopped with work queued and running, and is then upgraded."""

import sqlite3
from contextlib import closing

from tests.live_site import LiveSite
from tests.operations.release import RELEASED
from tests.operations.test_released import unpack_database
from tests.resilience import probes

QUEUED, RUNNING, GIVEN_UP = 99, 100, 91
UNFINISHED = {
    ("check_upload", 33),
    ("play_match", QUEUED),
    ("play_match", RUNNING),
    ("play_trial", 3),
    ("reply_by_hand", 5),
    ("review_game", 4),
    ("screen_league", 1),
}


def test_all_its_unfinished_work_is_done_and_nothing_is_counted_against_it(tmp_path):
    with LiveSite(tmp_path) as site:
        with closing(sqlite3.connect(unpack_database(site, RELEASED / "0.2.0"))) as old, old:
            old.execute("UPDATE flags_screening SET due = 1 WHERE league_id = 1")
            old.execute("UPDATE matches_match SET attempts = 5 WHERE id = ?", [GIVEN_UP])
            # Otherwise they would be closed or deleted for their age.
            old.execute("UPDATE practice_table SET changed_at = datetime('now')")
            old.execute("UPDATE practice_trial SET changed_at = datetime('now')")
        jobs = site.call(probes.upgrade)
        assert {(job["kind"], job["subject"]) for job in jobs} == UNFINISHED
        assert site.call(probes.retryable_matches) == [GIVEN_UP]

        site.call(probes.ask_for_no_more_games)
        site.serve(workers=2)
        ids = [job["id"] for job in jobs]
        site.wait_until(lambda: not site.call(probes.jobs, pk__in=ids, state__in=probes.TO_DO))
        assert not site.call(probes.jobs, pk__in=ids, attempts__gt=0)
        site.wait_until(
            lambda: (
                len(site.call(probes.matches, "main", pk__in=[QUEUED, RUNNING], rating_order__gt=0))
                == 2
            )
        )
        assert site.call(probes.upgraded_results) == ["active", True, True, True]
    assert "Traceback" not in site.log.read_text()
