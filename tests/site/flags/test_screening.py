"""A league's flags are kept up to date by themselves, and what staff decide stands."""

from datetime import timedelta

import pytest
from django.utils import timezone

from arena.rules import Rules
from tests.site.factories import add_student, make_league, make_version
from tests.site.flags.cheats import claim, enter, fingerprint_of, screen, source_of
from uno_arena.bots.house import add_house_bots
from uno_arena.classroom.runs import plan_grading, start_run
from uno_arena.flags import review, screening
from uno_arena.flags.detection.behaviour import Choices
from uno_arena.flags.fingerprints import screened
from uno_arena.flags.models import Fingerprint, Flag, Screening
from uno_arena.jobs import leases
from uno_arena.leagues.models import League
from uno_arena.workflows.accounts import delete_account


def due_after_a_rest():
    screening.queue_screenings()
    Screening.objects.update(turn_at=timezone.now() - screening.REST)
    screening.queue_screenings()
    return set(Screening.objects.filter(due=True).values_list("league__slug", flat=True))


def test_a_league_is_queued_after_a_rest_and_only_if_it_has_changed(league):
    make_league("empty")
    make_version(league)
    screening.queue_screenings()
    assert not Screening.objects.filter(due=True)
    assert due_after_a_rest() == {"main"}
    screen(league)
    assert due_after_a_rest() == set()
    make_version(league)
    assert due_after_a_rest() == {"main"}


def test_a_league_that_ended_long_ago_is_screened_with_its_retired_versions(league):
    pair = [enter(league, "chain", status="retired"), enter(league, "chain-renamed")]
    enter(league, "chain", status="rejected")
    ended = timezone.now() - timedelta(days=400)
    League.objects.update(closes_at=ended, sealed_at=ended)
    Screening.objects.all().delete()
    assert due_after_a_rest() == {"main"}
    (flag,) = screen(League.objects.get())
    assert (flag.kind, flag.version_ids) == ("copy", [version.pk for version in pair])


def test_each_league_has_a_secret_of_its_own(db):
    secrets = {screening.hurry(make_league()).secret for _ in range(2)}
    assert [len(secret) for secret in secrets] == [64, 64]


def test_new_rules_mean_new_fingerprints(league):
    version = make_version(league)
    screen(league)
    League.objects.update(rules=Rules(rounds=1).as_dict())
    assert screening.next_subject(claim(League.objects.get())[1]) == version


def test_a_version_that_comes_during_the_comparison_is_not_missed(league):
    enter(league, "chain")
    job, row = claim(league)
    screening.store_fingerprint(job, fingerprint_of(row, screening.next_subject(row)))
    job, row = claim(league)
    enter(league, "chain-renamed")
    screening.store_findings(job, screening.compare(row))
    assert len(screen(league)) == 1


def test_flags_are_raised_while_a_long_backlog_is_still_being_taken(league):
    enter(league, "chain")
    enter(league, "chain-renamed")
    last = make_version(league)
    for waited in (timedelta(), screening.REST):
        job, row = claim(league)
        screening.store_fingerprint(job, fingerprint_of(row, screening.next_subject(row)))
        Screening.objects.update(due_since=row.due_since - waited)
    job, row = claim(league)
    assert screening.next_subject(row) is None
    screening.store_findings(job, screening.compare(row))
    assert league.flags.count() == 1
    assert screening.next_subject(claim(league)[1]) == last


def test_a_dismissal_stands_until_other_versions_make_a_stronger_case(league, staff, owner):
    enter(league, "chain")
    hidden = f"exec({source_of('chain')!r})"
    make_version(league, owner, "mine", source=hidden)
    (flag,) = screen(league)
    review.dismiss(staff, flag, "They asked first.")

    make_version(league, owner, "mine", source=hidden + "\n")
    assert [(each.pk, each.dismissed_by) for each in screen(league)] == [(flag.pk, staff)]

    plain = make_version(league, owner, "mine", source=source_of("chain"))
    (again,) = screen(league)
    assert (again.pk, again.other, again.dismissed_at) == (flag.pk, plain, None)
    assert again.note == "They asked first."


def test_of_the_house_bots_only_master_and_baselines_are_screened(league, staff):
    add_house_bots(league)
    enter(league, "counter-a")

    def house_bots():
        return set(screened(league).filter(bot__house=True).values_list("bot__name", flat=True))

    assert house_bots() == {"master"}
    counter = league.versions.get(bot__house=True, bot__name="counter")
    start_run(plan_grading(staff, league, name="Marks", baselines=[counter]))
    assert house_bots() == {"master", "counter"}


def test_a_bot_that_plays_as_master_is_flagged_against_it(league):
    add_house_bots(league)
    master = league.versions.get(bot__house=True, bot__name="master")
    # It stands for a rewritten copy. Only outside a sandbox could it import this.
    copy = make_version(league, source="from arena.house.master.bot import Bot")
    (flag,) = screen(league)
    assert flag.version_ids == [master.pk, copy.pk]
    assert flag.evidence["summary"].startswith("Like the house bot master. The same choice in")


def test_a_deleted_account_leaves_no_fingerprint_or_flag_even_from_work_in_hand(league, owner):
    original = enter(league, "chain")
    enter(league, "chain-renamed", owner)
    assert screen(league)
    newest = make_version(league, owner)
    job, row = claim(league)
    fingerprint, findings = fingerprint_of(row, newest), screening.compare(row)

    delete_account(owner)
    screening.store_fingerprint(job, fingerprint)
    screening.store_findings(claim(league)[0], findings)
    assert [each.version for each in Fingerprint.objects.all()] == [original]
    assert not Flag.objects.exists()


def test_a_student_cannot_shed_a_flag_by_deleting_their_account(league, owner):
    add_student(league, "Li", owner)
    enter(league, "chain")
    enter(league, "chain-renamed", owner)
    delete_account(owner)
    assert len(screen(league)) == 1


def test_a_worker_that_has_lost_its_lease_stores_nothing(league):
    version = make_version(league)
    job, row = claim(league)
    leases.hand_back(job)
    with pytest.raises(leases.LeaseLostError):
        screening.store_fingerprint(job, fingerprint_of(row, version))
    assert not Fingerprint.objects.exists()


def test_a_version_that_the_host_cannot_play_is_compared_by_source_and_blocks_nobody(league):
    enter(league, "chain")
    enter(league, "chain-renamed")
    for _ in range(leases.MAX_ATTEMPTS):
        screening.step_failed(claim(league)[0])
    (flag,) = screen(league)
    assert (flag.evidence["source"]["alike"], flag.evidence["behaviour"]["positions"]) == (True, 0)


def test_a_dismissed_group_comes_back_only_when_another_bot_joins_it(league, staff):
    group = [enter(league, "chain") for _ in range(3)]
    (flag,) = screen(league)
    assert sorted(flag.version_ids) == [version.pk for version in group]
    review.dismiss(staff, flag, "They are one team.")
    enter(league, "phases")
    assert [each.dismissed_by for each in screen(league)] == [staff]
    late = enter(league, "chain-renamed")
    (again,) = screen(league)
    assert (again.pk, again.dismissed_at, late.pk in again.version_ids) == (flag.pk, None, True)
    delete_account(late.uploaded_by)
    assert not Flag.objects.exists()


def test_a_pair_just_short_of_a_flag_plays_on_and_is_flagged(league, monkeypatch):
    original = enter(league, "chain")
    make_version(league, source=f"exec({source_of('chain')!r})")
    bystander = enter(league, "phases")
    unusual = fingerprint_of(screening.hurry(league), original).choices
    enough = len(Choices.unpack(unusual).keys("unusual")) + 1
    monkeypatch.setattr("uno_arena.flags.detection.copies.FEWEST_TELLING", enough)
    (flag,) = screen(league)
    assert flag.evidence["behaviour"]["unusual"] > enough
    assert Fingerprint.objects.get(longer=False).version == bystander
