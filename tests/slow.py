"""The tests that a plain `scripts/test` leaves to `scripts/test --all`, by how their ids start.

A test belongs here if it starts a whole site, or plays or steps through a whole catalogue of
cases in sandboxes or a browser. One short run of the main job stays out of the list, so that
every run takes a bot from upload to rank in Docker and Chromium.
"""

SLOW = (
    # Whole sites.
    "tests/benchmarks/test_results.py",
    "tests/browser/test_first_bot.py::test_a_newcomer_is_ranked_on_a_site_as_it_comes",
    "tests/browser/test_organise.py",
    "tests/operations/",
    "tests/project/test_wheel.py",
    "tests/resilience/",
    "tests/workbench/test_tutorial.py",
    # Catalogues.
    "tests/browser/test_replay.py::test_every_preset",
    "tests/sandbox/test_misbehaving.py",
)
