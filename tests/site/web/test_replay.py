import re

import pytest

from arena.records.narration import narrate
from arena.records.replay import replay
from arena.rules.reading import PRESETS, make_rules
from sandbox.host.report import Note
from tests.site.factories import make_league, make_match, make_version, play
from tests.site.web.reading import at, positions_of, text_of
from uno_arena.matches.records import load_record
from uno_arena.web.replays.scenes import table_sides

FAULTS_ON_ITS_THIRD_DECISION = """
class Bot:
    asked = 0

    def play(self, view):
        self.asked += 1
        return view.moves[0] if self.asked != 3 else 1 / 0
"""


def test_each_round_opens_on_the_deal_and_reads_as_the_log(client, match):
    shown = replay(load_record(match), 1)
    log = shown.log
    whole = text_of(client.get(at("transcript", match.pk, 2)))
    for number, round in enumerate(log["rounds"], start=1):
        page = client.get(at("replay", match.pk, 2, round=number))
        events = [each.logged for each in shown.positions if each.round == number - 1]
        story = " ".join(narrate(event, ["heron", "magpie"]) for event in events)
        positions = positions_of(page)
        assert list(map(sorted, positions[0]["hands"])) == list(map(sorted, round["hands"]))
        assert len(positions) == len(round["events"])
        assert story in text_of(page)
        assert story in whole
    assert positions[-1]["scores"] == log["scores"]
    assert "wins the game" in text_of(page)


def test_from_one_seat_the_other_hand_is_hidden_until_the_end(client, match):
    *during, end = positions_of(client.get(at("replay", match.pk, 1, seat=1)))
    assert all(len(position["hands"][1]) == position["counts"][1] for position in during)
    assert not any(position["hands"][0] for position in during)
    assert list(map(len, end["hands"])) == end["counts"]


def test_one_link_leads_to_the_same_deal_with_the_seats_swapped(client, match):
    page = client.get(at("replay", match.pk, 3))
    other = client.get(re.search(r'id="other-leg".*?href="(.*?)"', page.text)[1])
    assert positions_of(other)[0]["hands"] == positions_of(page)[0]["hands"]
    assert "As magpie saw it As heron saw it" in text_of(page)
    assert "As heron saw it As magpie saw it" in text_of(other)


def test_a_traceback_is_at_the_position_before_its_fault(author, league, owner, rival):
    faulty = make_version(league, owner, "magpie", source=FAULTS_ON_ITS_THIRD_DECISION)
    note = Note(leg=1, seat=1, game=1, decision=2, kind="exception", text="ZeroDivisionError")
    match = play(make_match(league, [faulty, rival], seed="notes"), notes={0: [note]})
    link = re.search(r'href="([^"]*decision=2)"', author.get(at("match", match.pk)).text)[1]
    page = author.get(link.replace("&amp;", "&"))
    step = page.context["step"]
    fault = page.context["lines"][step.number][0]
    assert fault.sentence == "magpie commits a fault: it raised an exception."
    assert step.notes == [("magpie", note)]
    assert f"Fault Round {step.round} {fault.sentence}" in text_of(page)
    assert "ZeroDivisionError" in text_of(page)
    assert "ZeroDivisionError" not in author.get(at("replay", match.pk, 2)).text


@pytest.mark.parametrize(
    ("settings", "players"),
    [*(({"preset": name}, 3) for name in PRESETS), ({}, 10), ({"partners": True}, 4)],
)
def test_every_card_in_any_game_has_a_face_and_every_seat_a_place(client, db, settings, players):
    league = make_league(rules=make_rules({"rounds": 1, **settings}), players=players)
    match = play(make_match(league, games=1, seed="faces"))
    page = client.get(at("replay", match.pk, 1))
    faces = set(re.findall(r'data-card="(.*?)"', page.text))
    for position in positions_of(page):
        assert {position["top"]}.union(*position["hands"]) <= faces
    assert sorted(map(int, re.findall(r'data-seat="(\d)"', page.text))) == list(range(players))
    assert len(set(page.context["names"])) == players
    assert client.get(at("match", match.pk)).status_code == 200


@pytest.mark.parametrize("players", range(2, 11))
def test_seats_run_clockwise_from_the_watcher(players):
    sides = table_sides(players, nearest=1)
    clockwise = sides["near"] + sides["left"] + sides["far"] + sides["right"]
    assert clockwise == [*range(1, players), 0]
    assert len(sides["left"]) == len(sides["right"])


@pytest.mark.parametrize("game", [0, 5])
def test_a_game_that_was_not_played_is_not_found(client, match, game):
    assert client.get(at("replay", match.pk, game)).status_code == 404
