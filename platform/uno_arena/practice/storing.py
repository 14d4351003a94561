"""Finished practice is stored as a private match, so the same pages replay and review it."""

from django.db.models import Q

from arena.records.record import Record
from arena.referee.match import commitment
from arena.rules.revisions import revision_of, write_rules
from uno_arena.matches.models import Match, StoredRecord
from uno_arena.matches.results import pack_ranks
from uno_arena.practice.models import PracticeGame, Trial


def store_match(practice: PracticeGame | Trial, record: Record) -> Match:
    plan = record.match
    match = practice.league.matches.create(
        kind=Match.Kind.PRACTICE,
        status=Match.Status.FINISHED,
        rated=False,
        staff_only=True,
        seed=plan.seed,
        commitment=commitment(plan.seed),
        rules=write_rules(plan.rules),
        revision=revision_of(plan.rules),
        limits=practice.league.limits,
        games=plan.games,
        packed_ranks=pack_ranks(record),
    )
    StoredRecord.objects.create(match=match, data=record.pack())
    return match


def practice_of(match: Match) -> PracticeGame | Trial | None:
    if match.kind != Match.Kind.PRACTICE:
        return None
    return Trial.objects.filter(match=match).first() or match.practicegame


def delete_practice(which: Q) -> None:
    """Delete these games by hand and trials, with their matches and reviews."""
    for model in (PracticeGame, Trial):
        Match.objects.filter(pk__in=model.objects.filter(which).values("match")).delete()
        model.objects.filter(which).delete()
