import csv
import io

import pytest
from django.urls import reverse

from tests.site.factories import make_version
from tests.site.tournaments.contest import beat, entries, run_to_end, started
from uno_arena.bots.entries import final_entries
from uno_arena.bots.uploads import upload
from uno_arena.classroom.exports import ladder_rows, tournament_rows
from uno_arena.classroom.runs import plan_grading, start_run
from uno_arena.core.errors import ConflictError, InvalidError, NotAllowedError
from uno_arena.core.spreadsheet import to_csv
from uno_arena.ladder.standings import ranked_ids
from uno_arena.matches.models import Career
from uno_arena.tournaments.standings import standings_of
from uno_arena.workflows import rulings

FORMATS = ["round-robin", "swiss", "single-elimination", "double-elimination"]
STRENGTH = {"a": 400, "b": 300, "c": 200, "d": 100}


def places(tournament):
    return [(row.place, row.version.bot.name) for row in standings_of(tournament).rows]


def by_owner(export):
    return {row["username"]: row for row in csv.DictReader(io.StringIO(export.decode("utf-8-sig")))}


def totals():
    return {c.version.bot.name: (c.wins, c.games) for c in Career.objects.filter(games__gt=0)}


@pytest.mark.parametrize("format_", FORMATS)
def test_a_disqualified_champion_loses_the_title_until_reinstated(client, league, staff, format_):
    a, *_ = entries(league, "abcd")
    tournament = run_to_end(started(staff, league, format_), STRENGTH)
    before = places(tournament)
    rulings.disqualify(staff, a.bot, "Copied.")
    standings = standings_of(tournament)
    assert [version.bot.name for version in standings.winners] == ["b"]
    assert places(tournament)[-1] == (4, "a")
    page = client.get(reverse("tournament", args=[tournament.pk])).text
    assert "<b>b</b>, by owner-b, wins Final." in page
    listed = client.get(f"/api/v1/tournaments/{tournament.pk}/standings").json()["items"]
    assert [(each["name"], each["games"]) for each in listed if each["disqualified"]] == [("a", 0)]
    rulings.reinstate(staff, a.bot)
    assert places(tournament) == before


def test_the_semi_finalists_share_the_title_if_both_finalists_are_out(client, league, staff):
    a, b, *_ = entries(league, "abcd")
    tournament = run_to_end(started(staff, league, "single-elimination"), STRENGTH)
    for version in (a, b):
        rulings.disqualify(staff, version.bot, "Copied from each other.")
    page = client.get(reverse("tournament", args=[tournament.pk])).text
    assert "<b>c</b>, by owner-c, and <b>d</b>, by owner-d, share first place in Final." in page


def test_a_tournaments_export_keeps_no_game_against_a_disqualified_bot(league, staff):
    *_, d = entries(league, "abcd")
    tournament = run_to_end(started(staff, league, "round-robin"), STRENGTH)
    rulings.disqualify(staff, d.bot, "It threw its games.")
    rows = by_owner(to_csv(tournament_rows(staff, tournament)))
    assert [(row["status"], row["place"], row["wins"], row["games"]) for row in rows.values()] == [
        ("entered", "1", "8", "8"),
        ("entered", "2", "4", "8"),
        ("entered", "3", "0", "8"),
        ("disqualified", "", "", ""),
    ]


def test_a_grading_run_drops_a_disqualified_entry_and_a_disqualified_baseline(league, staff):
    a, *_ = entries(league, "abc")
    easy, hard = (make_version(league, staff, name) for name in ("easy", "hard"))
    plan = plan_grading(staff, league, name="Marks", baselines=[easy, hard], games=4)
    grading = run_to_end(start_run(plan), STRENGTH | {"hard": 250})
    assert places(grading) == [(1, "a"), (1, "b"), (3, "c")]
    rulings.disqualify(staff, a.bot, "Copied.")
    assert places(grading) == [(1, "b"), (2, "c"), (3, "a")]
    rulings.disqualify(staff, hard.bot, "It was the wrong file.")
    assert places(grading) == [(1, "b"), (1, "c"), (3, "a")]


def test_totals_and_the_ladders_export_lose_the_games_against_it(league, staff):
    a, b, feeder = entries(league, ["a", "b", "feeder"])
    beat(b, a)
    honest = totals()
    beat(a, feeder)
    everything = totals()
    rulings.disqualify(staff, feeder.bot, "It threw its games.")
    assert totals() == honest
    assert by_owner(to_csv(ladder_rows(staff, league)))["owner-a"]["wins"] == "0"
    rulings.reinstate(staff, feeder.bot)
    assert totals() == everything


def test_voiding_a_struck_match_takes_nothing_off_twice(league, staff):
    a, b, feeder = entries(league, ["a", "b", "feeder"])
    beat(a, b)
    honest = totals()
    beat(a, feeder)
    rulings.disqualify(staff, feeder.bot, "It threw its games.")
    rulings.void_result(staff, league.matches.latest("pk"), "Thrown.")
    assert totals() == honest


def test_no_other_bot_becomes_the_final_entry_until_someone_chooses_it(client, league, staff):
    (older,) = entries(league, "a")
    newer = make_version(league, older.uploaded_by, "copied")
    client.force_login(staff)
    url = reverse("disqualify", args=[newer.bot_id])
    page = client.post(url, {"reason": "Copied.", "whom": "bot"}, follow=True).text
    assert "who now has none" in page
    assert final_entries(league) == {}
    assert by_owner(to_csv(ladder_rows(staff, league)))["owner-a"]["status"] == "disqualified"
    assert "Make this their final entry" in client.get(reverse("bot", args=[older.bot_id])).text
    client.post(reverse("choose-final", args=[older.pk]))
    assert list(final_entries(league).values()) == [older]


def test_an_entrant_is_disqualified_with_all_their_bots_and_can_enter_no_other(
    client, league, staff
):
    a, b = entries(league, "ab")
    owner = a.uploaded_by
    second, earlier = (make_version(league, owner, name) for name in ("second", "earlier"))
    beat(second, b)
    rulings.disqualify(staff, earlier.bot, "It crashed the table.")
    client.force_login(staff)
    url = reverse("disqualify", args=[a.bot_id])
    client.post(url, {"reason": "Copied.", "whom": "entrant"})
    assert (list(ranked_ids(league)), totals()) == ([b.pk], {})
    with pytest.raises(NotAllowedError, match="disqualified from this league"):
        upload(owner, league, "fresh", io.BytesIO(b"def play(view): ..."), "bot.py")
    with pytest.raises(ConflictError, match="Reinstate owner-a first"):
        rulings.reinstate(staff, a.bot)

    undo = reverse("reinstate-entrant", args=[league.slug, a.bot.entrant_id])
    assert undo in client.get(reverse("manage", args=[league.slug])).text
    client.post(undo)
    assert set(ranked_ids(league)) == {a.pk, b.pk, second.pk}
    assert set(totals()) == {"second", "b"}


def test_only_staff_disqualify_an_entrant_and_only_with_a_reason(league, staff, outsider):
    (a,) = entries(league, "a")
    with pytest.raises(NotAllowedError):
        rulings.disqualify_entrant(outsider, a.bot.entrant, "I don't like them.")
    with pytest.raises(InvalidError, match="reason"):
        rulings.disqualify_entrant(staff, a.bot.entrant, " ")
    assert not league.entrants.exclude(disqualified_at=None).exists()
    rulings.disqualify_entrant(staff, a.bot.entrant, "Copied.")
    with pytest.raises(NotAllowedError):
        rulings.reinstate_entrant(a.uploaded_by, a.bot.entrant)
