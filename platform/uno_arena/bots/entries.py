"""The one version that stands for an entrant in a final or a grading run."""

from uno_arena.accounts.models import User
from uno_arena.bots.access import check_may_manage
from uno_arena.bots.models import FinalEntry, Version
from uno_arena.core.errors import ConflictError
from uno_arena.leagues.access import check_may_enter, owner_for
from uno_arena.leagues.models import League


def choose_final_entry(actor: User, version: Version) -> None:
    """Enter any version that has passed its check. The choice outlasts later uploads."""
    check_may_manage(actor, version)
    if not version.passed_check:
        raise ConflictError("Only a version that has passed its check can be a final entry.")
    if version.bot.house or version.bot.disqualified:
        raise ConflictError("Neither a house bot nor a disqualified one can be a final entry.")
    FinalEntry.objects.update_or_create(
        league=version.league, owner=version.bot.owner, defaults={"version": version}
    )


def clear_final_entry(user: User, league: League) -> None:
    check_may_enter(user, league)
    FinalEntry.objects.filter(league=league, owner=owner_for(user, league)).delete()


def final_entries(league: League, owner: User | None = None) -> dict[int, Version]:
    """Map each owner's id to their choice, or else their newest active version. Two queries.

    If that bot is disqualified they have none: another stands in only if someone chooses it.
    """
    versions = league.versions.filter(bot__house=False).select_related("bot__owner")
    if owner:
        versions = versions.filter(bot__owner=owner)
    newest_last = versions.filter(status=Version.Status.ACTIVE).order_by("received_at", "pk")
    chosen = versions.filter(pk__in=FinalEntry.objects.filter(league=league).values("version"))
    entries = {version.bot.owner_id: version for version in [*newest_last, *chosen]}
    return {pk: version for pk, version in entries.items() if not version.bot.disqualified}
