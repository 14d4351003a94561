from datetime import timedelta

import pytest
from django.contrib.auth.models import AnonymousUser
from django.utils import timezone

from arena.records.log import log_lines
from arena.records.verify import read_log
from arena.referee.match import commitment
from arena.rules.reading import make_rules
from sandbox.host.report import Note
from tests.site.factories import claim, make_league, make_match, make_version, outcome_of, play
from uno_arena.bots.house import add_house_bots, house_versions
from uno_arena.core.errors import ConflictError, GoneError
from uno_arena.jobs.leases import LeaseLostError
from uno_arena.matches.models import Career, Match, StoredNotes, StoredRecord
from uno_arena.matches.queue import hand_back
from uno_arena.matches.records import expire_notes, expire_records, load_notes, load_record
from uno_arena.matches.results import finish_match, void_match

NOTE = Note(leg=0, seat=0, game=1, decision=2, kind="print", text="my hand is R5 \x1b[31m é")


def test_a_stored_match_gives_a_log_that_verifies_and_agrees_with_its_result(league):
    match = play(make_match(league, games=6))
    record = read_log(log_lines(load_record(match)))
    assert match.status == "finished"
    assert match.game_ranks() == record.ranks()
    assert match.rounds == record.rounds
    assert [seat.wins for seat in match.seats.all()] == [side.wins for side in record.totals()]


@pytest.mark.parametrize(("players", "settings", "bots"), [(5, {}, 5), (4, {"partners": True}, 2)])
def test_ranks_are_kept_for_each_bot_at_any_table(db, players, settings, bots):
    match = play(make_match(make_league(players=players, rules=make_rules(settings)), games=3))
    assert [len(ranks) for ranks in match.game_ranks()] == [bots] * players


def test_the_seed_is_committed_to_at_once_and_published_only_after_play(league):
    match = make_match(league)
    assert match.public_seed is None
    with pytest.raises(ConflictError, match="queued"):
        load_record(match)
    assert commitment(play(match).public_seed) == match.commitment


def test_a_worker_whose_match_went_to_another_stores_nothing(league):
    match = make_match(league)
    late = claim(match)
    hand_back(late)
    current = claim(match)
    with pytest.raises(LeaseLostError):
        finish_match(late, outcome_of(match))
    assert not StoredRecord.objects.exists()
    finish_match(current, outcome_of(match))
    assert [career.games for career in Career.objects.all()] == [4, 4]


def test_a_result_cannot_be_stored_twice(league):
    match = make_match(league)
    held = claim(match)
    finish_match(held, outcome_of(match))
    with pytest.raises(LeaseLostError):
        finish_match(held, outcome_of(match))


def test_cancelling_a_running_match_takes_it_from_its_worker(league):
    match = make_match(league)
    held = claim(match)
    assert void_match(match, "Cancelled.") is False
    with pytest.raises(LeaseLostError):
        finish_match(held, outcome_of(match))
    assert (match.status, match.public_seed) == ("void", None)


def test_a_career_sums_the_rated_seats_of_matches_that_stand(league):
    mine, other = make_version(league), make_version(league)
    kept, voided = (play(make_match(league, [mine, other])) for _ in range(2))
    play(make_match(league, [mine, other], rated=False))
    play(make_match(league, [mine, other], fillers=[0]))
    void_match(voided, "Struck out.")
    void_match(voided, "And again.")
    career, seat = Career.objects.get(version=mine), kept.seats.get(position=0)
    assert (career.games, career.wins, career.points) == (4, seat.wins, seat.points)


def test_a_version_is_retired_after_three_failed_matches_in_a_row(league):
    flaky, other = make_version(league), make_version(league)
    for failing in ({0: "crash"}, {0: "crash"}, {}, {0: "crash"}, {0: "memory"}):
        play(make_match(league, [flaky, other]), failing=failing)
    play(make_match(league, [flaky, other], rated=False), failing={0: "crash"})
    flaky.refresh_from_db()
    assert flaky.status == "active"

    match = play(make_match(league, [flaky, other]), failing={0: "timeout"})
    flaky.refresh_from_db()
    assert flaky.status == "retired"
    assert "3 matches in a row" in flaky.retired_reason
    assert "timeout" in flaky.retired_reason
    assert [(seat.failure, seat.forfeits) for seat in match.seats.all()] == [
        ("timeout", 4),
        ("", 0),
    ]


def test_only_an_entrants_rated_game_fixes_the_rules(league):
    add_house_bots(league)
    house, entrant = house_versions(league), make_version(league)
    play(make_match(league, [house["random"], house["offensive"]]))
    play(make_match(league, [entrant, house["random"]], rated=False))
    league.refresh_from_db()
    assert league.rules_fixed_at is None
    play(make_match(league, [entrant, house["random"]]))
    league.refresh_from_db()
    assert league.rules_fixed_at


def test_notes_are_for_the_owner_the_staff_and_the_admins(league, owner, staff, admin, outsider):
    match = make_match(league, [make_version(league, owner), make_version(league, outsider)])
    seat = play(match, notes={0: [NOTE]}).seats.first()
    assert [load_notes(viewer, seat) for viewer in (owner, staff, admin)] == [[NOTE]] * 3
    assert [load_notes(viewer, seat) for viewer in (outsider, AnonymousUser())] == [[], []]


def test_a_match_on_secret_boards_is_hidden_even_from_its_own_players(league, owner, staff):
    match = make_match(league, [make_version(league, owner), make_version(league)], staff_only=True)
    seat = play(match, notes={0: [NOTE]}).seats.first()
    assert (list(Match.objects.visible_to(owner)), load_notes(owner, seat)) == ([], [])
    assert (list(Match.objects.visible_to(staff)), load_notes(staff, seat)) == ([match], [NOTE])


def test_expiry_keeps_results_and_the_games_of_tournaments(league):
    old, final, new = (
        play(make_match(league, kind=kind), notes={0: [NOTE]})
        for kind in ("ladder", "tournament", "ladder")
    )
    ranks, yesterday = old.game_ranks(), timezone.now() - timedelta(days=1)
    Match.objects.exclude(pk=new.pk).update(finished_at=yesterday - timedelta(days=1))
    assert (expire_records(yesterday), expire_notes(yesterday)) == (1, 2)
    old.refresh_from_db()
    assert old.game_ranks() == ranks
    with pytest.raises(GoneError, match="expired"):
        load_record(old)
    assert [len(load_record(match).games) for match in (final, new)] == [4, 4]
    assert StoredNotes.objects.get().seat.match == new


def test_a_damaged_record_is_reported_as_gone(league):
    match = play(make_match(league))
    StoredRecord.objects.update(data=bytes(match.record.data)[:40])
    with pytest.raises(GoneError, match="damaged"):
        load_record(match)
