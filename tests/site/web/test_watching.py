"""A match played back, a running score, a replay's swings, and the rules in words."""

import shlex
from itertools import pairwise

import pytest

from arena.rules import Rules
from arena.rules.reading import PRESETS, make_rules
from sandbox.host.control import Progress
from tests.site.factories import add_student, make_league, make_match, make_version, play
from tests.site.jobs import start
from tests.site.tournaments.final import LAPSING
from tests.site.web.reading import at, frames_of, text_of
from uno_arena.jobs.models import Job
from uno_arena.ladder.results import apply_results
from uno_arena.matches.models import StoredRecord
from uno_arena.matches.queue import start_match
from uno_arena.matches.records import load_record
from uno_arena.web.replays.playback import deciding_game
from uno_workbench.describing import differences, play_command
from uno_workbench.rules import load_rules


@pytest.mark.parametrize(
    ("winners", "deciding"),
    [
        ([0, 1, 0], 2),
        ([0] * 6, 3),
        ([1, 1, 1, 0], 2),
        ([1, 1, 0, 0, 1], 4),
        ([None, 1], 1),
        ([2, 0, 2, 1, 0, 2], 5),
        ([0, 1, None], None),
        ([None], None),
    ],
)
def test_the_deciding_game_is_the_one_after_which_nobody_can_catch_up(winners, deciding):
    assert deciding_game(winners) == deciding


def test_a_finished_match_plays_back_its_race_and_its_best_games(client, league):
    versions = [make_version(league, source=LAPSING.format(lapses=n)) for n in (0, 4)]
    match = play(make_match(league, versions, games=12, seed="to play back"))
    apply_results(league)
    assert at("match-playback", match.pk) in client.get(at("match", match.pk)).text
    playback = client.get(at("match-playback", match.pk)).context["playback"]
    wins = [seat.wins for seat in match.seats.all()]
    assert [won for _, won in playback.race.lanes] == wins
    games = load_record(match).games
    margins = [abs(game.scores[0] - game.scores[1]) or None for game in games]
    stops = {stop.title: stop.game for stop in playback.stops}
    assert margins[stops["The closest game"] - 1] == min(filter(None, margins))
    assert margins[stops["The biggest win"] - 1] == max(filter(None, margins))
    before = playback.winners[: stops["The deciding game"]]
    assert before.count(wins.index(max(wins))) == match.games // 2 + 1
    for stop in playback.stops:
        winner = playback.names[playback.winners[stop.game - 1]]
        assert frames_of(stop.reel)[-1]["sentence"].endswith(f"{winner} wins the game.")


def test_nothing_is_played_back_before_the_end_or_once_it_has_expired(client, league, match):
    assert client.get(at("match-playback", make_match(league).pk)).status_code == 204
    assert client.get(at("match-playback", match.pk)).status_code == 200
    StoredRecord.objects.all().delete()
    assert client.get(at("match-playback", match.pk)).status_code == 204


def test_a_secret_bots_games_are_played_back_only_to_staff(client, league, version, staff):
    add_student(league, "Li")
    match = play(make_match(league, [version, make_version(league, staff)], rated=False))
    client.force_login(staff)
    assert "data-frames" in client.get(at("match-playback", match.pk)).text
    client.force_login(version.uploaded_by)
    assert client.get(at("match-playback", match.pk)).status_code == 204


def test_a_running_match_shows_its_score_and_no_seed(client, league, version, rival):
    match = make_match(league, [version, rival], games=100, seed="not yet for anyone")
    work = start(Job.Kind.MATCH)
    start_match(work.job)
    work.report(Progress(12, (), (7, 5)))
    work.renew()
    page, api = client.get(at("match", match.pk)), client.get(f"/api/v1/matches/{match.pk}")
    assert "magpie 7 heron 5" in text_of(page)
    assert api.json()["wins_so_far"] == [7, 5]
    assert match.seed not in page.text + api.text
    assert "data-card" not in page.text
    work.hand_back()
    match.refresh_from_db()
    assert match.wins_so_far == []


def test_a_match_page_leads_with_who_won(client, league, version, rival):
    match = play(make_match(league, [version, rival]), failing={0: "crash"})
    assert "heron won, 4\N{EN DASH}0." in text_of(client.get(at("match", match.pk)))


def test_big_moments_are_the_rounds_that_swung_the_game(client, db):
    match = play(make_match(make_league(), games=2, seed="swings"))
    context = client.get(at("replay", match.pk, 1)).context
    points = [points for _, points in context["rounds"]]
    assert context["swings"]
    for swing in context["swings"]:
        assert (swing.name, swing.points) == context["rounds"][swing.round - 1]
        assert swing.after - swing.before >= 0.1
        assert swing.points >= sorted(points)[len(points) // 2]


def test_the_rules_page_starts_with_what_differs(client, db):
    make_league("club", rules=Rules(stacking=True, challenge=False, target=300), players=3)
    shown = text_of(client.get(at("league-rules", "club")))
    assert shown.index("A +2 may answer a +2") < shown.index("The deck")
    assert "Here it is 300, not 500." in shown
    assert "house:offensive house:offensive --set target=300 --set challenge=false" in shown


@pytest.mark.parametrize("preset", PRESETS)
def test_the_command_plays_the_leagues_own_rules(preset):
    rules = make_rules({"preset": preset, "rounds": 3, "turn_limit": None})
    words = shlex.split(play_command(rules, 2))
    changes = [word for flag, word in pairwise(words) if flag == "--set"]
    named = words[words.index("--rules") + 1] if "--rules" in words else None
    assert load_rules(named, changes) == rules
    assert differences(rules)
