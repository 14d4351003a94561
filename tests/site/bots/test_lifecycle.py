from datetime import timedelta

import pytest
from django.utils import timezone

from tests.site.factories import make_version
from tests.site.jobs import claim_check
from uno_arena.bots.entries import choose_final_entry, clear_final_entry, final_entries
from uno_arena.bots.house import add_house_bots, house_versions
from uno_arena.bots.lifecycle import record_verdict, restore, retire
from uno_arena.bots.models import Bot, Version
from uno_arena.core.errors import ConflictError, NotAllowedError
from uno_arena.entrants.access import entrant_of
from uno_arena.jobs import leases
from uno_arena.leagues.models import League


@pytest.fixture
def mine(league, owner):
    return lambda name="mine", status="active": make_version(league, owner, name, status=status)


def statuses():
    return list(Version.objects.order_by("pk").values_list("status", flat=True))


def test_a_version_takes_over_only_when_it_passes(mine):
    mine(), mine(status="checking"), mine(status="checking")
    record_verdict(claim_check(), ok=False, message="bot.py, line 3: \0")
    assert statuses() == ["active", "rejected", "checking"]
    record_verdict(claim_check(), ok=True, message="", warnings=["\0"], output="\ud800")
    assert statuses() == ["retired", "rejected", "active"]


def test_an_older_version_whose_check_ends_last_does_not_take_over(mine):
    older, _ = mine(status="checking"), mine(status="checking")
    for job in reversed([claim_check(), claim_check()]):
        record_verdict(job, ok=True, message="")
    older.refresh_from_db()
    assert (statuses(), older.retired_reason) == (["retired", "active"], "Replaced by version 2.")


def test_uploads_checked_together_cannot_pass_the_limit_of_active_bots(mine):
    *_, fourth = (mine(name, "checking") for name in "abcd")
    while job := claim_check():
        record_verdict(job, ok=True, message="")
    fourth.refresh_from_db()
    assert statuses() == ["active"] * 3 + ["retired"]
    assert "Retire one first" in fourth.retired_reason


def test_a_verdict_from_a_worker_that_lost_its_lease_is_refused(mine):
    mine(status="checking")
    late = claim_check()
    leases.hand_back(late)
    claim_check()
    with pytest.raises(leases.LeaseLostError):
        record_verdict(late, ok=True, message="")
    assert statuses() == ["checking"]


def test_an_owner_can_retire_a_version_and_bring_an_old_one_back(mine, owner):
    old, new = mine(), mine()
    restore(owner, old)
    assert statuses() == ["active", "retired"]
    retire(owner, old)
    assert (statuses(), old.retired_reason) == (["retired"] * 2, "Retired by its owner.")
    with pytest.raises(ConflictError):
        retire(owner, new)


@pytest.mark.parametrize("status", ["checking", "rejected"])
def test_only_a_version_that_has_passed_can_play_or_be_entered(mine, owner, status):
    version = mine(status=status)
    for act in (restore, choose_final_entry):
        with pytest.raises(ConflictError):
            act(owner, version)


def test_bringing_back_respects_the_limit_of_active_bots(mine, owner):
    shelved, *_ = mine(status="retired"), mine("a"), mine("b"), mine("c")
    with pytest.raises(ConflictError, match="limit"):
        restore(owner, shelved)


@pytest.mark.parametrize("act", [retire, restore, choose_final_entry])
def test_no_one_else_can_change_an_owners_bot(mine, outsider, act):
    with pytest.raises(NotAllowedError):
        act(outsider, mine())


def test_after_closing_only_staff_change_bots_and_after_sealing_no_one(mine, owner, staff):
    version = mine()
    League.objects.update(closes_at=timezone.now() - timedelta(seconds=1))
    with pytest.raises(NotAllowedError, match="closed"):
        retire(owner, version)
    retire(staff, version)
    League.objects.update(sealed_at=timezone.now())
    with pytest.raises(ConflictError, match="season is over"):
        restore(staff, version)


def test_the_final_entry_is_the_newest_active_version_unless_another_is_chosen(mine, league, owner):
    add_house_bots(league)
    first, newest, _ = mine("a"), mine("b"), mine("b", "rejected")
    assert final_entries(league) == {entrant_of(owner, league).pk: newest}
    choose_final_entry(owner, first)
    replacement = mine("a")
    assert final_entries(league) == {entrant_of(owner, league).pk: first}
    clear_final_entry(owner, league)
    assert final_entries(league) == {entrant_of(owner, league).pk: replacement}


def test_a_disqualified_choice_gives_way_only_to_another_choice(mine, league, owner):
    honest, cheat = mine("honest"), mine("cheat")
    choose_final_entry(owner, cheat)
    Bot.objects.filter(name="cheat").update(disqualified_at=timezone.now())
    assert final_entries(league) == {}
    choose_final_entry(owner, honest)
    assert final_entries(league) == {entrant_of(owner, league).pk: honest}


def test_only_a_house_bot_that_a_release_has_changed_gets_a_new_version(league, staff):
    add_house_bots(league)
    house = house_versions(league)
    retire(staff, house["search"])
    Version.objects.filter(bot__name__in=["counter", "search"]).update(sha256="older")
    add_house_bots(league)
    active = dict(league.versions.active().values_list("bot__name", "number"))
    assert active == {"random": 1, "offensive": 1, "defensive": 1, "counter": 2, "master": 1}
