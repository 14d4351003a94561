import pytest
from django.apps import apps
from django.utils import timezone

from sandbox.host.report import Note
from tests.site.factories import (
    SOURCE,
    add_student,
    make_league,
    make_match,
    make_user,
    make_version,
    play,
)
from tests.site.jobs import claim_check
from uno_arena.accounts.tokens import issue_token, user_for_token
from uno_arena.bots.entries import choose_final_entry, final_entries
from uno_arena.bots.lifecycle import record_verdict
from uno_arena.core.errors import ConflictError
from uno_arena.jobs.leases import LeaseLostError
from uno_arena.ladder.results import apply_results, rebuild
from uno_arena.ladder.season import seal
from uno_arena.ladder.standings import standings
from uno_arena.matches.models import StoredNotes
from uno_arena.matches.records import load_record
from uno_arena.workflows.accounts import delete_account


def table(league):
    league.refresh_from_db()
    return [(row.version.pk, row.skill.mu, row.games) for row in standings(league).items]


def whole_database():
    rows = [row for model in apps.get_models() for row in model.objects.values_list()]
    return repr([bytes(v) if isinstance(v, memoryview) else v for row in rows for v in row]).lower()


def test_nothing_of_the_person_or_their_code_is_left(league):
    user = make_user("lovelace", email="lovelace@example.org")
    _, secret = issue_token(user, "Lovelace's laptop")
    add_student(make_league(), "A. Lovelace", user)  # A class to which nothing was handed in.
    version = make_version(
        league, user, source=f"{SOURCE}# Lovelace", message="lovelace.py", warnings=["lovelace"]
    )
    choose_final_entry(user, version)
    note = Note(0, 0, None, None, "print", "hello")
    play(make_match(league, [version, make_version(league)]), notes={0: [note], 1: [note]})
    assert "lovelace" in whole_database()

    delete_account(user)
    assert "lovelace" not in whole_database()
    assert StoredNotes.objects.get().seat.position == 1
    assert user_for_token(secret) is None
    assert version.bot.entrant_id not in final_entries(league)
    assert make_user("lovelace").pk != user.pk


def test_others_keep_their_games_and_ratings(league, owner):
    mine, theirs = make_version(league, owner), make_version(league)
    match, queued = play(make_match(league, [mine, theirs])), make_match(league, [mine, theirs])
    apply_results(league)
    before = table(league)
    delete_account(owner)
    rebuild(league)
    queued.refresh_from_db()
    assert table(league) == [row for row in before if row[0] == theirs.pk]
    assert (len(load_record(match).games), queued.status) == (4, "void")


def test_a_finished_seasons_record_is_unchanged(league, owner):
    play(make_match(league, [make_version(league, owner), make_version(league)]))
    apply_results(league)
    league.closes_at = timezone.now()
    league.save()
    seal(league)
    before = table(league)
    delete_account(owner)
    assert table(league) == before
    assert len(before) == 2


def test_a_check_under_way_cannot_bring_the_bot_back(league, owner):
    make_version(league, owner, status="checking")
    held = claim_check()
    delete_account(owner)
    with pytest.raises(LeaseLostError):
        record_verdict(held, ok=True, message="")


def test_the_last_admin_cannot_leave(admin):
    with pytest.raises(ConflictError, match="only admin"):
        delete_account(admin)
    make_user(admin=True)
    delete_account(admin)
    assert not admin.is_admin
