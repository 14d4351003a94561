"""The tests that a plain `scripts/test` leaves to `scripts/test --all`, by how their ids start.

A test belongs here if it does one of the things below. One short run of the main job is left
out of the list, so that every run takes a bot from upload to rank in Docker and Chromium.
"""

SLOW = (
    # It starts a whole site.
    "tests/benchmarks/test_ladder.py",
    "tests/benchmarks/test_results.py",
    "tests/browser/test_first_bot.py::test_a_newcomer_is_ranked_on_a_site_as_it_comes",
    "tests/browser/test_class.py",
    "tests/browser/test_course.py",
    "tests/browser/test_organise.py",
    "tests/browser/test_school.py",
    "tests/operations/",
    "tests/site/ladder/test_upgrade.py",
    "tests/site/operations/test_new_tables.py",
    "tests/project/test_floors.py",
    "tests/project/test_installs.py",
    "tests/project/test_new_edition.py::test_the_site",
    "tests/resilience/",
    "tests/workbench/test_tutorial.py",
    # It builds a wheel or an image, or trains a bot.
    "tests/project/test_wheel.py",
    "tests/project/test_kit.py",
    "tests/sandbox/test_packages.py::test_a_model_runs",
    "tests/sandbox/test_packages.py::test_a_league_without",
    "tests/sandbox/test_packages.py::test_the_self_test",
    "tests/workbench/test_leagues.py::test_check_allows",
    "tests/sandbox/test_backends.py::test_bubblewrap_fills_an_empty_cache",
    "tests/sandbox/test_image.py",
    "tests/sandbox/test_machines.py",
    "tests/simulation/test_safety.py::test_nothing_is_out_of_bounds",
    "tests/workbench/test_training.py::test_the_example_learns",
    # It plays or reviews many games.
    "tests/arena/test_one_game.py",
    "tests/reviews/test_command.py",
    "tests/site/replays/test_costs.py",
    "tests/training/test_master.py",
    "tests/workbench/test_lessons.py::test_a_lesson_beats",
    # It runs an LMS.
    "tests/site/lms/",
    # It screens a league for cheats.
    "tests/site/flags/test_handouts.py",
    "tests/site/flags/test_job.py",
    "tests/site/flags/test_pages.py::test_games_that_a_feeder",
    # It waits for sandboxes to be killed or to pass their limits.
    "tests/sandbox/test_backends.py::test_a_process_that_ignores",
    "tests/sandbox/test_check.py::test_a_bot_must_keep_the_pace",
    "tests/sandbox/test_cleanup.py",
    "tests/site/bots/test_kept_house_bots.py::test_a_kept_bot_chooses",
    "tests/sandbox/test_control.py::test_every_process",
    "tests/sandbox/test_host_faults.py",
    "tests/sandbox/test_misbehaving.py",
    "tests/sandbox/test_selftest.py",
    "tests/workbench/test_play.py::test_an_interrupted_match",
    # It tries one thing on every back end, or every route with generated requests.
    "tests/sandbox/test_bot_process.py::test_a_start_does_not_pay",
    "tests/sandbox/test_loading.py",
    "tests/sandbox/test_match.py::test_every_back_end",
    "tests/site/api/test_schema.py::test_every_answer",
    "tests/site/api/test_visibility.py::test_a_private_league_reads",
    "tests/site/classroom/test_secrets.py::test_only_staff_see_a_classmates",
    "tests/site/test_limits.py::test_a_limit",
    "tests/site/web/test_every_page.py::test_no_query_string",
    "tests/site/web/test_privacy.py::test_a_classmate",
    "tests/site/web/test_privacy.py::test_an_assistant",
    "tests/site/web/test_privacy.py::test_those_with_a_right",
    # It compares the kernel with the plain engine on many tables.
    "tests/simulation/test_differential.py::test_each_option_alone",
    "tests/simulation/test_differential.py::test_options_together",
    "tests/simulation/test_refereeing.py::test_every_option",
    "tests/simulation/test_simulate.py::test_the_kernel_and_the_plain_engine_give_the_same_distribution",
    "tests/training/test_batch.py::test_the_house_bots_play_as_themselves",
    "tests/sandbox/test_match.py::test_a_match_has_the_same_record",
    # It has a class of thousands, or plays out a deadline.
    "tests/site/classroom/test_automatic_grading.py",
    "tests/site/classroom/test_courses.py::test_no_page_makes",
    "tests/site/classroom/test_released_marks.py::test_no_change_of_team",
    # It drives a browser.
    "tests/browser/test_ladder.py",
    "tests/browser/test_practice.py",
    "tests/browser/test_replay.py",
    "tests/browser/test_spectators.py",
    "tests/browser/test_upload.py",
    "tests/browser/test_watching.py",
    "tests/browser/test_workspace.py",
    # It plays or rates whole seasons.
    "tests/site/dispatching/test_order.py",
    "tests/site/ladder/test_one_rating.py",
    "tests/site/ladder/test_refit.py",
    "tests/site/ladder/test_scheduling.py",
    "tests/site/ladder/test_sharing.py",
    "tests/site/tournaments/test_presenting.py",
)
