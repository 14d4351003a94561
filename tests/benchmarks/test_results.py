"""Each benchmark finds what it should, at its quick size. No test looks at a time."""

import json
import subprocess
import sys
from subprocess import PIPE

import pytest

from arena.editions import DISTINCT_PRESETS, PRESETS
from tests.commands import python
from uno_arena.jobs.queues import cores

BUBBLEWRAP = "--sandbox=bubblewrap"


@pytest.fixture(autouse=True)
def no_packages(monkeypatch):
    """No benchmark's bot imports one, and each would add to every worker's start."""
    monkeypatch.setenv("UNO_ARENA_BOT_PACKAGES", "none")


def results(benchmark, *flags, quick=True):
    output = python("-m", f"benchmarks.{benchmark}", "--json", *["--quick"] * quick, *flags)
    return json.loads(output)["results"]


def test_bench_gives_every_figure_and_claims_no_target_when_quick():
    said = json.loads(python("-m", "uno_arena.cli", "bench", "--quick", "--json", BUBBLEWRAP))
    figures = {figure["name"]: figure for figure in said["figures"]}
    assert {name: (figure["baseline"] or {}).get("name") for name, figure in figures.items()} == {
        "play": "RLCard env.run",
        "play, offensive v counter": "RLCard env.run",
        "engine": "RLCard UnoGame",
        "simulate, random": "RLCard UnoGame",
        "simulate, offensive": "RLCard UnoGame",
        "simulate, house": "plain engine",
        "simulate, attack": "plain engine",
        "simulate, flip": "plain engine",
        "simulate, no-mercy": "plain engine",
        "BatchEnv": "UnoEnv",
        "BatchEnv, against counter": "view by view",
        "BatchEnv, against master": "view by view",
        "play, ten times the games": "play",
        "play, 4 players": "play",
        "ladder match, 4 uploads": "2 uploads",
        "whole site": "RLCard env.run",
        "stored size": None,
        "worker's peak": None,
        "worker's peak, ten times the games": "worker's peak",
        "first league, house ranked": None,
        "first league, idle": None,
        "second league, idle": None,
        "upload to 2 games": None,
    }
    assert 20 < figures["worker's peak"]["median"] < 200
    assert {figure["met"] for figure in figures.values()} == {None}


@pytest.mark.parametrize("sandbox", ["docker", "bubblewrap"])
def test_misbehaving_bots_leave_nothing_behind(sandbox):
    (left,) = results("leaks", f"--sandbox={sandbox}")
    assert (left["matches"], max(left["counts"].values())) == (3, 0)


@pytest.mark.parametrize("sandbox", ["docker", "bubblewrap"])
def test_a_busy_host_costs_a_bot_nothing(sandbox):
    (match,) = results("busy_host", f"--sandbox={sandbox}", "--per-core=2")
    assert not match["failure"]
    assert match["decisions"] > 0


def test_every_channel_plays_the_same_games():
    matches = results("channels")
    assert len({match["way"] for match in matches}) == 4
    (rounds,) = {match["rounds"] for match in matches}
    assert rounds > 2


def test_a_simulated_ladder_is_near_the_truth():
    (ladder,) = results("ladder")
    assert ladder["tau"] > 0.8
    assert ladder["coverage"] >= 0.9


def test_a_ladder_puts_a_careful_bot_above_a_careless_one():
    (order,) = results("ladder_order", BUBBLEWRAP)
    assert order["tau_once_placed"] == order["tau"] == 1
    assert 600 <= order["fewest_games"] <= order["most_games"] <= 2000


def test_a_far_stronger_bot_gets_an_early_verdict_and_an_equal_one_seldom_any():
    (pair,) = results("verdicts", BUBBLEWRAP)
    assert pair["win_rate"] > 0.7
    assert pair["games_to_verdict"] < 200
    assert pair["false_verdicts"] <= 0.1


def test_no_page_makes_more_queries_on_a_larger_site():
    queries = {cost["page"]: cost["queries"] for cost in results("pages")}
    assert queries.keys() >= {"front page", "ladder", "bot", "match", "replay"}
    assert [page for page, (small, large) in queries.items() if not 0 < large <= small] == []


def test_every_upload_in_a_rush_is_accepted_and_passes():
    (rush,) = results("rush")
    assert (rush["statuses"], rush["active"]) == ({"201": 2}, 2)


def test_the_site_answers_behind_slow_clients_and_shows_a_stalled_game():
    pages, *crowds = results("visitors")
    assert pages["decisions"] > 2000
    assert [crowd["first_ms"] is not None for crowd in crowds] == [True, True]


def test_a_fleet_plays_its_season_on_postgresql_and_redis():
    (load,) = results("fleet")
    assert (load["workers"], load["matches"]) == (1, 1)
    assert load["rounds"] > 2


def test_the_panel_finds_both_tricks_under_the_first_rules():
    def trial(rules, cynic):
        flags = ["--json", "--seats=2", f"--rules={rules}", f"--only={cynic}"]
        done = subprocess.run([sys.executable, "-m", "benchmarks.cynics", *flags], stdout=PIPE)
        assert done.returncode == 1
        return json.loads(done.stdout)["results"][0]

    assert trial("false_uno_limit=none", "hoard by false calls")["too_strong"]
    assert trial("preset=house,keep_penalties=false", "call falsely on a swap")["foul_pays"]


@pytest.mark.parametrize("preset", DISTINCT_PRESETS)
def test_the_panel_finds_no_trick_in_any_preset(preset):
    # Whole games of every edition would take minutes.
    length = ",rounds=2" if PRESETS[preset].since > 1 else ""
    trials = results("cynics", "--seats=2", f"--rules=preset={preset}{length}")
    assert len(trials) >= 10
    assert [trial for trial in trials if trial["too_strong"] or trial["foul_pays"]] == []


def test_every_bot_that_looks_ahead_finishes_its_games():
    strengths = results("lookahead")
    assert [each["games"] for each in strengths] == [2] * 4


def test_house_bots_stay_far_from_the_turn_limit():
    tables = results("turn_limit")
    assert {table["preset"] for table in tables} == set(DISTINCT_PRESETS)
    assert [table for table in tables if not 0 < table["most"] < table["limit"] / 2] == []


def test_a_newcomer_is_timed_idle_and_beside_slow_bots():
    (waits,) = results("waits", BUBBLEWRAP)
    assert [waits[name]["ended"] for name in ("verdict", "idle", "crowded")] == [True] * 3
    assert waits["failures"] == 0


def test_every_slow_entrant_is_played_when_nothing_else_waits():
    (load,) = results("cores", BUBBLEWRAP)
    assert len(load["seconds"]) == cores() + 1


def test_a_placing_is_timed_at_a_larger_table():
    (placing,) = results("tables", BUBBLEWRAP)
    assert (placing["seats"], placing["games"], placing["matches"]) == (3, 3, 1)
    assert placing["decisions"] > 0


def test_a_contest_night_loses_nothing():
    (night,) = results("night", BUBBLEWRAP)
    assert (night["lost"], set(night["statuses"])) == ([], {"200", "201"})
    assert set(night["to_rank"]) == set(night["to_first_rank"]) == {"quick", "slow"}


def test_master_beats_counter_by_more_than_chance_could():
    (match,) = results("master", "--rival=counter", "--games=100", quick=False)
    assert (match["games"], match["faults"]) == (100, 0)
    assert 0.5 < match["interval"][0] < match["win_rate"]


def test_master_plays_every_yardstick_with_no_fault():
    matches = results("master", "--yardsticks")
    assert {match["rival"] for match in matches} == {"master 0.2.0", "counter 0.2.0", "dodger"}
    assert {match["faults"] for match in matches} == {0}


def test_the_review_finds_every_blunder_and_least_fault_with_master():
    order, *blunders, _ = results("review")
    (random, _), (offensive, _), (_, master) = order["losses"]
    assert 2 * master < min(random, offensive)
    assert sum(each["found"] for each in blunders) == sum(each["planted"] for each in blunders) > 0
    # Its simulated rounds now and then disagree with a draw that `master` chose.
    assert all(each["others_marked"] < each["other_moves"] / 20 for each in blunders)


def test_a_simple_bot_wins_more_by_following_its_advice():
    followed, overall = results("advice", "--field=tuning")
    assert "Play the action card" in followed["advice"]
    assert overall == {"bots": 1, "advised": 1, "improved": 1, "harmed": 0}


def test_the_reviews_chances_foretell_who_wins():
    (calibration,) = results("review", "--only=chances", "--games=40", quick=False)
    gaps = [abs(given - won) for given, won in calibration["bins"]]
    assert len(gaps) == 10
    # Chances that knew nothing would each be won half of the time, which is off by a quarter.
    assert sum(gaps) / len(gaps) < 0.125


def test_a_page_is_timed_beside_each_greedy_visitor():
    loads = results("neighbours")
    assert [set(load["statuses"]) - {"429"} for load in loads] == [{"200"}] * 2


def test_a_placing_is_timed_with_and_without_spectators():
    (crowd,) = results("spectators", BUBBLEWRAP)
    assert (crowd["alone"]["ended"], crowd["watched"]["ended"]) == (True, True)
    assert set(crowd["statuses"]) == {"200"}


def test_stopping_early_saves_games():
    schemes = results("grading")
    assert [0 < scheme["games"] < 1 for scheme in schemes] == [True, True]
    assert all(scheme["chances"][0][1] < 0.2 < 0.8 < scheme["chances"][-1][1] for scheme in schemes)
