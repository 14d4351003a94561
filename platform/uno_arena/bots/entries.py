"""The one version that stands for an entrant in a final or a grading run."""

from django.db.models import QuerySet

from uno_arena.accounts.models import User
from uno_arena.bots.access import check_may_manage
from uno_arena.bots.lifecycle import replaced_by
from uno_arena.bots.models import Version
from uno_arena.core.errors import ConflictError
from uno_arena.entrants.access import check_may_enter
from uno_arena.entrants.deadlines import days_late
from uno_arena.entrants.models import Entrant
from uno_arena.leagues.models import League


def choose_final_entry(actor: User, version: Version) -> None:
    """Enter any version that has passed its check. The choice outlasts later uploads."""
    check_may_manage(actor, version)
    if not version.passed_check:
        raise ConflictError("Only a version that has passed its check can be a final entry.")
    if version.bot.house or version.bot.disqualified:
        raise ConflictError("Neither a house bot nor a disqualified one can be a final entry.")
    if version.bot.is_secret:
        raise ConflictError("A secret bot can't be a final entry. Publish it first.")
    Entrant.objects.filter(pk=version.bot.entrant_id).update(chosen_entry=version)


def clear_final_entry(user: User, league: League) -> None:
    check_may_enter(user, league)
    league.entrants.of(user).update(chosen_entry=None)


def final_entries(league: League) -> dict[int, Version]:
    """Map the id of each entrant that has people to its final entry, in two queries."""
    return _entries(league.entrants.with_people())


def final_entry(entrant: Entrant | None) -> Version | None:
    return _entries(Entrant.objects.filter(pk=entrant.pk)).get(entrant.pk) if entrant else None


def entry_in_time(late: Version) -> Version | None:
    """What stood for a late version's entrant at its deadline, if anything did."""
    entrant, league = late.bot.entrant, late.league
    passed = league.versions.filter(
        bot__entrant=entrant,
        bot__disqualified_at=None,
        status__in=[Version.Status.ACTIVE, Version.Status.RETIRED],
    ).select_related("bot")
    versions = list(passed.order_by("received_at", "pk"))
    in_time = [each for each in versions if not days_late(entrant, league, each.received_at)]
    since = {(each.bot_id, replaced_by(each)) for each in versions if each not in in_time}
    # An author may have gone back to an older version, so the newest need not have been active.
    active_then = [
        each
        for each in in_time
        if each.status == Version.Status.ACTIVE or (each.bot_id, each.retired_reason) in since
    ]
    return next(reversed(active_then or in_time), None)


def _entries(entrants: QuerySet[Entrant]) -> dict[int, Version]:
    """Each entrant's choice, or else its newest active version.

    If that bot is disqualified there is no entry: another stands in only if someone chooses it.
    """
    versions = Version.objects.not_secret().select_related("bot__entrant__contact")
    active = versions.filter(bot__entrant__in=entrants, status=Version.Status.ACTIVE)
    chosen = versions.filter(pk__in=entrants.values("chosen_entry"))
    entries = {v.bot.entrant_id: v for v in [*active.order_by("received_at", "pk"), *chosen]}
    return {pk: version for pk, version in entries.items() if not version.bot.disqualified}
